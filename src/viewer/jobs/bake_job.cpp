#include "viewer/jobs/bake_job.h"

#include "scene/light/lights.h"

namespace gnomon::viewer {
namespace {

const std::string bake_topic = "bake";
constexpr double bake_delay_seconds = 0.25;  // So that a drag does not start a bake at every step.

bool wants_mask(std::span<const Light> lights, const BakeSettings& settings) {
    return settings.shadowmask && masked_sun(lights) != nullptr;
}

}  // namespace

BakeJob::BakeJob(CallbackQueue& callbacks, Messages& messages, std::optional<Path> cache_folder)
    : messages_(messages), cache_folder_(std::move(cache_folder)), baker_(callbacks), composer_(callbacks) {}

void BakeJob::update(const BakeInput& wanted, double now) {
    if (const Hash key = bake_key(wanted); key != key_) {
        forget_bake_of_other_meshes(wanted);
        baker_.cancel();
        start_at_ = input_.scene ? now + bake_delay_seconds : now;
        key_ = key;
        stopped_ = false;
    }
    input_ = wanted;
    if (state() == State::stale && automatic && !stopped_ && now >= start_at_) start();
    if (!composition_is_current() && !composer_.busy()) recompose();
}

void BakeJob::forget_bake_of_other_meshes(const BakeInput& wanted) {
    if (!input_.scene || input_.scene->content == wanted.scene->content) return;
    composer_.cancel();
    bake_ = composed_bake_ = nullptr;
    lighting_ = nullptr;
    finished_key_.reset();
}

void BakeJob::start() {
    stopped_ = false;
    const auto finish = [this, clock = Stopwatch()](const BakeResult& result) {
        bake_ = result.bake;
        finished_key_ = key_;
        messages_.clear(bake_topic);
        messages_.warn(result.warnings);
        if (!result.cached) messages_.note(bake_topic, fmt::format("Baked in {:.1f} s", clock.seconds()));
    };
    const auto task = [this, finish, input = input_, previous = bake_,
                       folder = cache_folder_](const TaskContext& context) {
        const auto on_preview = [&](const std::shared_ptr<const Bake>& preview) {
            context.post([this, preview] {
                bake_ = preview;
                finished_key_.reset();
            });
        };
        const BakeOptions options{
            .progress = context.progress, .cache_folder = folder, .previous = previous, .on_preview = on_preview};
        context.post([finish, result = bake_lighting(input, options)] { finish(result); });
    };
    baker_.start(task, [this](const std::string& message) {
        stopped_ = true;
        messages_.error(bake_topic, message);
    });
}

void BakeJob::cancel() {
    baker_.cancel();
    stopped_ = true;
    messages_.note(bake_topic, "Bake cancelled");
}

BakeJob::State BakeJob::state() const {
    if (finished_key_ == key_) return State::finished;
    return baker_.busy() ? State::baking : State::stale;
}

bool BakeJob::active() const {
    return baker_.busy() || !composition_is_current() || (state() == State::stale && automatic && !stopped_);
}

bool BakeJob::ready() const {
    return state() == State::finished && lighting_ && composition_is_current();
}

void BakeJob::apply_to(Frame& frame, const BakeInput& wanted) const {
    const bool is_of_this_scene = input_.scene && input_.scene->content == wanted.scene->content;
    use_bake(frame, is_of_this_scene ? lighting_ : nullptr);
    // If a mask was requested and the bake has none (an imported lightmap without alpha), none will ever come.
    const bool is_awaited =
        !frame.baked || (!frame.baked->has_mask && !wants_mask(composed_input_.lights, composed_input_.settings));
    frame.mask_is_stale = wants_mask(frame.lights, wanted.settings) && (frame.mask_is_stale || is_awaited);
}

bool BakeJob::composition_is_current() const {
    return !bake_ || (bake_ == composed_bake_ && composes_alike(input_, composed_input_));
}

void BakeJob::recompose() {
    const auto task = [this, bake = bake_, input = input_](const TaskContext& context) {
        context.post([this, bake, input, lighting = compose(*bake, input)] {
            lighting_ = lighting;
            composed_bake_ = bake;
            composed_input_ = input;
        });
    };
    composer_.start(task, [this](const std::string& message) {
        baker_.cancel();
        bake_ = nullptr;
        finished_key_.reset();
        stopped_ = true;
        messages_.error(bake_topic, message);
    });
}

}  // namespace gnomon::viewer
