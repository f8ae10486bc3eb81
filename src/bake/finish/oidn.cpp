#include "bake/finish/oidn.h"

#include "bake/bake.h"

#ifdef GNOMON_HAS_OIDN
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace gnomon {

bool has_oidn() {
#ifdef GNOMON_HAS_OIDN
    return true;
#else
    return false;
#endif
}

namespace bake {
namespace {

#ifdef GNOMON_HAS_OIDN

void run_network(Plane<vec3>& plane, const Pages& pages, const Stage& stage) {
    oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
    device.set("setAffinity", false);
    device.commit();
    oidn::FilterRef filter = device.newFilter("RTLightmap");
    for (const char* image : {"color", "output"}) {
        filter.setImage(image, plane.data(), oidn::Format::Float3, pages.size.x, pages.rows);
    }
    filter.set("maxMemoryMB", 512);
    Stage watched = stage;
    const auto carry_on = [](void* user, double /*done*/) {
        return !static_cast<Stage*>(user)->progress.stop.stop_requested();
    };
    filter.setProgressMonitorFunction(carry_on, &watched);
    filter.commit();
    filter.execute();
    stage.progress.report(stage.name, stage.to);
    const char* message = nullptr;
    if (device.getError(message) != oidn::Error::None) fail("bake.denoiser: Open Image Denoise failed: {}", message);
}

#else

void run_network(Plane<vec3>& /*plane*/, const Pages& /*pages*/, const Stage& /*stage*/) {
    require_oidn();
}

#endif

/// The network knows neither charts nor walls. So a texel is kept within the range of its own chart's noisy texels
/// round it, and one whose surroundings on its side of a wall are black stays black.
vec3 restrain(const Surfaces& surfaces, const Plane<vec3>& noisy, const Texel& texel, const vec3& denoised) {
    Bounds range;
    range.add(noisy[texel.cell]);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            const int32_t index = surfaces.neighbour(texel, {x, y});
            if (index < 0 || surfaces.texels[index].exposure != texel.exposure) continue;
            const Texel& other = surfaces.texels[index];
            const bool walled_off = (texel.divided || other.divided) &&
                                    surfaces.geometry().wall_between(texel.position, other.position, texel.face_normal);
            if (!walled_off) range.add(noisy[other.cell]);
        }
    }
    const vec3 slack = range.size();  // Nine samples seldom span all that their noise could.
    return glm::clamp(denoised, glm::max(range.min - slack, 0.0F), range.max + slack);
}

}  // namespace

void require_oidn() {
    if (!has_oidn()) {
        fail("bake.denoiser: this build has no Open Image Denoise; use \"guided\", or install it and build again");
    }
}

Plane<vec3> denoise_with_oidn(const Surfaces& surfaces, const Plane<vec3>& noisy, const Stage& stage) {
    Plane<vec3> plane = noisy;
    if (std::ranges::all_of(plane, [](const vec3& light) { return light == vec3(0); })) return plane;
    // Unowned cells repeat the last owned one, since the network would take black holes for shadows.
    std::vector<bool> owned(plane.size());
    for (const FlatChart& chart : surfaces.atlas.charts) {
        for (const Run& run : chart.footprint) {
            for (int x = run.first; x <= run.last; ++x) owned[surfaces.atlas.cell(chart, {x, run.y})] = true;
        }
    }
    for (size_t cell = 1; cell < plane.size(); ++cell) {
        if (!owned[cell]) plane[cell] = plane[cell - 1];
    }
    run_network(plane, surfaces.atlas.pages, stage);
    parallel_for(surfaces.texels.size(), [&](size_t index) {
        const Texel& texel = surfaces.texels[index];
        plane[texel.cell] = restrain(surfaces, noisy, texel, plane[texel.cell]);
    });
    return plane;
}

}  // namespace bake
}  // namespace gnomon
