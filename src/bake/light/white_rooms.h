// Where three bounces are too few. Stopping after n loses a^n of the bounced light in a closed room of albedo a.
#pragma once

#include "bake/light/stored_rays.h"

namespace gnomon::bake {

/// What `bake.bounces = "auto"` gives every surface.
inline constexpr int usual_bounces = 3;

struct WhiteRooms {
    struct Group {
        uint32_t index = 0;
        float share = 0;  // Of the further bounces' light that it gets. It rises evenly, so no step shows.
    };

    std::vector<Group> groups;
    int further_bounces = 0;
};

/// It follows from the surfaces alone, so the light does not jump when a lamp or the sun moves.
WhiteRooms find_white_rooms(const Texels& texels, const StoredRays& rays, int rays_per_texel,
                            std::span<const vec3> albedos);

}  // namespace gnomon::bake
