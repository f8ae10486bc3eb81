#include "bake/memory.h"

#include "core/error.h"
#include "core/memory.h"

namespace gnomon::bake {
namespace {

constexpr double bytes_per_texel = 330;  // At the peak, with gutters.
constexpr double bytes_per_triangle = 400;

/// Zero where it is not known.
double free_bytes() {
    return static_cast<double>(available_memory().value_or(0));
}

}  // namespace

void require_memory(double texels, double triangles) {
    const double needed = texels * bytes_per_texel + triangles * bytes_per_triangle;
    const double available = free_bytes();
    if (available > 0 && needed > available) {
        fail(
            "bake.max_texels: {:.0f} texels need about {:.1f} GB and {:.1f} are free; lower it or "
            "bake.texels_per_metre",
            texels, needed / 1e9, available / 1e9);
    }
}

void require_mask_memory(double texels, double cells) {
    constexpr double bytes_per_mask_texel = 100;  // A Texel, its triangles and two results.
    constexpr double bytes_per_cell = 13;         // An index, the value, its change by stitching, and the stored byte.
    const double needed = texels * bytes_per_mask_texel + cells * bytes_per_cell;
    const double available = free_bytes();
    if (available > 0 && needed > available) {
        fail("bake.mask_detail: the mask needs about {:.1f} GB and {:.1f} are free; lower it", needed / 1e9,
             available / 1e9);
    }
}

}  // namespace gnomon::bake
