#include "workflow/bake_keeper.h"

#include <utility>

namespace gnomon {

std::shared_ptr<const BakedLighting> BakeKeeper::lighting_for(const BakeInput& input, const Progress& progress) {
    const Hash key = bake_key(input);
    if (input.scene != input_.scene || key != key_) {
        input_ = {};  // Nothing stale is left if this bake fails.
        lighting_ = nullptr;
        const BakeResult result = bake_lighting(input, {progress, cache_folder_, std::exchange(bake_, nullptr)});
        bake_ = result.bake;
        key_ = key;
        bakes_ += result.cached ? 0 : 1;
        warnings_.insert(warnings_.end(), result.warnings.begin(), result.warnings.end());
    }
    if (!lighting_ || !composes_alike(input, input_)) lighting_ = compose(*bake_, input);
    input_ = input;
    return lighting_;
}

Warnings BakeKeeper::take_warnings() {
    return std::exchange(warnings_, {});
}

std::optional<double> kept_bake_time(const OpenScene& open, double earlier) {
    const BakeInput now = bake_input_of(open);
    const BakeInput then = bake_input_of(open, earlier);
    for (size_t index = 0; index < now.lights.size(); ++index) {
        const Light& light = now.lights[index];
        const Light& baked = then.lights[index];
        if (light.bake == LightBake::all && light != baked) return {};
        if (light.bake == LightBake::indirect && light.color * light.intensity != baked.color * baked.intensity)
            return {};
    }
    return bake_key(now) == bake_key(then) ? std::nullopt : std::optional(earlier);
}

}  // namespace gnomon
