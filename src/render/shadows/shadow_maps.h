#pragma once

#include "render/shadows/light_depth.h"
#include "render/shadows/moment_filter.h"

namespace gnomon {

struct ShadowRequest {
    ShadowSettings settings;
    CascadeLayout layout;  // No cascades: no maps, but the block still holds the light's rotation.
    Viewpoint viewpoint;
    bool static_casters = true;
    bool dynamic_casters = true;
    bool culls_hidden = false;  // Skips the casters that stand in others' shadow.
};

/// A set of cascades. Each remembers what it was made from and which of its tiles are up to date, and redoes only
/// the tiles that are wanted and are not.
class ShadowMaps {
public:
    /// `wanted` has a set for each cascade, or is empty for every tile.
    void update(Toolkit& tools, GpuScene& scene, const ShadowRequest& request, std::span<const TileSet> wanted = {});

    /// For look-ups, and for reading the depth that the maps came from.
    void bind(gl::Samplers& samplers) const;
    void bind_as_overview(gl::Samplers& samplers) const;

    const ShadowRequest& request() const { return request_; }
    size_t bytes() const;

private:
    /// What every tile of every cascade depends on.
    struct Source {
        ShadowFormat format;
        dmat3 light_from_scene{1};
        double packed_moment_bias = 0;
        int static_version = 0;  // 0: these are no casters.
        bool dynamic_casters = false;
        int shader_generation = 0;
        bool operator==(const Source&) const = default;
    };

    struct Layer {
        Cascade cascade;
        TileSet static_depth;   // Where the static casters' depth is complete.
        TileSet finished;       // Where look-ups read the right thing.
        TileSet under_dynamic;  // What the dynamic casters covered in their last pose.
        int dynamic_version = 0;
    };

    void prepare_storage(const Source& source, size_t layers, bool keep);
    void update_layer(const CascadeJob& job, TileSet wanted);
    void draw_depth(const CascadeJob& job, const TileSet& tiles);
    void filter(const CascadeJob& job, const TileSet& tiles);
    const LightDepth& depth() const { return source_.dynamic_casters ? all_depth_ : static_depth_; }

    ShadowRequest request_;
    Source source_;
    std::vector<std::optional<Layer>> layers_;
    bool mipmaps_are_stale_ = false;

    gl::Buffer block_{"shadow"};
    LightDepth static_depth_;
    LightDepth all_depth_;  // A copy with the dynamic casters added, where there are any.
    TranslucentCasters translucent_;
    MomentFilter filter_;
    gl::Texture texels_;
};

}  // namespace gnomon
