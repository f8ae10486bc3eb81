#pragma once

#include <map>

#include "gl/objects.h"
#include "scene/material.h"

namespace gnomon {

class GpuMaterials {
public:
    void upload(const std::vector<Material>& materials);

    const Material& operator[](int index) const { return materials_[index]; }

    /// Binds the material's block and its textures. An image goes to the GPU when it is first bound.
    void bind(int index, gl::Samplers& samplers, int anisotropy);

    /// The same, with only the texture that holds the cut-out.
    void bind_cut_out(int index, gl::Samplers& samplers);

    size_t bytes() const;

private:
    void bind_block(int index) const;
    void bind_texture(const TextureUse& use, int unit, gl::Samplers& samplers, int anisotropy);

    std::vector<Material> materials_;
    gl::Buffer blocks_{"materials"};
    std::map<std::pair<const Image<Rgba8>*, GLenum>, gl::Texture> textures_;
};

}  // namespace gnomon
