// Finds a photographed sun in a sky's image, and splits the image's light between it and the rest.
#pragma once

#include <future>

#include "scene/light/sky.h"

namespace gnomon {

/// Its amounts are those of the image, before `Sky::scale`.
struct SkySun {
    dvec3 to_sun{0};
    dvec3 irradiance{0};    // On a surface that faces it.
    double size = 0;        // Its angular diameter, in degrees.
    dvec3 mean_of_rest{0};  // The mean radiance of `rest`.
    std::shared_ptr<const Image<vec4>> whole;
    /// The image less the sun. It is made on first use, since most scenes name a sun of their own.
    std::shared_future<std::shared_ptr<const Image<vec4>>> rest;
};

/// The strongest of the image's small, very bright spots. Null if none holds a fair share of the light.
std::shared_ptr<const SkySun> find_sky_sun(const std::shared_ptr<const Image<vec4>>& image);

/// Without a name.
Light light_of(const SkySun& sun, const SkySettings& sky);

}  // namespace gnomon
