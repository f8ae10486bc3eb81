#include "bake/bake.h"

#include "bake/bake_data.h"
#include "bake/cache.h"
#include "bake/finish/oidn.h"
#include "bake/keys.h"
#include "bake/texels/sample_points.h"

namespace gnomon {
namespace bake {
namespace {

/// Runs the stages in order. `bake_` is always whole enough to be shown.
class Baker {
public:
    Baker(const BakeInput& input, const BakeOptions& options, std::map<std::string, double>& seconds)
        : input_(input), options_(options), seconds_(seconds), sun_(masked_sun(input.lights)), sky_(input.sky) {
        bake_.key = bake_key(input);
        bake_.groundwork_key = groundwork_key(input);
        if (sun_ != nullptr) bake_.mask_direction = glm::normalize(sun_->direction);
    }

    Bake run() && {
        if (needs_texels(*input_.scene) || needs_probes(input_)) {
            lay_groundwork();
            bake_mask(stage("shadowmask", 0.18, 0.25));
            bake_light();
        } else {
            bake_.layout = std::make_shared<AtlasLayout>(
                AtlasLayout{.meshes = std::vector<MeshLayout>(input_.scene->static_instances.size())});
            bake_.light = std::make_shared<LightPlanes>();
            bake_.mask = std::make_shared<Plane<float>>();
        }
        if (!options_.on_preview) bake_.groundwork = nullptr;
        bake_.finished = true;
        return std::move(bake_);
    }

private:
    const Surfaces& surfaces() const { return bake_.groundwork->surfaces; }
    Stage stage(std::string_view name, double from, double to) const { return {options_.progress, name, from, to}; }

    /// Adds the time since the last call to a stage's account.
    void clock(const std::string& name) {
        seconds_[name] += lap_.seconds();
        lap_ = {};
    }

    void adopt(std::shared_ptr<const Groundwork> groundwork, const Hash& key) {
        bake_.groundwork = std::move(groundwork);
        bake_.layout_key = key;
        const Atlas& atlas = surfaces().atlas;
        bake_.layout = atlas.layout;
        bake_.warnings = atlas.warnings;
        bake_.covered_texels = 0;
        for (const FlatChart& chart : atlas.charts) bake_.covered_texels += chart.temporary ? 0 : chart.covered;
    }

    void lay_groundwork() {
        const Bake* previous = options_.previous.get();
        if (previous != nullptr && previous->groundwork && previous->groundwork_key == bake_.groundwork_key) {
            adopt(previous->groundwork, previous->layout_key);
            if (previous->layout_key == layout_key(input_, surfaces().atlas.follows_sun)) return;
            // The texels must follow the sun, but the old ones can show its new shadows sooner.
            if (options_.on_preview) bake_mask(stage("shadowmask", 0, 0));
        }
        UnwrapInput wanted{input_.scene, input_.settings, std::nullopt, lamp_positions(input_)};
        if (sun_ != nullptr) wanted.to_sun = -bake_.mask_direction;
        auto groundwork = std::make_shared<Groundwork>();
        Surfaces& fresh = groundwork->surfaces;
        fresh.atlas = unwrap(wanted, stage("unwrap", 0, 0.1));
        clock("unwrap");
        fresh.texels = list_texels(fresh.atlas, stage("texels", 0.1, 0.11));
        place_anchors(fresh, stage("texels", 0.11, 0.16));
        clock("texels");
        groundwork->seams = find_seams(fresh, stage("texels", 0.16, 0.18));
        clock("seams");
        adopt(groundwork, layout_key(input_, fresh.atlas.follows_sun));
    }

    void bake_mask(const Stage& mask_stage) {
        Plane<float> mask;
        direct_.assign(surfaces().texels.size(), {});
        if (sun_ != nullptr) {
            const std::vector<Shade> shades =
                trace_shade(surfaces(), {*sun_, input_.scene->origin}, mask_stage.part(0, 0.8));
            parallel_for(shades.size(), [&](size_t texel) { direct_[texel].sun = vec3(shades[texel].irradiance); });
            mask = finish_mask(surfaces(), bake_.groundwork->seams, shades, mask_stage.part(0.8, 1));
        }
        bake_.mask = std::make_shared<const Plane<float>>(std::move(mask));
        clock("shadowmask");
        if (options_.on_preview) preview_mask();
    }

    /// With the last bake's light where that fits, and otherwise with an even share of the sky's.
    void preview_mask() {
        const Bake* previous = options_.previous.get();
        const vec3 ambient = 0.7F * sky_.mean_radiance();
        if (previous != nullptr && previous->layout_key == bake_.layout_key) {
            bake_.light = previous->light;
        } else if (bake_.light) {
            return;  // The mask on the old texels is already on show, with better light than this.
        } else {
            const size_t cells = surfaces().atlas.pages.kept_texels();
            bake_.light = std::make_shared<LightPlanes>(LightPlanes{Plane<vec3>(cells, ambient), Plane<vec3>(cells)});
        }
        if (needs_probes(input_)) {
            const bool has_probes = previous != nullptr && !previous->probes.sun.empty();
            bake_.probes = has_probes ? previous->probes : even_probes(input_.scene->motion_bounds, ambient);
        }
        options_.on_preview(std::make_shared<const Bake>(bake_));
        clock("previews");
    }

    void trace_lamps(const Stage& lamp_stage) {
        const double share = 1.0 / static_cast<double>(input_.lights.size());
        for (size_t index = 0; index < input_.lights.size(); ++index) {
            const Light& light = input_.lights[index];
            if (&light == sun_ || light.bake == LightBake::off) continue;
            const std::vector<Shade> shades = trace_shade(surfaces(), {light, input_.scene->origin},
                                                          lamp_stage.part(index * share, (index + 1) * share));
            if (light.bake == LightBake::all) lamp_light_.resize(shades.size());
            parallel_for(shades.size(), [&](size_t texel) {
                const vec3 arriving = vec3(light.color * light.intensity) * shades[texel].irradiance;
                direct_[texel].steady += static_cast<float>(light.indirect) * arriving;
                if (light.bake == LightBake::all) lamp_light_[texel] += arriving;
            });
        }
        clock("lights");
    }

    void bake_light() {
        constexpr int most_samples_at_once = 256;
        const int samples = input_.settings.samples;
        trace_lamps(stage("lights", 0.25, 0.28));
        BounceTracer bounces(surfaces(), sky_, input_.settings, direct_, stage("bounces", 0.28, 0.38));
        direct_ = {};
        for (int next_preview = 0; bounces.samples() < samples;) {
            const int done = bounces.samples();
            if (options_.on_preview && done >= next_preview) {
                finish(bounces, Denoiser::guided,
                       stage("bounces", 0.38, 0.85).part(1.0 * done / samples, 1.0 * done / samples));
                options_.on_preview(std::make_shared<const Bake>(bake_));
                next_preview = 4 * done;
            }
            const int count = std::min(samples - done, most_samples_at_once);
            bounces.add_samples(
                count, stage("bounces", 0.38, 0.85).part(1.0 * done / samples, 1.0 * (done + count) / samples));
        }
        finish(bounces, input_.settings.denoiser, stage("denoise", 0.85, 1));
    }

    void finish(const BounceTracer& bounces, Denoiser denoiser, const Stage& last) {
        std::vector<Estimate> estimates = bounces.estimates();
        clock("bounces");
        denoise(surfaces(), denoiser, estimates, last.part(0, 0.6));
        clock("denoise");
        bake_.light = std::make_shared<const LightPlanes>(
            finish_light(surfaces(), bake_.groundwork->seams, estimates, lamp_light_, last.part(0.6, 0.9)));
        clock("seams");
        if (!needs_probes(input_)) return;
        bake_.probes = bake_probes(surfaces(), input_.scene->motion_bounds, {bounces, sky_, input_.lights},
                                   input_.settings, last.part(0.9, 1));
        clock("probes");
    }

    const BakeInput& input_;
    const BakeOptions& options_;
    std::map<std::string, double>& seconds_;
    const Light* sun_;
    SkyLight sky_;
    Stopwatch lap_;
    Bake bake_;
    std::vector<SplitLight> direct_;  // Per texel: what the lights give it to bounce.
    std::vector<vec3> lamp_light_;    // Per texel, or empty: the direct light that goes into the lightmap.
};

/// Gives bakes the lighting that was baked elsewhere. Those of one layout share their joined one.
struct Joiner {
    std::shared_ptr<const ImportedLighting> imported;
    std::shared_ptr<const JoinedAtlas> joined;

    std::shared_ptr<const Bake> operator()(std::shared_ptr<const Bake> own) {
        if (!imported || own->joined) return own;
        if (!joined || !joined->was_made_for(own->layout))
            joined = std::make_shared<JoinedAtlas>(own->layout, imported);
        auto whole = std::make_shared<Bake>(*own);
        whole->joined = joined;
        return whole;
    }
};

BakeResult bake_or_load(const BakeInput& input, const BakeOptions& options) {
    const bool traces = needs_texels(*input.scene) || needs_probes(input);
    if (traces && input.settings.denoiser == Denoiser::oidn) require_oidn();
    BakeResult result{.seconds = {{"unwrap", 0}}};
    const Hash key = bake_key(input);
    if (options.previous && options.previous->finished && options.previous->key == key) {
        result.bake = options.previous;
    } else if (options.cache_folder && traces) {
        result.bake = load_cached(*options.cache_folder, key, result.warnings);
    }
    result.cached = result.bake != nullptr || !traces;
    if (!result.bake) {
        result.bake = std::make_shared<const Bake>(Baker(input, options, result.seconds).run());
        if (options.cache_folder && traces) store_cached(*options.cache_folder, *result.bake, result.warnings);
    }
    return result;
}

}  // namespace
}  // namespace bake

BakeResult bake_lighting(const BakeInput& input, const BakeOptions& options) {
    const Stopwatch stopwatch;
    Warnings import_warnings;
    bake::Joiner join{bake::import_lighting(*input.scene, input.lights, input.settings, import_warnings)};
    BakeOptions joining = options;
    if (options.on_preview) {
        joining.on_preview = [&](std::shared_ptr<const Bake> preview) { options.on_preview(join(std::move(preview))); };
    }
    BakeResult result = bake::bake_or_load(input, joining);
    result.bake = join(result.bake);
    result.covered_texels = result.bake->covered_texels + (join.imported ? join.imported->covered_texels : 0);
    result.warnings.insert(result.warnings.end(), import_warnings.begin(), import_warnings.end());
    result.warnings.insert(result.warnings.end(), result.bake->warnings.begin(), result.bake->warnings.end());
    result.seconds["total"] = stopwatch.seconds();
    return result;
}

}  // namespace gnomon
