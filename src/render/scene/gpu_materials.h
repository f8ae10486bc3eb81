#pragma once

#include <map>

#include "gl/objects.h"
#include "scene/scene.h"

namespace gnomon {

class GpuMaterials {
public:
    void upload(const Scene& scene);

    const Material& operator[](int index) const { return materials_[index]; }

    /// A cut-out whose texture repeats, such as a fence or a net. From afar it is an even veil, which the camera
    /// blends: a pattern of samples would show there.
    bool is_screen(int index) const { return screens_[index]; }

    /// Binds the material's uniform block and its textures. An image is uploaded when it is first bound.
    void bind(int index, int anisotropy);

    /// The same, with only the base colour texture.
    void bind_for_alpha_test(int index, bool mipmaps = false);

    size_t bytes() const;

private:
    void bind_block(int index) const;
    void bind_texture(const Material& material, const TextureUse& use, int unit, int anisotropy, bool mipmaps);

    std::vector<Material> materials_;
    std::vector<bool> screens_;
    gl::Buffer blocks_{"materials"};
    std::map<std::tuple<const Image<Rgba8>*, GLenum, float>, gl::Texture> textures_;  // With the mipmaps' cutoff.
};

}  // namespace gnomon
