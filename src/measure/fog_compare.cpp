#include "measure/fog_compare.h"

#include "gl/device.h"
#include "measure/bench.h"
#include "measure/score.h"
#include "measure/truth.h"
#include "render/renderer.h"
#include "scene/light/lights.h"

namespace gnomon {

std::vector<FogResult> compare_fog(Renderer& renderer, Frame frame, const TruthTracer& tracer,
                                   const Progress& progress) {
    const Light* sun = find_sun(frame.lights);
    if (frame.fog.density == 0 || sun == nullptr || !sun->cast_shadows) return {};
    const auto frame_ms = [&](const FogSettings& fog) {
        Frame shaded = frame;
        shaded.view = View::shaded;
        shaded.fog = fog;
        return bench(renderer, shaded, {BenchMotion::camera, frames_to_time(), false}).frame.median;
    };
    frame.view = View::fog;
    const Truth truth = tracer.trace(frame, {.progress = progress});
    const double clear_ms = frame_ms({});
    std::vector<FogResult> results;
    for (const FogTechnique technique : {FogTechnique::moments, FogTechnique::march}) {
        frame.fog.technique = technique;
        renderer.draw(frame);
        const double error = score(renderer.read_picture(), truth).error;
        const double foggy_ms = frame_ms(frame.fog);
        results.push_back({frame.fog, error, foggy_ms, foggy_ms - clear_ms});
    }
    return results;
}

}  // namespace gnomon
