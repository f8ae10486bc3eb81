#include "render/renderer.h"

#include <set>

#include "gl/device.h"
#include "render/debug/inspector.h"
#include "render/forward/forward_pass.h"
#include "render/shadows/needed_tiles.h"

namespace gnomon {
namespace {

bool is_for_display(const Frame& frame) {
    return frame.view == View::cascades || frame.view == View::texels || (frame.view == View::shaded && !frame.linear);
}

template <typename Work>
void with_advice(std::string_view settings, const Work& work) {
    try {
        work();
        gl::check_errors("the frame");
    } catch (const gl::OutOfMemory& error) {
        throw gl::OutOfMemory(fmt::format("{}; lower {}", error.what(), settings));
    }
}

}  // namespace

struct Renderer::Parts {
    struct Slot {
        CameraDepth camera_depth;
        ShadowMaps shadows;
        PictureTarget target;
    };

    Toolkit tools;
    GpuScene scene;
    GpuLighting lighting;
    ShadowMaps overview;
    ForwardPass forward;
    std::map<int, Slot> slots;
    std::map<std::pair<int, MapPicture>, gl::Texture> map_pictures;
    Warnings warnings;
    std::set<std::string> told;

    void check_samples(std::string_view key, int wanted) {
        const int available = gl::device().available_samples(wanted);
        if (available == wanted) return;
        const std::string warning =
            fmt::format("{}: {} does not offer {} samples; using {}", key, gl::device().renderer, wanted, available);
        if (told.insert(warning).second) warnings.push_back(warning);
    }

    /// A slot's maps with every tile up to date and bound, or null where it has none.
    const ShadowRequest* whole_maps(int slot = 0) {
        ShadowMaps& maps = slots[slot].shadows;
        const ShadowRequest request = maps.request();
        if (request.layout.cascades.empty()) return nullptr;
        maps.update(tools, scene, request);
        maps.bind(tools.samplers);
        gl::reset_raster_state();
        return &maps.request();
    }
};

Renderer::Renderer(std::optional<Path> shader_folder) : parts_(new Parts{{gl::Programs(std::move(shader_folder))}}) {}

Renderer::~Renderer() = default;

void Renderer::draw(const Frame& frame, int slot) {
    Parts& parts = *parts_;
    auto& [camera_depth, shadows, target] = parts.slots[slot];
    parts.check_samples("shadow.samples", frame.shadow.samples);
    parts.check_samples("render.samples", frame.render.samples);
    with_advice("render.samples, bake.max_texels or the picture's size", [&] {
        parts.scene.update(frame);
        parts.lighting.update(frame);
        target.reshape(frame.size, gl::device().available_samples(frame.render.samples), is_for_display(frame));
    });
    with_advice("shadow.resolution, shadow.samples or shadow.cascades", [&] {
        const Visibility& seen = camera_depth.update(parts.tools, frame, parts.scene, target);

        const ShadowPlan plan = plan_shadows(frame, parts.scene);
        std::vector<TileSet> wanted;  // All of them where the cascades follow another camera.
        if (!frame.cascade_viewpoint) wanted = wanted_tiles(plan.cascades.layout, seen.grid, frame.shadow);
        parts.overview.update(parts.tools, parts.scene, plan.overview);
        shadows.update(parts.tools, parts.scene, plan.cascades, wanted);

        parts.overview.bind_as_overview(parts.tools.samplers);
        shadows.bind(parts.tools.samplers);
        parts.forward.draw({parts.tools, frame, parts.scene.materials, parts.lighting, seen, plan, target});
        gl::reset_raster_state();
    });
}

unsigned Renderer::picture_texture(int slot) const {
    return parts_->slots[slot].target.picture_texture();
}

Image<vec4> Renderer::read_picture(int slot) const {
    return parts_->slots[slot].target.read();
}

std::optional<Inspection> Renderer::inspect(const vec3& position, const vec3& normal, int slot) {
    const ShadowRequest* maps = parts_->whole_maps(slot);
    return maps != nullptr ? inspect_point(parts_->tools, *maps, position, normal) : std::nullopt;
}

std::vector<CascadeOutline> Renderer::cascades(int slot) const {
    return outlines_of(parts_->slots[slot].shadows.request());
}

unsigned Renderer::map_picture(int cascade, MapPicture kind) {
    const ShadowRequest* maps = parts_->whole_maps();
    if (maps == nullptr || cascade >= std::ssize(maps->layout.cascades)) return 0;
    gl::Texture& picture = parts_->map_pictures[{cascade, kind}];
    draw_map_picture(parts_->tools, *maps, cascade, kind, picture);
    return picture.id();
}

void Renderer::release(int slot) {
    parts_->slots.erase(slot);
}

void Renderer::reload_shaders() {
    parts_->tools.programs.reload();
}

gl::PassTimer& Renderer::timer() {
    return parts_->tools.timer;
}

size_t Renderer::shadow_bytes(int slot) const {
    return parts_->slots[slot].shadows.bytes();
}

size_t Renderer::total_bytes() const {
    size_t bytes = parts_->scene.bytes() + parts_->lighting.bytes() + parts_->overview.bytes();
    for (const auto& [index, slot] : parts_->slots) bytes += slot.shadows.bytes() + slot.target.bytes();
    for (const auto& [key, picture] : parts_->map_pictures) bytes += picture.bytes();
    return bytes;
}

Warnings Renderer::take_warnings() {
    return std::exchange(parts_->warnings, {});
}

}  // namespace gnomon
