#pragma once

#include <memory>
#include <optional>

#include "gl/objects.h"
#include "gl/pass_timer.h"
#include "render/debug/inspection.h"
#include "render/frame.h"
#include "render/uniforms.h"

namespace gnomon {

enum class MapPicture { depth, moments };

/// Draws frames off screen, in the current OpenGL context. The window and the headless commands both use it.
class Renderer {
public:
    /// Shaders come from the executable, or from a folder laid out like shaders/.
    explicit Renderer(std::optional<Path> shader_folder = {});
    ~Renderer();

    /// Draws into one of several pictures. Each has its own shadow maps, so a split screen keeps both cached.
    /// Throws gl::OutOfMemory, after which a frame with lower settings can be drawn, or gl::ContextLost. If the
    /// technique does not compile, the Error names its file and line.
    void draw(const Frame& frame, int slot = 0);

    /// A GL_TEXTURE_2D of what `draw` made, ready to show: its first row is the picture's bottom.
    unsigned picture_texture(int slot = 0) const;

    const gl::Texture& depth_texture(int slot = 0) const;

    /// The pixels of `picture_texture`: sRGB-encoded for a tone-mapped or diagnostic view, linear for the rest.
    Image<vec4> read_picture(int slot = 0) const;

    /// Of a point in scene space, for the shown light of a slot's last frame. None where no shadow map holds it.
    std::optional<Inspection> inspect(const vec3& position, const vec3& normal, int slot = 0);

    /// From fine to coarse: a slot's cascades, or the levels that have the most pages. There are at most four.
    std::vector<MapOutline> map_outlines(int slot = 0) const;

    /// Which shadow map served which point in a slot's last frame.
    glsl::LevelRule level_rule(int slot = 0) const;

    /// A GL_TEXTURE_2D that shows one of slot 0's `map_outlines`. The next call with the same arguments reuses it.
    unsigned map_picture(int index, MapPicture kind);

    /// Frees a slot's picture and shadow maps.
    void release(int slot);

    /// Recompiles every shader in use. On an error, which names the file and line, the last good ones stay.
    void reload_shaders();

    gl::PassTimer& timer();

    size_t shadow_bytes(int slot = 0) const;  // Video memory of the shadow maps and their scratch space.
    size_t total_bytes() const;

    /// Settings that the device could not meet. Each is reported once.
    Warnings take_warnings();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace gnomon
