#pragma once

#include <optional>

#include "render/shadows/glass_maps.h"
#include "render/shadows/light_depth.h"
#include "render/shadows/moment_filter.h"

namespace gnomon {

/// Shadow maps for a list of views, which may belong to any lights. View i lies in layer i of a texture array. Each
/// layer remembers its view and which tiles are valid, so only tiles that are needed and out of date are drawn.
class ShadowMaps {
public:
    struct Request {
        ShadowFormat format;
        std::vector<ShadowView> views;  // None frees the maps.
        std::vector<TileSet> needed;    // One set for each view, or none for every tile.
        bool cache = true;
        bool occlusion_culling = false;
        bool glass = false;  // Makes glass maps too.
    };

    void update(PassContext& context, GpuScene& scene, const Request& request);

    /// As the sun's cascades. The depth that they were made from is bound too, for the inspector.
    void bind(gl::Samplers& samplers) const;

    /// What techniques look up: the filtered texels, or the depth itself.
    const gl::Texture& texels() const { return inputs_.format.holds_raw_depth() ? depth() : texels_; }
    const gl::Texture& depth() const { return (inputs_.dynamic_casters ? all_depth_ : static_depth_).texture(); }
    size_t bytes() const;

private:
    /// What every tile of every view depends on.
    struct Inputs {
        ShadowFormat format;
        int static_version = 0;
        bool dynamic_casters = false;
        bool glass = false;
        int shader_generation = 0;
        bool operator==(const Inputs&) const = default;
    };

    struct Layer {
        ShadowView view;
        TileSet static_depth;   // Where the static casters' depth is complete.
        TileSet valid;          // Where look-ups read the right thing.
        TileSet under_dynamic;  // What the dynamic casters covered in their last pose.
        int dynamic_version = 0;
    };

    void prepare_storage(const Inputs& inputs, size_t layers, bool keep);
    void update_layer(const ViewJob& job, TileSet needed);
    void draw_depth(const ViewJob& job, TileSet& drawn, const TileSet& tiles);

    Inputs inputs_;
    std::vector<std::optional<Layer>> layers_;
    bool mipmaps_are_stale_ = false;

    LightDepth static_depth_;
    LightDepth all_depth_;  // A copy with the dynamic casters added, where there are any.
    MomentFilter filter_;
    gl::Texture texels_;
    GlassMaps glass_;
};

}  // namespace gnomon
