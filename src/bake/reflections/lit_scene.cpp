#include "bake/reflections/lit_scene.h"

#include "core/bilinear.h"
#include "scene/light/background.h"
#include "scene/light/lights.h"
#include "trace/texture_lookup.h"

namespace gnomon::bake {
namespace {

std::shared_ptr<const BakedLighting> with_white_sun(const Bake& bake, BakeInput input, double intensity) {
    if (const Light* sun = masked_sun(input.lights)) {
        Light& white = input.lights[sun - input.lights.data()];
        white.color = dvec3(1);
        white.intensity = intensity;
    }
    input.settings.hdr = input.settings.color = true;
    return compose(bake, input);
}

Geometry geometry_of(const std::shared_ptr<const Scene>& scene, const AtlasLayout& layout) {
    std::vector<std::shared_ptr<const Mesh>> cut(layout.meshes.size());
    std::ranges::transform(layout.meshes, cut.begin(), &MeshLayout::cut);
    return {scene, std::move(cut)};
}

}  // namespace

LitScene::LitScene(const Bake& bake, const BakeInput& input)
    : input_(input),
      without_sun_(with_white_sun(bake, input, 0)),
      with_unit_sun_(masked_sun(input.lights) != nullptr ? with_white_sun(bake, input, 1) : without_sun_),
      geometry_(geometry_of(input.scene, *without_sun_->layout)) {
    const Light* sun = masked_sun(input.lights);
    if (sun != nullptr) sun_.emplace(*sun, geometry_);
    for (const Light& light : input.lights) {
        if (&light != sun && light.bake == LightBake::indirect)
            lamps_.push_back({{light, geometry_}, light.color * light.intensity, static_cast<float>(light.indirect)});
    }
}

SplitLight LitScene::baked_light(const Hit& hit) const {
    const MeshLayout& layout = without_sun_->layout->meshes[hit.mesh];
    if (layout.front.empty()) return {};
    const FacePlacement& face = (hit.back && !layout.back.empty() ? layout.back : layout.front)[hit.triangle];
    const vec2 uv =
        face.uvs[0] + hit.barycentric.x * (face.uvs[1] - face.uvs[0]) + hit.barycentric.y * (face.uvs[2] - face.uvs[0]);
    const vec3 non_sun = bilinear(without_sun_->pages[face.page], uv);
    return {non_sun, glm::max(vec3(bilinear(with_unit_sun_->pages[face.page], uv)) - non_sun, 0.0F)};
}

std::vector<const LitScene::Lamp*> LitScene::lamps_near(const vec3& position) const {
    constexpr size_t most = 8;
    std::vector<std::pair<float, const Lamp*>> ranked;
    for (const Lamp& lamp : lamps_) {
        const Ray ray = lamp.source.ray_from(position, disc_centre);
        const float distance = lamp.source.falloff_distance(position);
        constexpr float hidden_share = 0.05F;  // A lamp in a shade, or round a corner, may still light what is seen.
        const float seen = std::max(geometry_.rays().transmittance(ray), hidden_share);
        ranked.emplace_back(-seen * luminance(lamp.color) / std::max(distance * distance, 1e-12F), &lamp);
    }
    std::ranges::sort(ranked);
    std::vector<const Lamp*> nearest(std::min(ranked.size(), most));
    for (size_t index = 0; index < nearest.size(); ++index) nearest[index] = ranked[index].second;
    return nearest;
}

SplitLight LitScene::direct_light(const SurfacePoint& point, std::span<const Lamp* const> lamps) const {
    const auto from = [&](const BakeLight& light) {
        const vec3 arriving = light.arriving_at(point.position);
        const float irradiance = glm::dot(arriving, point.normal);
        if (irradiance <= 0) return vec3(0);
        const Ray ray = light.ray_from(point.origin_towards(glm::normalize(arriving)), disc_centre);
        return irradiance / pi * geometry_.rays().light_share(ray);
    };
    SplitLight sum{.sun = sun_ ? from(*sun_) : vec3(0)};
    for (const Lamp* lamp : lamps) sum.non_sun += lamp->color * from(lamp->source);
    return sum;
}

SplitLight LitScene::radiance(Ray ray, Hit hit, std::span<const Lamp* const> lamps) const {
    constexpr int most_layers = 8;
    SplitLight sum;
    vec3 passed(1);
    for (int layer = 0; hit && layer < most_layers; ++layer) {
        const Material& material = geometry_.material(hit);
        const Mesh& mesh = geometry_.rays().mesh(hit.mesh);
        const vec3 color = base_color_at(material, mesh, hit.triangle, hit.barycentric);
        SplitLight light = baked_light(hit);
        light = (light += direct_light(geometry_.point(hit), lamps)) * color;
        if (material.is_glass()) {
            const GlassPoint glass = glass_at(material, mesh, hit.triangle, hit.barycentric);
            sum += light * (passed * glass.stop_chance * glass.albedo_weight);
            sum.non_sun += passed * glass.stop_chance * geometry_.emission(hit);
            passed *= glass.transmittance;
        } else {
            const float alpha = opacity_at(shadow_opacity(material), material, mesh, hit.triangle, hit.barycentric);
            light.non_sun += geometry_.emission(hit);
            sum += light * (passed * alpha);
            passed *= 1 - alpha;
        }
        if (passed == vec3(0)) return sum;
        hit.back = !hit.back;
        ray.origin = geometry_.point(hit).position;
        hit = geometry_.rays().closest_hit(ray, RayKind::camera);
    }
    if (!hit) sum.non_sun += passed * background_radiance(input_.sky, input_.scene->sky_dome.get(), ray.direction);
    return sum;
}

}  // namespace gnomon::bake
