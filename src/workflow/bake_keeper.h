#pragma once

#include "workflow/bake_input.h"

namespace gnomon {

/// Lights a run of pictures, and bakes only when one needs another bake than the last.
class BakeKeeper {
public:
    explicit BakeKeeper(std::optional<Path> cache_folder) : cache_folder_(std::move(cache_folder)) {}

    std::shared_ptr<const BakedLighting> lighting_for(const BakeInput& input, const Progress& progress);

    /// For bakes that no later run is likely to ask for.
    void stop_caching() { cache_folder_.reset(); }

    /// Those that were traced, and not found in the cache.
    int bakes() const { return bakes_; }

    Warnings take_warnings();

private:
    std::optional<Path> cache_folder_;
    BakeInput input_;  // The last.
    Hash key_;
    std::shared_ptr<const Bake> bake_;
    std::shared_ptr<const BakedLighting> lighting_;
    int bakes_ = 0;
    Warnings warnings_;
};

/// For the next picture of a sequence, whose last bake was for the time `earlier`: that time, if the picture is to keep
/// that bake although live lights have moved since. None if the bake for its own time is the same one, or is needed
/// because a light with `bake = "all"` has moved, or a baked lamp's colour or intensity has changed.
std::optional<double> kept_bake_time(const OpenScene& open, double earlier);

}  // namespace gnomon
