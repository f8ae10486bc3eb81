#pragma once

#include "render/frame.h"
#include "render/pass_context.h"

namespace gnomon {

/// A frame's sun, sky, lightmap and probes on the GPU.
class GpuLighting {
public:
    /// Uploads what differs from the last frame.
    void update(const Frame& frame);
    void bind(const Frame& frame) const;

    bool has_directions() const { return direction_.id() != 0; }
    bool has_mask_tint() const { return mask_tint_.id() != 0; }
    bool has_lamp_tints() const { return lamp_masks_.shape().size.z > lightmap_.shape().size.z; }

    size_t bytes() const {
        return sky_image_.bytes() + lightmap_.bytes() + fine_mask_.bytes() + direction_.bytes() + lamp_masks_.bytes() +
               mask_tint_.bytes() + probes_.bytes() + sky_dome_.bytes() + reflections_.bytes();
    }

private:
    void upload_baked(const BakedLighting& baked);

    gl::Buffer block_{"lighting"};
    gl::Texture sky_image_;
    gl::Texture sky_dome_;
    gl::Texture lightmap_;
    gl::Texture fine_mask_;  // These five are empty unless the bake has them.
    gl::Texture mask_tint_;
    gl::Texture direction_;
    gl::Texture lamp_masks_;
    gl::Texture reflections_;
    gl::Texture probes_;
    gl::Texture traced_;
    std::shared_ptr<const Image<vec4>> traced_source_;
    AmbientCube sky_image_light_{};
    Sky sky_source_;
    std::shared_ptr<const SkyDome> dome_source_;
    std::shared_ptr<const BakedLighting> baked_;
};

}  // namespace gnomon
