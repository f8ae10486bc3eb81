// The stages of a bake, in order. Baker::run() is the list.
#include "bake/bake.h"

#include <utility>

#include "bake/bake_data.h"
#include "bake/fine_shadowmask.h"
#include "bake/finish/finish_layers.h"
#include "bake/finish/lamp_masks.h"
#include "bake/keys.h"
#include "bake/light/local_light.h"
#include "bake/texels/decals.h"
#include "bake/texels/find_thin_walls.h"
#include "bake/texels/sample_points.h"
#include "core/memory.h"

namespace gnomon::bake {
namespace {

TexelGrid cover_with_texels(Atlas atlas, const ProgressScope& scope, const TexelGrid* earlier = nullptr) {
    TexelGrid grid{std::move(atlas)};
    grid.texels = list_texels(grid.atlas, scope.part(0, 0.12));
    find_decals(grid, scope.part(0.12, 0.15));
    place_sample_points(grid, scope.part(0.15, 1), earlier);
    return grid;
}

/// Frees all but what places the faces in the atlas.
void keep_only_faces(TexelGeometry& texel_geometry) {
    texel_geometry.grid.texels = {};
    texel_geometry.seams = {};
    for (FlatChart& chart : texel_geometry.grid.atlas.charts) {
        chart.triangles = std::vector<uint32_t>();
        chart.footprint = std::vector<TexelSpan>();
    }
    release_free_memory();
}

/// For previews.
std::shared_ptr<const BakedLayer> uniform_layer(const LayerFormat& format, size_t cells, const vec3& light) {
    BakedLayer layer{std::string(format.name), format.channels, format.density, std::vector<float>(3 * cells)};
    parallel_for(cells, [&](size_t cell) { set_rgb(layer.floats, cell, light); });
    return std::make_shared<const BakedLayer>(std::move(layer));
}

class Baker {
public:
    Baker(const BakeInput& input, const BakeOptions& options, std::map<std::string, double>& seconds)
        : input_(input), options_(options), seconds_(seconds), sun_(masked_sun(input.lights)), sky_(input.sky) {
        bake_.key = bake_key(input);
        bake_.texel_geometry_key = texel_geometry_key(input);
        if (options.previous) bake_.reflections = options.previous->reflections;  // For the previews.
        if (sun_ != nullptr) bake_.mask_direction = glm::normalize(sun_->direction);
        for (const Light* lamp : masked_lamps(input.lights))
            bake_.masked_lamps.push_back(place_of(*lamp, input.scene->origin));
    }

    /// The numbers are each stage's interval on the progress bar.
    Bake run() && {
        if (needs_texels(*input_.scene) || needs_probes(input_)) {
            if (!reuse_texel_geometry())
                build_texel_geometry(progress("unwrap", 0, 0.1), progress("texels", 0.1, 0.18));
            bake_shadowmask(progress("shadowmask", 0.18, 0.23));
            trace_lamps_and_emitters(progress("lights", 0.23, 0.29));
            bake_lamp_masks(progress("lights", 0.29, 0.3));
            {  // The tracer's memory is freed before the fine mask takes its own.
                BounceTracer bounces = propagate_light(progress("bounces", 0.3, 0.38));
                gather_light(bounces, progress("bounces", 0.38, 0.75));
                finish_light(bounces, input_.settings.denoiser, progress("denoise", 0.75, 0.87));
                bake_light_probes(bounces, progress("denoise", 0.87, 0.88));
            }
            local_ = {};
            release_free_memory();
            refine_shadowmask(progress("shadowmask", 0.88, wanted_reflection_size(input_) > 0 ? reflections_start : 1));
            lay_out();
        } else {
            bake_.layout = std::make_shared<AtlasLayout>(
                AtlasLayout{.meshes = std::vector<MeshLayout>(input_.scene->static_instances.size())});
        }
        if (!options_.on_preview) bake_.texel_geometry = nullptr;
        bake_.finished = true;
        return std::move(bake_);
    }

private:
    /// Returns whether the previous bake's texel geometry is still valid.
    bool reuse_texel_geometry() {
        const Bake* previous = options_.previous.get();
        if (previous == nullptr || !previous->texel_geometry ||
            previous->texel_geometry_key != bake_.texel_geometry_key)
            return false;
        adopt(previous->texel_geometry, previous->layout_key, previous->layout);
        if (previous->layout_key == layout_key(input_, grid().atlas.follows_sun)) return true;
        // The densities depend on the sun, which has turned. The old texels can still preview its new shadows.
        if (options_.on_preview) bake_shadowmask(progress("shadowmask", 0, 0));
        return false;
    }

    void build_texel_geometry(const ProgressScope& unwrapping, const ProgressScope& scope) {
        UnwrapInput wanted{input_.scene, input_.settings, std::nullopt, lamp_positions(input_)};
        if (sun_ != nullptr) wanted.to_sun = -bake_.mask_direction;
        auto texel_geometry = std::make_shared<TexelGeometry>();
        TexelGrid& fresh = texel_geometry->grid;
        Atlas atlas = unwrap(wanted, unwrapping);
        release_free_memory();
        record_time("unwrap");
        fresh = cover_with_texels(std::move(atlas), scope.part(0, 0.4));
        const std::vector<ThinWall> walls = find_thin_walls(fresh, scope.part(0.4, 0.45));
        if (auto cut = cut_at_walls(fresh.atlas, walls, input_.settings, scope.part(0.45, 0.5)))
            fresh = cover_with_texels(std::move(*cut), scope.part(0.5, 0.75), &fresh);
        fresh.atlas.own_pages = arrange_own_pages(fresh.atlas, fresh.atlas.warnings, scope.part(0.75, 0.75));
        record_time("texels");
        texel_geometry->seams = find_seams(fresh, scope.part(0.75, 1));
        record_time("seams");
        adopt(texel_geometry, layout_key(input_, fresh.atlas.follows_sun), nullptr);
        if (options_.on_preview) {
            lay_out();
        } else {
            disposable_ = texel_geometry;
        }
    }

    /// As late as possible, since with many triangles the layout is large.
    void lay_out() {
        if (bake_.layout) return;
        release_free_memory();
        bake_.layout = std::make_shared<const AtlasLayout>(make_layout(grid().atlas));
        record_time("unwrap");
    }

    void bake_shadowmask(const ProgressScope& scope) {
        direct_.assign(grid().texels.size(), {});
        if (sun_ != nullptr) {
            std::vector<DirectLight> sun = trace_direct_light(grid(), {*sun_, grid().geometry()}, scope.part(0, 0.8));
            smooth_visibility(grid(), sun);
            parallel_for(sun.size(),
                         [&](size_t texel) { direct_[texel].sun = sun[texel].irradiance * sun[texel].tint; });
            add_layers(std::array{visibility_layer(shadowmask_layer, sun)}, scope.part(0.8, 1));
            std::erase(bake_.layers, find_layer(bake_.layers, shadowmask_tint_name));  // That of a preview.
            if (std::ranges::any_of(sun, [](const DirectLight& light) { return light.tint != vec3(1); }))
                add_layers(std::array{tint_layer(1, sun)}, scope.part(1, 1));
        }
        record_time("shadowmask");
        if (options_.on_preview) preview_shadowmask();
    }

    void trace_lamps_and_emitters(const ProgressScope& scope) {
        lights_.emplace(input_.lights, grid().atlas);
        local_ = trace_local_light(grid(), *lights_, sky_, input_.settings.samples, needs_directions(input_), scope);
        const std::vector<vec3> to_bounce = std::exchange(local_.to_bounce, {});
        parallel_for(to_bounce.size(), [&](size_t texel) { direct_[texel].non_sun = to_bounce[texel]; });
        record_time("lights");
    }

    void bake_lamp_masks(const ProgressScope& scope) {
        std::vector<LampMaskTexel> masks = std::exchange(local_.masks, {});
        if (masks.empty() || grid().atlas.pages.count == 0) return;
        for (auto& layer :
             finish_lamp_masks(grid(), lights_->masked, std::move(masks), input_.settings.mask_detail, scope))
            put(std::move(layer));
        record_time("lamp_masks");
    }

    BounceTracer propagate_light(const ProgressScope& scope) {
        const BounceSources sources{sky_, lights_->emitters, local_.emitter_importance};
        return {grid(), sources, input_.settings, needs_directions(input_), std::exchange(direct_, {}), scope};
    }

    void gather_light(BounceTracer& bounces, const ProgressScope& scope) {
        constexpr int preview_growth = 4;  // Each preview has half the noise of the last.
        const int samples = input_.settings.samples;
        for (int next_preview = 0; bounces.samples() < samples;) {
            const int done = bounces.samples();
            const double start = 1.0 * done / samples;
            if (options_.on_preview && done >= next_preview) {
                finish_light(bounces, Denoiser::guided, scope.part(start, start));
                bake_light_probes(bounces, scope.part(start, start));
                options_.on_preview(std::make_shared<const Bake>(bake_));
                next_preview = preview_growth * done;
            }
            bounces.add_round(scope.part(start, 1.0 * bounces.samples_after_next_round() / samples));
        }
    }

    void finish_light(const BounceTracer& bounces, Denoiser denoiser, const ProgressScope& scope) {
        std::vector<TracedLayer> layers = bounces.layers();
        record_time("bounces");
        // Sampled direct light is a layer of its own to the denoiser, which filters it only as far as its noise needs.
        const bool has_sampled = !local_.sampled.values.empty();
        if (has_sampled) layers.push_back(local_.sampled);
        denoise(grid(), denoiser, layers, scope.part(0, 0.67));
        record_time("denoise");
        if (has_sampled) {
            add_light_of(layers.back(), layers.front());
            layers.pop_back();
        }
        add_light_of(local_.exact, layers.front());
        if (needs_directions(input_)) {
            layers.push_back(direction_of(layers[0], light_direction_layer));
            if (sun_ != nullptr) layers.push_back(direction_of(layers[1], sun_bounce_direction_layer));
        }
        add_layers(layers, scope.part(0.67, 1));
        record_time("seams");
    }

    void bake_light_probes(const BounceTracer& bounces, const ProgressScope& scope) {
        if (!needs_probes(input_)) return;
        bake_.probes =
            bake_probes(grid(), input_.scene->motion_bounds, {bounces, sky_, *lights_}, input_.settings, scope);
        record_time("probes");
    }

    void refine_shadowmask(const ProgressScope& scope) {
        std::optional<TexelGrid> fine;
        if (sun_ != nullptr)
            fine = subdivide_at_shadow_edges(grid(), bake_.layers, input_.settings.mask_detail, bake_.warnings,
                                             scope.part(0, 0.3));
        if (disposable_) keep_only_faces(*disposable_);
        if (sun_ == nullptr) return;
        for (auto& layer : fine ? bake_fine_shadowmask(std::move(*fine), grid().atlas, {*sun_, grid().geometry()},
                                                       bake_.layers, input_.settings.mask_detail, scope.part(0.3, 1))
                                : BakedLayers())
            put(std::move(layer));
        record_time("fine_shadowmask");
    }

    /// Shows the new mask with the previous bake's light if that has the same layout, or else with uniform light.
    void preview_shadowmask() {
        constexpr float typical_openness = 0.7F;  // About how much of the sky a surface outdoors sees.
        const Bake* previous = options_.previous.get();
        const vec3 ambient = typical_openness * sky_.mean_radiance();
        if (previous != nullptr && previous->layout_key == bake_.layout_key) {
            for (const LayerFormat& format : {light_layer, sun_bounce_layer})
                put(find_layer(previous->layers, format.name));
        } else if (find_layer(bake_.layers, light_layer.name)) {
            return;  // The preview on the old texels is already shown, with better light than this.
        } else {
            put(uniform_layer(light_layer, grid().atlas.pages.stored_cells(), ambient));
            put(uniform_layer(sun_bounce_layer, grid().atlas.pages.stored_cells(), vec3(0)));
        }
        if (needs_probes(input_)) {
            const bool has_probes = previous != nullptr && !previous->probes.sun.empty();
            bake_.probes = has_probes ? previous->probes : uniform_probes(input_.scene->motion_bounds, ambient);
        }
        options_.on_preview(std::make_shared<const Bake>(bake_));
        record_time("previews");
    }

    /// Dilates and stitches traced layers, and puts them in the bake.
    void add_layers(std::span<const TracedLayer> layers, const ProgressScope& scope) {
        const double share = 1.0 / static_cast<double>(layers.size());
        for (size_t index = 0; index < layers.size(); ++index) {
            put(std::make_shared<const BakedLayer>(
                finish_layer(*bake_.texel_geometry, layers[index], scope.part(index * share, (index + 1) * share))));
        }
    }

    /// Replaces a preview's layer of the same name. Sorting keeps the result independent of the previews.
    void put(std::shared_ptr<const BakedLayer> layer) {
        std::erase(bake_.layers, find_layer(bake_.layers, layer->name));
        bake_.layers.push_back(std::move(layer));
        std::ranges::sort(bake_.layers, {}, &BakedLayer::name);
    }

    void adopt(std::shared_ptr<const TexelGeometry> texel_geometry, const Hash& key,
               std::shared_ptr<const AtlasLayout> layout) {
        bake_.texel_geometry = std::move(texel_geometry);
        bake_.layout_key = key;
        const Atlas& atlas = grid().atlas;
        bake_.layout = std::move(layout);
        bake_.own_pages = atlas.own_pages;
        bake_.warnings = atlas.warnings;
        bake_.covered_texels = 0;
        for (const FlatChart& chart : atlas.charts) bake_.covered_texels += chart.bounce_only ? 0 : chart.covered;
    }

    const TexelGrid& grid() const { return bake_.texel_geometry->grid; }
    ProgressScope progress(std::string_view name, double from, double to) const {
        return {options_.progress, name, from, to};
    }

    /// Adds the time since the last call to a stage's total.
    void record_time(const std::string& name) {
        seconds_[name] += lap_.seconds();
        lap_ = {};
    }

    const BakeInput& input_;
    const BakeOptions& options_;
    std::map<std::string, double>& seconds_;
    const Light* sun_;
    SkyLight sky_;
    Stopwatch lap_;
    Bake bake_;                                  // Previews are copies of it.
    std::shared_ptr<TexelGeometry> disposable_;  // The texel geometry, if no other bake will reuse it.
    std::vector<SplitLight> direct_;             // Per texel: the direct light that it bounces.
    std::optional<LocalLights> lights_;
    LocalLight local_;
};

}  // namespace

Bake run_stages(const BakeInput& input, const BakeOptions& options, std::map<std::string, double>& seconds) {
    return Baker(input, options, seconds).run();
}

}  // namespace gnomon::bake
