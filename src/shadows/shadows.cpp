#include "gnomon/shadows.h"

#include <algorithm>
#include <array>

#include "resources.h"
#include "saved_state.h"
#include "sources.h"

namespace gnomon::shadows {
namespace {

/// GnomonShadows of lookup.glsl, in the std140 layout. Plain arrays, since an engine may have GLM align its types.
struct Uniforms {
    using PerMap = std::array<float, max_cascades>;
    std::array<float, 16> light_from_world;
    PerMap corner_x, corner_y, texel_size, sigma, depth_centre, depth_scale, limit;
    std::array<float, 3> eye;
    float max_distance;
    std::array<float, 3> forward;
    float fade;
    float depth_bias, normal_bias, moment_bias, bleed;
    float cascade_blend;
    int map_count, is_orthographic, is_spot, shadowmask_mode;
    std::array<int, 3> padding;
};

Uniforms uniforms_of(const Settings& settings, const Camera& camera, std::span<const Map> maps) {
    const auto single = [](double value) { return static_cast<float>(value); };
    Uniforms block{};
    const Map& first = maps.front();
    glm::dmat4 to_light(first.light_from_world);
    to_light[3] = glm::dvec4(-(first.light_from_world * first.eye.value_or(glm::dvec3(0))), 1);
    for (int i = 0; i < 16; ++i) block.light_from_world[i] = single(to_light[i / 4][i % 4]);
    for (size_t i = 0; i < max_cascades; ++i) {
        const Map& map = maps[std::min(i, maps.size() - 1)];
        block.corner_x[i] = single(map.corner.x);
        block.corner_y[i] = single(map.corner.y);
        block.texel_size[i] = single(map.texel_size);
        block.sigma[i] = single(map.sigma);
        block.depth_centre[i] = single((map.near_z + map.far_z) / 2);
        block.depth_scale[i] = single(2 / (map.far_z - map.near_z));
        block.limit[i] = single(map.limit);
    }
    for (int axis = 0; axis < 3; ++axis) {
        block.eye[axis] = single(camera.eye[axis]);
        block.forward[axis] = single(camera.forward[axis]);
    }
    block.max_distance = single(settings.max_distance);
    block.fade = single(settings.fade);
    block.depth_bias = single(settings.depth_bias);
    block.normal_bias = single(settings.normal_bias);
    block.moment_bias = single(settings.moment_bias);
    block.bleed = single(settings.bleed);
    block.cascade_blend = single(settings.cascade_blend);
    block.map_count = static_cast<int>(maps.size());
    block.is_orthographic = camera.orthographic ? 1 : 0;
    block.is_spot = first.eye ? 1 : 0;
    block.shadowmask_mode = static_cast<int>(settings.shadowmask_mode);
    return block;
}

}  // namespace

class ShadowMaps::Parts {
public:
    explicit Parts(Loader loader) : gl(load_gl(loader)) {}

    void update(const Settings& settings, const Camera& camera, std::vector<Map> fitted, const DrawCasters& draw) {
        // A cascade's depth range is about as many texels long as it is wide, which 16 bits resolve well enough.
        const bool is_spot = fitted.front().eye.has_value();
        const Shape shape{settings.resolution, static_cast<int>(fitted.size()), settings.samples, settings.blur,
                          is_spot ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT16};
        if (!resources || resources->shape != shape) resources = Resources::make(*gl, shape);
        maps = std::move(fitted);
        const Uniforms block = uniforms_of(settings, camera, maps);
        gl->NamedBufferData(resources->uniforms, sizeof block, &block, GL_DYNAMIC_DRAW);

        const SavedBindings saved(*gl);
        for (int layer = 0; layer < shape.layers; ++layer) {
            const CasterState state(*gl, resources->framebuffers[layer], shape.resolution);
            const float farthest = 1;
            gl->ClearBufferfv(GL_DEPTH, 0, &farthest);
            draw(glm::mat4(maps[layer].clip_from_world()));
        }
        for (int layer = 0; layer < shape.layers; ++layer) {
            const Map& map = maps[layer];
            filter(*gl, resources->programs,
                   {.depth = resources->depth,
                    .scratch = resources->scratch,
                    .scratch_format = GL_RGBA16,
                    .moments = resources->moments,
                    .moments_format = GL_RGBA16,
                    .layer = layer,
                    .resolution = shape.resolution,
                    .taps = shape.taps,
                    .sigma = map.sigma,
                    .near_over_far = is_spot ? map.near_z / map.far_z : 1});
        }
    }

    std::shared_ptr<const Gl> gl;
    std::unique_ptr<Resources> resources;
    std::vector<Map> maps;
};

ShadowMaps::ShadowMaps(Loader loader) : parts_(std::make_unique<Parts>(loader)) {}
ShadowMaps::~ShadowMaps() = default;
ShadowMaps::ShadowMaps(ShadowMaps&& other) noexcept = default;
ShadowMaps& ShadowMaps::operator=(ShadowMaps&& other) noexcept = default;

void ShadowMaps::update(const Settings& settings, const Sun& sun, const Camera& camera, std::span<const Box> scene,
                        const DrawCasters& draw) {
    check(settings);
    parts_->update(settings, camera,
                   fit_cascades(settings, light_space(sun.direction, scene), camera, settings.blur / 2), draw);
}

void ShadowMaps::update(const Settings& settings, const Spot& spot, const Camera& camera, std::span<const Box> scene,
                        const DrawCasters& draw) {
    check(settings);
    parts_->update(settings, camera, {fit_spot(settings, spot, scene)}, draw);
}

void ShadowMaps::bind(int texture_unit, int block_binding) const {
    if (!parts_->resources) throw Error("bind: there are no maps before the first update");
    const Gl& gl = *parts_->gl;
    gl.BindTextureUnit(texture_unit, parts_->resources->moments);
    gl.BindSampler(texture_unit, 0);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, block_binding, parts_->resources->uniforms);
}

std::span<const Map> ShadowMaps::maps() const {
    return parts_->maps;
}

std::string lookup_glsl() {
    return std::string(sources::moments) + sources::cascades + sources::shadowmask + sources::lookup;
}

}  // namespace gnomon::shadows
