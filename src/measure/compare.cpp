#include "measure/compare.h"

#include <algorithm>
#include <set>

#include "core/find_file.h"
#include "core/image_io.h"
#include "measure/bench.h"
#include "measure/tune.h"
#include "render/renderer.h"
#include "settings/shadow_layout.h"
#include "settings/technique_file.h"

namespace gnomon {
namespace {

constexpr int crop_count = 3;

Image<vec4> picture_of(Renderer& renderer, Frame frame, View view) {
    frame.view = view;
    renderer.draw(frame);
    return renderer.read_picture();
}

ScoredPicture scored(Renderer& renderer, const Frame& frame, const Truth& truth) {
    const Image<vec4> picture = picture_of(renderer, frame, View::visibility);
    return {score(picture, truth), to_bytes(picture)};
}

/// The shadow distance that leaves all but a thousandth of the true shadow unfaded.
double distance_over_all_shadows(const Truth& truth, const ShadowSettings& shadow) {
    std::vector<float> depths;
    for (size_t index = 0; index < truth.judged.pixels.size(); ++index) {
        const std::optional<SeenPoint>& point = truth.surfaces.pixels[index];
        if (point && truth.judged.pixels[index] != 0 && grey_of(truth.color(index)) < 1) depths.push_back(point->depth);
    }
    if (depths.empty()) return shadow.max_distance;
    const auto farthest = depths.end() - 1 - std::ssize(depths) / 1000;
    std::nth_element(depths.begin(), farthest, depths.end());
    return *farthest / std::max(1 - shadow.fade, 0.5);
}

ShadowSettings tuned(Renderer& renderer, Frame frame, const ShadowSettings& shadow, const Progress& progress) {
    frame.shadow = shadow;
    Tuner tuner({frame});
    while (tuner.step(renderer, 0)) progress.throw_if_cancelled();
    return with_biases(frame.shadow, tuner.result().biases_after);
}

/// The rows of the comparison, with their names and settings only. A technique's layouts are neighbours.
std::vector<TechniqueResult> chosen_rows(const ShadowSettings& own, const CompareOptions& options) {
    const auto is_listed = [&](const ShadowSettings& shadow) {
        return std::ranges::count(options.layouts, layout_name(shadow)) > 0;
    };
    std::vector<TechniqueResult> rows;
    std::set<std::string> taken;
    for (const TechniqueRef& technique : options.techniques) {
        std::string name = technique->name;
        for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}-{}", technique->name, number);
        const TechniqueResult plain{name, with_technique(own, technique)};
        if (!plain.has_maps() || options.layouts.empty() || is_listed(own)) rows.push_back(plain);
        const ShadowSettings other = with_other_layout(plain.shadow);
        if (plain.has_maps() && is_listed(other))
            rows.push_back({fmt::format("{}@{}", name, layout_name(other)), other});
    }
    return rows;
}

void measure_with_mask(TechniqueResult& result, Renderer& renderer, Frame frame, const Comparison& shared,
                       const Image<vec4>& mask) {
    const Truth& truth = shared.truth;
    frame.shadow = result.shadow;
    result.biases = biases_of(frame.shadow);
    renderer.release(0);  // Pages that earlier frames needed must not count as this row's memory.
    result.with_mask = scored(renderer, frame, truth);
    if (result.has_maps()) {
        result.bytes = renderer.shadow_bytes();
        if (frame.shadowmask.mode != MaskMode::always) {  // There the maps and the mask hold different casters.
            result.hand_over = hand_over_gap(picture_of(renderer, frame, View::realtime), mask, truth, frame.shadow);
        }
        result.shimmer = shimmer_of(renderer, frame, truth);
    }

    frame.fog = {};  // It is timed on its own.
    result.frame_ms = moving_sun_milliseconds(renderer, frame);
}

void measure_alone(TechniqueResult& result, Renderer& renderer, Frame frame, const Comparison& shared) {
    use_bake(frame, nullptr);  // As `render` draws it. A bake cuts triangles, which then round differently.
    frame.fog = {};
    frame.shadow = result.shadow;
    frame.shadowmask.mode = MaskMode::off;
    result.alone = scored(renderer, frame, shared.truth);
    frame.shadow.max_distance = shared.stretched_distance;
    result.stretched = scored(renderer, frame, shared.truth);
}

/// The techniques' summed error, where the shadow maps make it: past them all show the same mask.
Image<float> error_of_the_maps(const Comparison& comparison, double shadow_distance) {
    const Truth& truth = comparison.truth;
    Image<float> errors(truth.judged.size());
    for (size_t index = 0; index < errors.pixels.size(); ++index) {
        const std::optional<SeenPoint>& point = truth.surfaces.pixels[index];
        if (truth.judged.pixels[index] == 0 || !point || point->depth > shadow_distance) continue;
        for (const TechniqueResult& technique : comparison.techniques) {
            if (!technique.has_maps()) continue;
            errors.pixels[index] +=
                std::abs(grey_of(vec3(technique.with_mask.visibility.pixels[index]) / 255.0F - truth.color(index)));
        }
    }
    return errors;
}

/// Crops are tried at steps of half their size, so the worst place is never cut in two.
std::vector<ivec2> worst_places(const Image<float>& errors, ivec2 crop) {
    const auto error_in = [&](ivec2 corner) {
        double sum = 0;
        for (int y = corner.y; y < corner.y + crop.y; ++y) {
            for (int x = corner.x; x < corner.x + crop.x; ++x) sum += errors.at(x, y);
        }
        return sum;
    };
    std::vector<std::pair<double, ivec2>> places;
    for (int y = 0; y + crop.y <= errors.height; y += (crop.y + 1) / 2) {
        for (int x = 0; x + crop.x <= errors.width; x += (crop.x + 1) / 2)
            places.emplace_back(-error_in({x, y}), ivec2(x, y));
    }
    std::ranges::stable_sort(places, {}, &std::pair<double, ivec2>::first);
    std::vector<ivec2> chosen;
    for (const auto& place : places) {
        const auto is_close = [&](ivec2 other) {
            return glm::all(glm::lessThan(glm::abs(other - place.second), 2 * crop));
        };
        if (chosen.size() < crop_count && std::ranges::none_of(chosen, is_close)) chosen.push_back(place.second);
    }
    return chosen;
}

}  // namespace

bool TechniqueResult::has_maps() const {
    return shadow.technique->storage != MapStorage::none;
}

std::vector<TechniqueRef> techniques_to_compare(const std::vector<std::string>& names, const ShadowSettings& own) {
    std::vector<TechniqueRef> chosen;
    const auto add = [&](const TechniqueRef& technique) {
        if (std::ranges::count(chosen, technique) == 0) chosen.push_back(technique);
    };
    for (const Technique& technique : techniques()) {
        if (names.empty() || std::ranges::count(names, technique.name) > 0) add(technique.name);
    }
    if (names.empty()) add(own.technique);
    for (const std::string& name : names) {
        if (!names_technique_file(name)) continue;
        add(TechniqueRef(read_technique(absolute_path(FileFinder().find({}, name).value_or(path_from_utf8(name))))));
    }
    std::stable_partition(chosen.begin(), chosen.end(),
                          [](const TechniqueRef& technique) { return technique->storage != MapStorage::none; });
    return chosen;
}

Comparison compare(Renderer& renderer, const Frame& frame, const CompareOptions& options) {
    for (const TechniqueRef& technique : options.techniques) {
        if (technique->file.empty()) continue;
        Frame trial = frame;  // So that a file which does not compile fails now, and not after all the others.
        trial.shadow = with_technique(frame.shadow, technique);
        picture_of(renderer, trial, View::visibility);
    }
    options.progress.report("tracing the truth", 0);
    const TruthTracer tracer(frame.scene, frame.time);
    Comparison result{tracer.trace(frame, {.progress = {.stop = options.progress.stop}}),
                      picture_of(renderer, frame, View::shaded)};
    if (!judges_any(result.truth))
        fail("camera: there is nothing to compare, since it sees no surface turned to the light");
    result.stretched_distance = distance_over_all_shadows(result.truth, frame.shadow);
    const Image<vec4> mask = picture_of(renderer, frame, View::shadowmask);

    result.techniques = chosen_rows(frame.shadow, options);
    double steps_done = 1;  // Tracing the truth was the first.
    for (TechniqueResult& row : result.techniques) {
        options.progress.report(row.name, steps_done++ / (1.0 + std::ssize(result.techniques)));
        if (options.tune && row.has_maps()) row.shadow = tuned(renderer, frame, row.shadow, options.progress);
        measure_with_mask(row, renderer, frame, result, mask);
    }
    for (TechniqueResult& row : result.techniques) {
        options.progress.report(row.name, (steps_done - 1) / (1.0 + std::ssize(result.techniques)));
        measure_alone(row, renderer, frame, result);
    }
    result.crop_size = glm::min(ivec2(std::max(frame.size.y / 8, 32)), frame.size);
    result.crops = worst_places(error_of_the_maps(result, frame.shadow.max_distance), result.crop_size);
    result.fog = compare_fog(renderer, frame, tracer, options.progress);
    return result;
}

std::optional<Verdict> verdict_of(const Comparison& comparison) {
    const auto error = [](const TechniqueResult* row) { return row->with_mask.score.error; };
    const auto cost = [&](const TechniqueResult* row) { return error(row) * row->frame_ms; };
    std::vector<const TechniqueResult*> rows;
    for (const TechniqueResult& row : comparison.techniques) {
        if (row.has_maps()) rows.push_back(&row);
    }
    if (rows.empty()) return {};
    std::ranges::sort(rows, {}, &TechniqueResult::frame_ms);  // Of equals, the faster wins.
    return Verdict{std::ranges::min(rows, {}, error), std::ranges::min(rows, {}, cost)};
}

}  // namespace gnomon
