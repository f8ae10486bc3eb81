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

void run_network(Plane<vec3>& plane, size_t width, const ProgressScope& scope) {
    oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
    device.set("setAffinity", false);
    device.commit();
    oidn::FilterRef filter = device.newFilter("RTLightmap");
    for (const char* image : {"color", "output"}) {
        filter.setImage(image, plane.data(), oidn::Format::Float3, width, plane.size() / width);
    }
    constexpr int max_memory_mb = 512;  // It works in tiles to stay within this.
    filter.set("maxMemoryMB", max_memory_mb);
    ProgressScope watched = scope;
    const auto should_continue = [](void* user, double /*done*/) {
        return !static_cast<ProgressScope*>(user)->progress.stop.stop_requested();
    };
    filter.setProgressMonitorFunction(should_continue, &watched);
    filter.commit();
    filter.execute();
    scope.progress.report(scope.name, scope.to);
    const char* message = nullptr;
    if (device.getError(message) != oidn::Error::None) fail("bake.denoiser: Open Image Denoise failed: {}", message);
}

#else

void run_network(Plane<vec3>& /*plane*/, size_t /*width*/, const ProgressScope& /*scope*/) {
    require_oidn();
}

#endif

/// The network knows nothing of charts or walls. So its result is clamped to the range of the noisy texels nearby, on
/// the same chart and the same side of any wall. Black surroundings then stay black.
vec3 clamp_to_neighbours(const TexelGrid& grid, const Plane<vec3>& noisy, const Texel& texel, const vec3& denoised) {
    Bounds range;
    range.add(noisy[texel.cell]);
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            const int32_t index = grid.neighbour(texel, {x, y});
            if (index < 0 || grid.texels[index].validity != texel.validity) continue;
            const Texel& other = grid.texels[index];
            const bool walled_off = (texel.crossed_by_wall || other.crossed_by_wall) &&
                                    grid.geometry().wall_between(texel.position, other.position, texel.face_normal);
            if (!walled_off) range.add(noisy[other.cell]);
        }
    }
    const vec3 slack = range.size();  // Nine samples seldom span the whole range of their noise.
    return glm::clamp(denoised, glm::max(range.min - slack, 0.0F), range.max + slack);
}

}  // namespace

void require_oidn() {
    if (!has_oidn()) {
        fail("bake.denoiser: this build has no Open Image Denoise; use \"guided\", or install it and build again");
    }
}

void run_oidn(Plane<vec3>& image, size_t width, const ProgressScope& scope) {
    constexpr size_t max_rows = 65536;  // The library's limit. Stacked pages can exceed it, and then go in bands.
    constexpr size_t overlap = 128;     // More than the network sees to each side, so that no border shows.
    const size_t rows = image.size() / width;
    if (rows <= max_rows) return run_network(image, width, scope);
    const Plane<vec3> noisy = image;
    for (size_t first = 0; first < rows; first += max_rows - 2 * overlap) {
        const size_t end = std::min(first + max_rows - 2 * overlap, rows);
        const size_t top = first - std::min(first, overlap);
        Plane<vec3> band(noisy.data() + top * width, noisy.data() + std::min(end + overlap, rows) * width);
        run_network(band, width, scope.part(1.0 * first / rows, 1.0 * end / rows));
        std::copy_n(&band[(first - top) * width], (end - first) * width, &image[first * width]);
    }
}

Plane<vec3> denoise_with_oidn(const TexelGrid& grid, const Plane<vec3>& noisy, const ProgressScope& scope) {
    Plane<vec3> plane = noisy;
    if (std::ranges::all_of(plane, [](const vec3& light) { return light == vec3(0); })) return plane;
    // Cells outside all charts repeat the last cell inside one, since the network would take black for shadow.
    std::vector<bool> owned(plane.size());
    for (const FlatChart& chart : grid.atlas.charts) {
        for (const TexelSpan& run : chart.footprint) {
            for (int x = run.first; x <= run.last; ++x) owned[grid.atlas.cell(chart, {x, run.y})] = true;
        }
    }
    for (size_t cell = 1; cell < plane.size(); ++cell) {
        if (!owned[cell]) plane[cell] = plane[cell - 1];
    }
    run_oidn(plane, grid.atlas.pages.size.x, scope);
    parallel_for(grid.texels.size(), [&](size_t index) {
        const Texel& texel = grid.texels[index];
        plane[texel.cell] = clamp_to_neighbours(grid, noisy, texel, plane[texel.cell]);
    });
    return plane;
}

}  // namespace bake
}  // namespace gnomon
