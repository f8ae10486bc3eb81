#include "render/renderer.h"

#include <set>

#include "gl/device.h"
#include "render/debug/displays.h"
#include "render/forward/forward_pass.h"
#include "render/pages/page_marking.h"

namespace gnomon {
namespace {

bool is_for_display(const Frame& frame) {
    return is_diagram(frame.view) || (frame.view == View::shaded && !frame.linear);
}

constexpr std::string_view scene_advice = "bake.max_texels, or use smaller models and textures";
constexpr std::string_view picture_advice = "the picture's size or render.samples";
constexpr std::string_view page_advice = "shadow.memory_mb, shadow.detail or shadow.samples";
constexpr std::string_view cascade_advice = "shadow.resolution, shadow.samples or shadow.cascades";

/// Runs a step of the frame. If that runs out of memory, the error says what to lower.
template <typename Step>
auto with_advice(std::string_view advice, const Step& step) {
    try {
        return step();
    } catch (const gl::OutOfMemory& error) {
        throw gl::OutOfMemory(fmt::format("{}; lower {}", error.what(), advice));
    }
}

/// Along its longer side.
std::array<gl::Rectangle, 2> halves_of(const gl::Rectangle& whole) {
    const int axis = whole.size().x >= whole.size().y ? 0 : 1;
    // With multisampling, llvmpipe's scissor lets half a pixel through, except at the borders of its tiles.
    constexpr int tile = 64;
    const int middle = (whole.low[axis] + whole.high[axis]) / 2;
    const int border = (middle + tile / 2) / tile * tile;
    std::array halves{whole, whole};
    halves[0].high[axis] = halves[1].low[axis] =
        whole.low[axis] < border && border < whole.high[axis] ? border : middle;
    return halves;
}

/// Windows resets a GPU that spends two seconds on one submission, so wide filters and long marches shade a large
/// picture in parts.
void draw_in_parts(SurfaceJob job) {
    constexpr double most_fetches = 5e8;
    const ShadowSettings& shadow = job.frame.shadow;
    const int taps = shadow.technique->soft ? 2 * shadow.pcss_taps : shadow.blur * shadow.blur;
    const int per_light = shadow.technique->storage == MapStorage::depth ? taps : 1;
    constexpr size_t lamps_per_pixel = 8;  // An estimate, since only the GPU has the tiles' lists.
    const double per_pixel = per_light * static_cast<double>(1 + std::min(job.lights.lamps.size(), lamps_per_pixel)) +
                             (job.fog.marches() ? job.frame.fog.steps : 0);
    if (per_pixel * job.region.size().x * job.region.size().y <= most_fetches) return draw_forward(job);
    for (const gl::Rectangle& half : halves_of(job.region)) {
        job.region = half;
        draw_in_parts(job);
        glFlush();
    }
}

}  // namespace

struct Renderer::Parts {
    struct ViewState {
        DepthPrepass prepass;
        FrameShadows shadows;
        Fog fog;
        PictureTarget target;
        std::optional<std::pair<Frame, int>> last;  // The frame, and the shaders' generation.
        bool has_its_pages = false;                 // The page table is still the one for all of that frame.
    };

    PassContext context;
    GpuScene scene;
    GpuLighting lighting;
    std::map<int, ViewState> views;
    std::map<std::pair<int, MapPicture>, gl::Texture> map_pictures;
    Warnings warnings;
    std::set<std::string> told;

    void warn_once(const std::string& warning) {
        if (told.insert(warning).second) warnings.push_back(warning);
    }

    void check_samples(std::string_view key, int wanted) {
        const int available = gl::device().available_samples(wanted);
        if (available == wanted) return;
        warn_once(
            fmt::format("{}: {} does not offer {} samples; using {}", key, gl::device().renderer, wanted, available));
    }

    void draw(const Frame& frame, ViewState& view) {
        context.culls_triangles = frame.render.culling != Culling::frustum;
        with_advice(scene_advice, [&] {
            scene.update(frame);
            lighting.update(frame);
        });
        const int samples = gl::device().available_samples(frame.render.samples);
        const bool is_new_target = with_advice(
            picture_advice, [&] { return view.target.reshape(frame.size, samples, is_for_display(frame)); });
        FrameShadows& shadows = view.shadows;
        shadows.tile_lists.has_stale_depth |= view.prepass.update(context, frame, scene, view.target, is_new_target);
        const VisibleSet& visible = view.prepass.visible;

        const std::pair now(frame, context.programs.generation());
        if (std::exchange(view.last, now) != now || !frame.shadow.cache) {
            view.has_its_pages = false;
            with_advice(frame.shadow.uses_pages() ? page_advice : cascade_advice,
                        [&] { shadows.update(context, frame, scene, visible, view.target); });
        }
        shadows.bind();
        with_advice("fog.resolution", [&] { view.fog.update(context, frame, scene, view.target); });

        lighting.bind(frame);
        scene.statics.lightmap_table.bind();
        SurfaceJob job{context, frame, scene, lighting, shadows.lights, visible, shadows.plan, view.target, view.fog};
        job.region = {ivec2(0), frame.size};
        job.has_pages = any_surface_reads_pages(job);
        job.has_occluders = shadows.has_occluders;
        shade(job, view);
        with_advice(picture_advice, [&] {
            if (view.target.samples() > 1) {
                const gl::PassTimer::Scope scope(context.timer, "antialiasing");
                view.target.resolve();
            }
            if (frame.baked && (frame.view == View::shaded || frame.view == View::lightmap)) {
                const gl::PassTimer::Scope scope(context.timer, "forward");
                view.target.fill_cracks(context);
            }
            gl::check_errors("the frame");
        });
    }

    /// Where a region's pages do not fit the budget, each half of it has the pool in turn.
    void shade(SurfaceJob job, ViewState& view, int halvings = 0) {
        constexpr int most_halvings = 6;  // Each light needs a few pages however small the region is.
        Pages& pages = view.shadows.pages;
        bool fits = true;
        if (job.has_pages && !view.has_its_pages) {
            const bool can_halve = halvings < most_halvings && job.region.size() != ivec2(1);
            with_advice(page_advice, [&] { fits = mark_and_draw_pages(job, pages, can_halve); });
        }
        if (!fits) {
            warn_once(
                fmt::format("shadow.memory_mb: {} MB cannot hold all of a frame's pages, so it is drawn in parts, "
                            "which takes longer",
                            job.frame.shadow.memory_mb));
            for (const gl::Rectangle& half : halves_of(job.region)) {
                job.region = half;
                shade(job, view, halvings + 1);
            }
            return;
        }
        view.has_its_pages = halvings == 0;
        if (job.has_pages) {
            pages.bind();
            view.target.corners().bind(glsl::corners_unit);
            gl::work().pages_read += static_cast<int64_t>(pages.pages_with_texels());
        }
        with_advice(picture_advice, [&] { draw_in_parts(job); });
    }
};

Renderer::Renderer(std::optional<Path> shader_folder) : parts_(new Parts{{gl::Programs(std::move(shader_folder))}}) {}

Renderer::~Renderer() = default;

void Renderer::draw(const Frame& frame, int slot) {
    parts_->check_samples("shadow.samples", frame.shadow.samples);
    parts_->check_samples("render.samples", frame.render.samples);
    try {
        parts_->draw(frame, parts_->views[slot]);
    } catch (...) {
        // The caches may describe work that was never done, and their memory may be needed.
        release(slot);
        gl::reset_raster_state();
        throw;
    }
    gl::reset_raster_state();
}

unsigned Renderer::picture_texture(int slot) const {
    return parts_->views[slot].target.picture_texture();
}

const gl::Texture& Renderer::depth_texture(int slot) const {
    return parts_->views[slot].target.depth();
}

Image<vec4> Renderer::read_picture(int slot) const {
    Image<vec4> picture = parts_->views[slot].target.read();
    with_advice(picture_advice, [] { gl::check_errors("the picture"); });
    return picture;
}

std::optional<Inspection> Renderer::inspect(const vec3& position, const vec3& normal, int slot) {
    Parts::ViewState& view = parts_->views[slot];
    if (!view.last) return std::nullopt;
    view.has_its_pages = false;
    view.shadows.bind();
    std::optional<Inspection> inspection =
        inspect_point(parts_->context, view.last->first, parts_->scene, view.shadows, position, normal);
    gl::reset_raster_state();
    return inspection;
}

std::vector<MapOutline> Renderer::map_outlines(int slot) const {
    return outlines_of(parts_->views[slot].shadows);
}

glsl::LevelRule Renderer::level_rule(int slot) const {
    return {parts_->views[slot].shadows.uniforms};
}

unsigned Renderer::map_picture(int index, MapPicture kind) {
    const std::vector<MapOutline> outlines = map_outlines();
    if (index >= std::ssize(outlines)) return 0;
    gl::Texture& picture = parts_->map_pictures[{index, kind}];
    FrameShadows& shadows = parts_->views[0].shadows;
    shadows.bind();
    draw_map_picture(parts_->context, parts_->scene, shadows, outlines[index].level, kind, picture);
    gl::reset_raster_state();
    return picture.id();
}

void Renderer::release(int slot) {
    parts_->views.erase(slot);
}

void Renderer::reload_shaders() {
    parts_->context.programs.reload();
}

gl::PassTimer& Renderer::timer() {
    return parts_->context.timer;
}

size_t Renderer::shadow_bytes(int slot) const {
    return parts_->views[slot].shadows.bytes();
}

size_t Renderer::total_bytes() const {
    size_t bytes = parts_->scene.bytes() + parts_->lighting.bytes();
    for (const auto& [slot, view] : parts_->views)
        bytes += view.shadows.bytes() + view.fog.bytes() + view.target.bytes();
    for (const auto& [key, picture] : parts_->map_pictures) bytes += picture.bytes();
    return bytes;
}

Warnings Renderer::take_warnings() {
    return std::exchange(parts_->warnings, {});
}

}  // namespace gnomon
