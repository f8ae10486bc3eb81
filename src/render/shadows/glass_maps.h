#pragma once

#include "render/shadows/view_job.h"

namespace gnomon {

/// The colour that glass gives a light. They lie beside a texture array of shadow maps, tile for tile, at half its
/// resolution, and work with any technique. shaders/glass/texels.glsl says what they hold.
class GlassMaps {
public:
    struct Work {
        const gl::Texture& depth;  // Of the other casters.
        const TileSet& tiles;
        std::vector<glsl::FilterTile> outputs;  // In the shadow maps' texels. All have one box centre.
        float near_depth = -1;                  // As in glsl::ViewUniforms.
        float depth_scale = 1;
        float depth_per_texel = 0;
    };

    /// For shadow maps of this shape. With no layers, it frees them.
    void reshape(int resolution, int layers);
    void draw(const ViewJob& job, const Work& work);
    void bind(int image_unit) const;

    bool exist() const { return texels_.id() != 0; }
    size_t bytes() const { return texels_.bytes() + all_.texture.bytes() + first_.texture.bytes(); }
    static size_t layer_bytes(int resolution);
    static size_t scratch_bytes(int view_resolution);

private:
    struct Target {
        gl::Texture texture;
        gl::Handle framebuffer;
    };

    struct Variant {
        bool pages = false;
        int samples = 1;
        bool first_glass = false;
        bool instanced = false;
        bool radial_depth = false;
        bool base_color_texture = false;
        bool transmission_texture = false;

        gl::ProgramKey key() const;
        auto operator<=>(const Variant&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
    };

    void draw_casters(const ViewJob& job, const TileSet& tiles, const std::array<ClusterList, 2>& casters,
                      Target& target);
    void store(const ViewJob& job, const Work& work, const std::vector<glsl::FilterTile>& outputs, bool has_glass);

    gl::ProgramVariants<Variant> programs_;
    gl::Buffer view_block_{"glass view"};
    gl::Buffer tiles_{"glass tiles"};
    Target all_;
    Target first_;
    gl::Texture texels_;
};

}  // namespace gnomon
