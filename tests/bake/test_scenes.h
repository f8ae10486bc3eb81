// Scenes built in memory, and their bakes read back the way the forward pass reads them.
#pragma once

#include "bake/bake.h"
#include "bake/texels/seams.h"
#include "trace/ray_scene.h"

namespace gnomon::test {

inline const vec3 down(0, -1, 0);

/// Faces along cross(along, across); both are half its sides.
Mesh quad(const vec3& centre, const vec3& along, const vec3& across);
Mesh floor_tile(const vec3& centre, float half_side);
Mesh box(const vec3& min, const vec3& max);
Mesh ball(const vec3& centre, float radius);
Mesh with_material(Mesh mesh, int material);

Light point_lamp(const dvec3& position, LightBake bake);
Light sun_light(const dvec3& direction, double size = 0.53);

/// As a model of its own, where it stands.
void add_static_mesh(Scene& scene, Mesh mesh);
/// Each mesh is a model of its own. A white sky, no lights, 8 texels per metre and 16 samples.
BakeInput make_input(std::vector<Mesh> meshes, std::vector<Material> materials = {{}});
/// Changes a copy of the input's scene.
void edit_scene(BakeInput& input, const std::function<void(Scene&)>& edit);

/// A ball and a box on a floor, in the sun.
BakeInput small_yard(float scale = 1);
/// Over its budget, with a lamp and a dynamic model, so that every stage has work.
BakeInput busy_input();

void expect_same(const BakedLighting& first, const BakedLighting& second);

// The first stages alone.
bake::Atlas unwrap(const BakeInput& input);
bake::TexelGeometry texel_geometry_of(const BakeInput& input);

class Baked {
public:
    explicit Baked(const BakeInput& input, const BakeOptions& options = {});

    /// The lightmap and the mask on the first surface along a ray. The mask is the fine one, if there is one.
    vec4 seen(const vec3& from, const vec3& direction) const;
    /// On a floor at height 0.
    vec4 on_floor(float x, float z) const { return seen({x, 1e-3F, z}, {0, -1, 0}); }
    /// The mask of lamp `id` on the floor at height 0, filtered bilinearly. Negative where the lamp has no channel.
    float lamp_mask_on_floor(int id, float x, float z) const;
    /// Of the nearest texel: see `direction_name`.
    vec3 lean_on_floor(float x, float z) const;
    /// In texels per metre, of the floor at height 0.
    float density_on_floor(float x, float z) const;

    BakeResult result;
    BakedLighting lighting;

private:
    const FacePlacement& face_at(const Hit& hit) const;
    /// In a layer's texels, with the pages stacked.
    vec2 place_on_floor(const BakedLayer& layer, float x, float z) const;

    std::shared_ptr<const Scene> scene_;
    std::vector<Mesh> placed_;
    std::unique_ptr<RayScene> rays_;
};

}  // namespace gnomon::test
