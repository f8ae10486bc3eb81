#pragma once

#include "bake/light/guide.h"

namespace gnomon::bake {

template <typename Value>
using PerLane = std::array<Value, Texels::group_size>;

struct GatherRay {
    Ray ray;
    float weight = 1;  // The density of cosine-weighted rays in its direction, over the density that it was drawn from.
};

/// Generates the rays of a group of texels, one packet for each sample. All rays of a packet lie in the same small
/// stratum of directions, which keeps them coherent, and each texel has its own offset within the stratum.
class GroupSampler {
public:
    /// With a guide, every other sample follows that. Texels that are less valid than `deepest` get no lane.
    /// At `half_density`, the texels of each square of 2 x 2 share one.
    GroupSampler(const TexelGrid& grid, size_t group, const Guide* guide, int planned_samples, Validity deepest,
                 bool half_density);

    size_t count() const { return count_; }
    std::span<const size_t> texels(size_t lane) const {
        return std::span(lanes_[lane].texels).first(lanes_[lane].count);
    }

    /// Chooses the points that `samples` samples from `first` on will start from.
    void choose_points(int first, int samples);

    const SurfacePoint& point(size_t lane, int sample) const { return start(lane, sample).point; }
    GatherRay ray(size_t lane, int sample) const;

private:
    static constexpr int samples_per_point = 8;  // After this many, the rays start from another point of the texel.

    struct Lane {
        std::array<size_t, 4> texels;
        size_t count;
        uvec2 bits;
    };
    struct Start {
        SurfacePoint point;
        mat3 basis;
    };

    const Start& start(size_t lane, int sample) const {
        return starts_[(sample / samples_per_point - first_point_) * count_ + lane];
    }

    const TexelGrid& grid_;
    const Guide* guide_;
    PerLane<Lane> lanes_{};
    size_t count_ = 0;
    int first_point_ = 0;
    std::vector<Start> starts_;
};

}  // namespace gnomon::bake
