// Light that comes straight from the sun or a lamp, and its shadows.
#pragma once

#include "bake/texels/texels.h"
#include "trace/sampling.h"

namespace gnomon::bake {

/// A light in scene space, at unit intensity.
class Source {
public:
    Source(const Light& light, const dvec3& scene_origin);

    /// Points to the light's centre; its length is the irradiance on a surface that faces it.
    vec3 arriving_at(const vec3& position) const;
    /// To a point of the light's disc.
    Ray ray_from(const vec3& position, const vec2& square) const;

private:
    bool distant_;
    SunDisc disc_;
    vec3 position_;
    float radius_;
    float range_;
    vec2 cone_;
};

struct Shade {
    float visible = 0;     // The share of the light's disc that is seen, weighted by the cosine that it lights with.
    float irradiance = 0;  // Over pi, at unit intensity.
    bool facing = false;   // The light more than grazes the texel.
};

/// Per texel. A few rays find the shadows' edges, and only those get many.
std::vector<Shade> trace_shade(const Surfaces& surfaces, const Source& source, const Stage& stage);

}  // namespace gnomon::bake
