#pragma once

#include "render/shadows/glass_maps.h"
#include "render/shadows/moment_filter.h"

namespace gnomon {

/// Whole shadow maps, for cascades and fog. View i lies in layer i of a texture array, and is drawn again only if it or
/// its casters have changed.
class DenseMaps {
public:
    /// With no views, it frees the maps.
    void update(PassContext& context, GpuScene& scene, const ShadowSettings& settings,
                const std::vector<ShadowView>& views, bool with_glass);

    /// As the sun's cascades. The depth that they were made from is bound too, for the inspector.
    void bind() const;

    const gl::Texture& depth() const { return all_depth_.id() != 0 ? all_depth_ : static_depth_; }
    size_t bytes() const;

private:
    void draw(PassContext& context, GpuScene& scene, int layer, bool with_statics);

    ShadowFormat format_;
    std::vector<ShadowView> views_;  // Those that the layers hold.
    std::pair<int, int> versions_;   // Of the static meshes and of the shaders.
    int dynamic_version_ = 0;

    gl::Texture static_depth_;
    gl::Texture all_depth_;  // A copy with the dynamic casters added, where there are any.
    MomentFilter filter_;
    gl::Texture texels_;
    GlassMaps glass_;
};

}  // namespace gnomon
