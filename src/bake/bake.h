#pragma once

#include <functional>
#include <map>

#include "core/progress.h"
#include "scene/baked/baked_lighting.h"
#include "scene/light/sky.h"
#include "scene/scene.h"

namespace gnomon {

struct BakeInput {
    std::shared_ptr<const Scene> scene;
    std::vector<Light> lights;  // At one time, in world space.
    Sky sky;
    BakeSettings settings;
};

/// A bake's layers and probes. compose() turns them into what the renderer reads.
struct Bake;

struct BakeResult {
    std::shared_ptr<const Bake> bake;
    size_t covered_texels = 0;
    bool cached = false;
    std::map<std::string, double> seconds;  // By stage; always has "unwrap" and "total".
    Warnings warnings;
};

struct BakeOptions {
    Progress progress;
    std::optional<Path> cache_folder;
    /// An earlier bake, finished or not. Its texel geometry is reused if still valid, and previews show its light under
    /// the new mask. It never changes the final result.
    std::shared_ptr<const Bake> previous;
    /// Called on the baking thread with each preview: an unfinished bake, better than the last.
    std::function<void(std::shared_ptr<const Bake>)> on_preview;
};

/// Whether this build has the denoiser `oidn`.
bool has_oidn();

/// $XDG_CACHE_HOME/gnomon, or the platform's equivalent.
Path default_cache_folder();

/// Hashes everything that a bake depends on: it is stale when this changes. Fast enough to call every frame.
Hash bake_key(const BakeInput& input);

/// Loads cached and imported lighting, and bakes the rest.
BakeResult bake_lighting(const BakeInput& input, const BakeOptions& options);

/// Applies the sun's colour, intensity and `indirect`, then the storage settings `hdr`, `color` and `shadowmask`.
std::shared_ptr<const BakedLighting> compose(const Bake& bake, const BakeInput& input);

/// Whether `compose` makes the same of a bake with either. Turning the sun makes no difference to it.
bool composes_alike(const BakeInput& first, const BakeInput& second);

}  // namespace gnomon
