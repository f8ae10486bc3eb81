#pragma once

#include "bake/bake.h"
#include "bake/light/lamps.h"
#include "bake/light/light_sum.h"

namespace gnomon::bake {

/// The static scene under its finished lightmap, as a reflection shows it. Every surface in it is matte.
class LitScene {
public:
    using Lamp = Lamps::Lamp;

    LitScene(const Bake& bake, const BakeInput& input);

    const Geometry& geometry() const { return geometry_; }

    /// The lightmap's irradiance / pi.
    SplitLight baked_light(const Hit& hit) const;

    /// The few live lamps that matter most at a place.
    std::vector<const Lamp*> lamps_near(const vec3& position) const;

    /// What arrives along a ray whose first hit is known. It has no sun's disc, which shading adds as a highlight.
    SplitLight radiance(Ray ray, Hit hit, std::span<const Lamp* const> lamps) const;

private:
    SplitLight direct_light(const SurfacePoint& point, std::span<const Lamp* const> lamps) const;

    const BakeInput& input_;
    std::shared_ptr<const BakedLighting> without_sun_;
    std::shared_ptr<const BakedLighting> with_unit_sun_;
    Geometry geometry_;
    std::optional<BakeLight> sun_;
    std::vector<Lamp> lamps_;
};

}  // namespace gnomon::bake
