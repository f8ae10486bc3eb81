#pragma once

#include <optional>

#include "render/shadows/glass_maps.h"
#include "render/shadows/light_depth.h"
#include "render/shadows/moment_filter.h"

namespace gnomon {

/// Whole shadow maps, for cascades and fog. View i lies in layer i of a texture array, and is drawn again only if it or
/// its casters have changed.
class DenseMaps {
public:
    struct Request {
        ShadowFormat format;
        std::vector<ShadowView> views;  // None frees the maps.
        bool cache = true;
        bool glass = false;  // Makes glass maps too.
    };

    void update(PassContext& context, GpuScene& scene, const Request& request);

    /// As the sun's cascades. The depth that they were made from is bound too, for the inspector.
    void bind(gl::Samplers& samplers) const;

    const gl::Texture& depth() const { return (inputs_.dynamic_casters ? all_depth_ : static_depth_).texture(); }
    size_t bytes() const;

private:
    /// What every view depends on.
    struct Inputs {
        ShadowFormat format;
        int layers = 0;
        int static_version = 0;
        bool dynamic_casters = false;
        bool glass = false;
        int shader_generation = 0;
        bool operator==(const Inputs&) const = default;
    };

    void reshape();
    void draw(const ViewJob& job, bool with_statics);

    Inputs inputs_;
    std::vector<ShadowView> views_;  // Those that the layers hold.
    int dynamic_version_ = 0;

    LightDepth static_depth_;
    LightDepth all_depth_;  // A copy with the dynamic casters added, where there are any.
    MomentFilter filter_;
    gl::Texture texels_;
    GlassMaps glass_;
};

}  // namespace gnomon
