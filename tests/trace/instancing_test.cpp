// Copies of a mesh that share one BVH, against the same copies as plain triangles.
#include "trace/instancing.h"

#include <gtest/gtest.h>

#include "scene/model/model.h"
#include "trace/ray_scene.h"
#include "trace/sampling.h"
#include "trace/surface_point.h"

namespace gnomon {
namespace {

/// A wavy sheet of 2,048 triangles, 1 m wide and far from its own origin.
SharedMesh wavy_sheet() {
    constexpr uint32_t side = 33;
    const dvec3 centre(500, 0, 0);
    Primitive sheet;
    for (uint32_t vertex = 0; vertex < side * side; ++vertex) {
        const uvec2 cell(vertex % side, vertex / side);
        const dvec2 place = dvec2(cell) / (side - 1.0) - 0.5;
        sheet.positions.push_back(centre + dvec3(place.x, 0.1 * std::sin(5 * place.x + place.y), place.y));
        sheet.mesh.normals.emplace_back(0, 1, 0);
        if (cell.x == 0 || cell.y == 0) continue;
        sheet.mesh.triangles.emplace_back(vertex, vertex - side, vertex - 1);
        sheet.mesh.triangles.emplace_back(vertex - 1, vertex - side, vertex - side - 1);
    }
    return {std::make_shared<const Primitive>(std::move(sheet)), centre};
}

/// In a row from the origin on, each turned another way. Every other one is mirrored, and every third single-sided.
Scene row_of_sheets(int count, const dvec3& scale = {1, 1.5, 0.8}) {
    Scene scene{.materials = {{.double_sided = false}, {}}, .meshes = {wavy_sheet()}};
    for (int index = 0; index < count; ++index) {
        dmat4 place = glm::translate(dmat4(1), dvec3(2 * index, 0, 0));
        place = glm::rotate(place, 1.0 * index, dvec3(sphere_direction(index, count)));
        place = glm::translate(glm::scale(place, index % 2 == 0 ? scale : -scale), -scene.meshes[0].centre);
        MeshInstance instance{.material = index % 3 == 0 ? 0 : 1, .pose = {place}};
        instance.bounds = bounds_of(placed_static_mesh(scene, instance));
        scene.static_instances.push_back(instance);
    }
    return scene;
}

size_t instanced_copies(const Scene& scene) {
    const std::vector<Mesh> placed = placed_static_meshes(scene);
    size_t copies = 0;
    for (const InstancedShape& shape : find_instanced_shapes(scene, mesh_pointers(placed)))
        copies += shape.copies.size();
    return copies;
}

TEST(Instancing, IsForManyCopiesThatKeepTheirPrecision) {
    EXPECT_EQ(instanced_copies(row_of_sheets(20)), 0U);
    EXPECT_EQ(instanced_copies(row_of_sheets(150, {1, 0.01, 1})), 0U);
    Scene scene = row_of_sheets(150);
    EXPECT_EQ(instanced_copies(scene), 149U);  // The first lies on the origin.
    scene.static_instances.push_back(scene.static_instances.back());
    EXPECT_EQ(instanced_copies(scene), 149U);
}

TEST(Instancing, FindsTheSameHitsAndLetsRaysLeave) {
    constexpr int count = 150;
    const Scene scene = row_of_sheets(count);
    const std::vector<Mesh> placed = placed_static_meshes(scene);
    const RayScene instanced(mesh_pointers(placed), scene);
    std::vector<Ray> rays;
    std::vector<Hit> expected;
    for (uint32_t index = 0; index < 40 * count; ++index) {
        const Hit hit{static_cast<int>(index % count), mix_bits(index) % 2048, 0.1F + 0.3F * r2_point(index, 0), 1,
                      mix_bits(index + 1) % 2 == 0};
        const SurfacePoint point = surface_point(placed[hit.mesh], hit.triangle, hit.barycentric, hit.back);
        const vec3 away =
            0.01F * basis_around(point.face_normal) * glm::normalize(vec3(r2_point(index, 1) - 0.5F, 0.2F));
        ASSERT_EQ(instanced.transmittance({point.position, away, 1}), 1);
        rays.push_back({point.position + 0.01F * point.face_normal, -0.01F * point.face_normal, 2});
        expected.push_back(hit);
    }
    std::vector<Hit> hits(rays.size());
    instanced.closest_hits(rays, RayKind::solid, hits);
    for (size_t index = 0; index < rays.size(); ++index) {
        const Hit& wanted = expected[index];
        for (const Hit& hit : {hits[index], instanced.closest_hit(rays[index], RayKind::light)}) {
            ASSERT_EQ(std::tie(hit.mesh, hit.triangle, hit.back), std::tie(wanted.mesh, wanted.triangle, wanted.back));
            ASSERT_LT(glm::distance(hit.barycentric, wanted.barycentric), 0.02F);
        }
        const bool is_culled = wanted.back && wanted.mesh % 3 == 0;
        ASSERT_EQ(static_cast<bool>(instanced.closest_hit(rays[index], RayKind::camera)), !is_culled);
        ASSERT_EQ(instanced.transmittance(rays[index]), 0);
    }
}

}  // namespace
}  // namespace gnomon
