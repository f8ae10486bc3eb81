#include "measure/bench.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <numeric>

#include "gl/device.h"
#include "gl/work.h"
#include "render/renderer.h"
#include "scene/motion/motion.h"

namespace gnomon {
namespace {

constexpr int warm_up_frames = 2;  // The first compiles and uploads; the second is the first to reuse anything.
constexpr double walk_metres = 0.025;
constexpr double camera_degrees = 0.3;
constexpr double sun_degrees = 0.01;
constexpr double steps_per_second = 60;

void walk(Viewpoint& view) {
    const glm::dquat turn = glm::angleAxis(glm::radians(camera_degrees), dvec3(0, 1, 0));
    view.eye += walk_metres * view.forward;
    for (dvec3* axis : {&view.right, &view.up, &view.forward}) *axis = turn * *axis;
}

/// Across the sky, so that even a sun overhead moves by the full angle. A point or spot light is nudged instead.
void turn(Light& sun, int steps) {
    constexpr double lamp_metres = 0.001;
    if (sun.type != LightType::directional) {
        sun.position.x += lamp_metres * steps;
        return;
    }
    const dvec3 direction = glm::normalize(sun.direction);
    const dvec3 sideways = glm::cross(direction, std::abs(direction.y) < 0.99 ? dvec3(0, 1, 0) : dvec3(1, 0, 0));
    const double angle = glm::radians(sun_degrees) * steps;
    sun.direction = std::cos(angle) * direction + std::sin(angle) * glm::normalize(sideways);
}

std::vector<PassTiming> pass_timings(const std::vector<std::vector<gl::PassTime>>& frames) {
    std::vector<PassTiming> passes;
    for (const auto& frame : frames) {
        for (const gl::PassTime& pass : frame) {
            if (std::ranges::count(passes, pass.name, &PassTiming::name) == 0) passes.push_back({pass.name});
        }
    }
    for (PassTiming& pass : passes) {
        std::vector<double> times;
        for (const auto& frame : frames) {
            const auto found = std::ranges::find(frame, pass.name, &gl::PassTime::name);
            times.push_back(found != frame.end() ? found->milliseconds : 0);
        }
        pass.timing = timing_of(times);
    }
    return passes;
}

MeanWork mean_of(const gl::Work& sum, int frames) {
    const auto mean = [frames](int64_t count) { return static_cast<double>(count) / frames; };
    return {mean(sum.draw_calls),    mean(sum.read_backs),  mean(sum.triangles), mean(sum.shadow_triangles),
            mean(sum.shadow_texels), mean(sum.pages_drawn), mean(sum.pages_read)};
}

}  // namespace

Frame moved(Frame frame, BenchMotion motion, int steps, const std::vector<Light>& lights) {
    const double time = frame.time + steps / steps_per_second;
    if (motion == BenchMotion::models) frame.time = time;
    if (motion == BenchMotion::lights) frame.lights = lights_at(lights, time);
    for (int step = 0; motion == BenchMotion::camera && step < steps; ++step) walk(frame.viewpoint);
    const Light* light = shown_light(frame);
    if (motion == BenchMotion::sun && light != nullptr) turn(frame.lights[light - frame.lights.data()], steps);
    return frame;
}

Timing timing_of(std::vector<double> milliseconds) {
    std::ranges::sort(milliseconds);
    const size_t count = milliseconds.size();
    return {(milliseconds[(count - 1) / 2] + milliseconds[count / 2]) / 2,
            std::reduce(milliseconds.begin(), milliseconds.end()) / static_cast<double>(count), milliseconds.front(),
            milliseconds.back()};
}

BenchResult bench(Renderer& renderer, const Frame& frame, const BenchOptions& options) {
    const int steps = warm_up_frames + options.frames;
    const int runs = options.time_passes ? 2 : 1;
    std::vector<double> frame_times;
    std::vector<std::vector<gl::PassTime>> pass_times;
    gl::Work work;
    // Both runs go the same way, so that the passes are those of the timed frames.
    for (int run = 0; run < runs; ++run) {
        const bool by_pass = run == 1;
        if (by_pass) renderer.release(0);  // Or it would still have the pages of the whole way.
        renderer.timer().set_enabled(by_pass);
        for (int step = 0; step < steps; ++step) {
            options.progress.report(by_pass ? "timing passes" : "timing frames", (run + 1.0 * step / steps) / runs);
            const Frame next = moved(frame, options.motion, step, options.lights);
            if (step == warm_up_frames) gl::work() = {};
            const Stopwatch clock;
            renderer.draw(next);
            gl::finish();
            const double milliseconds = 1000 * clock.seconds();
            std::vector<gl::PassTime> passes = renderer.timer().collect();
            if (step < warm_up_frames) continue;
            if (by_pass) {
                pass_times.push_back(std::move(passes));
            } else {
                frame_times.push_back(milliseconds);
            }
        }
        if (!by_pass) work = gl::work();
    }
    renderer.timer().set_enabled(false);
    return {timing_of(frame_times), pass_timings(pass_times), mean_of(work, options.frames)};
}

int frames_to_time() {
    return gl::device().software ? 3 : 50;
}

double moving_sun_milliseconds(Renderer& renderer, Frame frame, const Progress& progress) {
    frame.view = View::shaded;
    return bench(renderer, frame, {BenchMotion::sun, frames_to_time(), false, progress}).frame.median;
}

}  // namespace gnomon
