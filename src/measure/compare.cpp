#include "measure/compare.h"

#include <algorithm>

#include "gl/device.h"
#include "measure/bench.h"
#include "measure/tune.h"
#include "render/renderer.h"
#include "settings/techniques.h"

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
    ScoredPicture result{score(picture, truth), Image<uint8_t>(picture.size())};
    std::ranges::transform(picture.pixels, result.visibility.pixels.begin(),
                           [](const vec4& pixel) { return std::lround(255 * std::clamp(pixel.r, 0.0F, 1.0F)); });
    return result;
}

/// The shadow distance that leaves all but a thousandth of the true shadow unfaded.
double distance_over_all_shadows(const Truth& truth, const ShadowSettings& shadow) {
    std::vector<float> depths;
    for (size_t index = 0; index < truth.judged.pixels.size(); ++index) {
        const std::optional<SeenPoint>& point = truth.surfaces.pixels[index];
        if (point && truth.judged.pixels[index] != 0 && truth.visibility.pixels[index] < 1)
            depths.push_back(point->depth);
    }
    if (depths.empty()) return shadow.max_distance;
    const auto farthest = depths.end() - 1 - std::ssize(depths) / 1000;
    std::nth_element(depths.begin(), farthest, depths.end());
    return *farthest / std::max(1 - shadow.fade, 0.5);
}

ShadowSettings tuned(Renderer& renderer, const Frame& frame) {
    Tuner tuner({frame});
    while (tuner.step(renderer, 0)) {
    }
    return with_biases(frame.shadow, tuner.result().biases_after);
}

TechniqueResult measure(Renderer& renderer, Frame frame, const Comparison& shared, const Image<vec4>& mask) {
    const Truth& truth = shared.truth;
    TechniqueResult result{frame.shadow.technique, biases_of(frame.shadow), scored(renderer, frame, truth)};
    if (technique_named(result.name).storage != MapStorage::none) {
        result.bytes = renderer.shadow_bytes();
        if (frame.shadowmask.mode != MaskMode::always) {  // There the maps and the mask hold different casters.
            result.hand_over = hand_over_gap(picture_of(renderer, frame, View::realtime), mask, truth, frame.shadow);
        }
        result.shimmer = shimmer_of(renderer, frame, truth);
    }

    frame.view = View::shaded;
    const int frames = gl::profile().timed_frames;
    result.frame_ms = bench(renderer, frame, {BenchMotion::sun, frames, false}).frame.median;

    frame.shadowmask.mode = MaskMode::off;
    result.alone = scored(renderer, frame, truth);
    frame.shadow.max_distance = shared.stretched_distance;
    result.stretched = scored(renderer, frame, truth);
    return result;
}

/// The techniques' summed error, where the shadow maps make it: past them all show the same mask.
Image<float> error_of_the_maps(const Comparison& comparison, double shadow_distance) {
    const Truth& truth = comparison.truth;
    Image<float> errors(truth.judged.size());
    for (size_t index = 0; index < errors.pixels.size(); ++index) {
        const std::optional<SeenPoint>& point = truth.surfaces.pixels[index];
        if (truth.judged.pixels[index] == 0 || !point || point->depth > shadow_distance) continue;
        for (const TechniqueResult& technique : comparison.techniques) {
            if (technique_named(technique.name).storage == MapStorage::none) continue;
            errors.pixels[index] +=
                std::abs(technique.with_mask.visibility.pixels[index] / 255.0F - truth.visibility.pixels[index]);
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

Comparison compare(Renderer& renderer, const Frame& frame, const CompareOptions& options) {
    options.progress.report("tracing the truth", 0);
    Comparison result{TruthTracer(frame.scene, frame.time).trace(frame), picture_of(renderer, frame, View::shaded)};
    if (!judges_any(result.truth))
        fail("camera: there is nothing to compare, since it sees no surface turned to the sun");
    result.stretched_distance = distance_over_all_shadows(result.truth, frame.shadow);
    const Image<vec4> mask = picture_of(renderer, frame, View::shadowmask);

    std::vector<Technique> chosen(techniques().begin(), techniques().end());
    std::erase_if(chosen, [&](const Technique& technique) {
        return !options.techniques.empty() && std::ranges::count(options.techniques, technique.name) == 0;
    });
    for (const Technique& technique : chosen) {
        options.progress.report(technique.name, (1.0 + std::ssize(result.techniques)) / (1.0 + std::ssize(chosen)));
        Frame own = frame;
        own.shadow = with_technique(frame.shadow, technique.name);
        if (options.tune && technique.storage != MapStorage::none) own.shadow = tuned(renderer, own);
        result.techniques.push_back(measure(renderer, own, result, mask));
    }
    result.crop_size = glm::min(ivec2(std::max(frame.size.y / 8, 32)), frame.size);
    result.crops = worst_places(error_of_the_maps(result, frame.shadow.max_distance), result.crop_size);
    return result;
}

}  // namespace gnomon
