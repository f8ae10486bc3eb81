#include "measure/tune.h"

#include <future>

#include "measure/bias_search.h"
#include "measure/truth.h"
#include "render/renderer.h"
#include "scene/light/lights.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

constexpr double pixels_in_all = 640 * 360;  // Shared between the cameras.
constexpr double min_pixels = 320 * 180;

std::vector<Frame> frames_to_tune(std::vector<Frame> frames, TuneSize size) {
    const double pixels = std::max(pixels_in_all / static_cast<double>(frames.size()), min_pixels);
    for (Frame& frame : frames) {
        const double shrink = std::min(std::sqrt(pixels / frame.size.x / frame.size.y), 1.0);
        frame.view = View::visibility;
        if (size == TuneSize::full) continue;
        frame.size = glm::max(ivec2(glm::round(dvec2(frame.size) * shrink)), 1);
        frame.render.samples = 1;  // Multisampling changes little but silhouettes, which are not judged.
    }
    return frames;
}

std::vector<Truth> trace_all(const std::vector<Frame>& frames, const std::stop_token& stop) {
    const TruthTracer tracer(frames.front().scene, frames.front().time);
    std::vector<Truth> truths;
    truths.reserve(frames.size());
    for (const Frame& frame : frames) truths.push_back(tracer.trace(frame, {.progress = {.stop = stop}}));
    return truths;
}

}  // namespace

void require_shadow_maps(const Frame& frame) {
    const Light* light = shown_light(frame);
    if (light == nullptr) fail("light: there is nothing to tune, since the scene has no light");
    if (!light->cast_shadows) fail("light.{}.cast_shadows: there is nothing to tune, since it is off", light->name);
    if (frame.shadow.technique->storage == MapStorage::none) {
        fail("shadow.technique: there is nothing to tune, since \"{}\" has no shadow maps",
             frame.shadow.technique->name);
    }
    if (light != find_sun(frame.lights) && light->bake != LightBake::indirect) return;  // No mode applies to it.
    if (frame.shadowmask.mode == MaskMode::baked_only) {
        fail("shadowmask.mode: there is nothing to tune, since \"static\" has no shadow maps");
    }
    if (frame.shadowmask.mode == MaskMode::always && !frame.scene->has_dynamic_instances()) {
        fail("shadowmask.mode: there is nothing to tune, since \"always\" draws only dynamic models into shadow maps");
    }
}

struct Tuner::Parts {
    Parts(std::vector<Frame> all, TuneGoal goal, TuneSize size)
        : frames(frames_to_tune(std::move(all), size)),
          search(biases_of(frames.front().shadow), *frames.front().shadow.technique, goal) {}

    std::vector<Frame> frames;
    BiasSearch search;
    std::stop_source stop;
    std::future<std::vector<Truth>> tracing;
    std::vector<Truth> truths;
    std::vector<Score> scores;  // Of the present trial, by frame.
    bool reversed = false;

    /// A frame with no judged pixel scores 0, which would lower the mean over the frames.
    void drop_frames_with_nothing_to_judge() {
        for (auto index = std::ssize(frames); index-- > 0;) {
            if (judges_any(truths[index])) continue;
            frames.erase(frames.begin() + index);
            truths.erase(truths.begin() + index);
        }
        if (frames.empty()) fail("camera: there is nothing to tune, since none sees a surface turned to the light");
    }
};

Tuner::Tuner(std::vector<Frame> frames, TuneGoal goal, TuneSize size)
    : parts_(std::make_unique<Parts>(std::move(frames), goal, size)) {
    require_shadow_maps(parts_->frames.front());
    parts_->tracing = std::async(std::launch::async, trace_all, parts_->frames, parts_->stop.get_token());
}

Tuner::~Tuner() {
    parts_->stop.request_stop();
}

bool Tuner::step(Renderer& renderer, int slot) {
    Parts& parts = *parts_;
    if (parts.tracing.valid()) {
        if (parts.tracing.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) return true;
        parts.truths = parts.tracing.get();
        parts.drop_frames_with_nothing_to_judge();
    }
    const std::optional<Biases> trial = parts.search.next();
    if (!trial) return false;

    const size_t index = parts.reversed ? parts.frames.size() - 1 - parts.scores.size() : parts.scores.size();
    Frame frame = parts.frames[index];
    frame.shadow = with_biases(frame.shadow, *trial);
    renderer.draw(frame, slot);
    parts.scores.push_back(score(renderer.read_picture(slot), parts.truths[index]));
    if (parts.scores.size() == parts.frames.size()) {
        parts.search.record(mean_score(parts.scores));
        parts.scores.clear();
        parts.reversed = !parts.reversed;  // The next trial starts with the camera whose maps are still there.
    }
    return true;
}

double Tuner::progress() const {
    return parts_->search.progress();
}

TuneResult Tuner::result() const {
    return parts_->search.result();
}

ShadowSettings with_biases(ShadowSettings shadow, const Biases& biases) {
    const Biases& own = shadow.technique->biases;
    shadow.depth_bias = biases.depth_bias;
    shadow.normal_bias = biases.normal_bias;
    if (own.moment_bias != 0) shadow.moment_bias = biases.moment_bias;
    if (own.bleed != 0) shadow.bleed = biases.bleed;
    shadow.parameters = biases.parameters;
    return shadow;
}

}  // namespace gnomon
