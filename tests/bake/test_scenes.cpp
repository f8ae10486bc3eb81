#include "test_scenes.h"

#include <gtest/gtest.h>

#include "bake/texels/sample_points.h"
#include "scene/model/model.h"
#include "trace/surface_point.h"

namespace gnomon::test {
namespace {

void append(Mesh& mesh, const Mesh& part) {
    for (const uvec3& triangle : part.triangles) mesh.triangles.push_back(triangle + uvec3(mesh.positions.size()));
    mesh.positions.insert(mesh.positions.end(), part.positions.begin(), part.positions.end());
    mesh.normals.insert(mesh.normals.end(), part.normals.begin(), part.normals.end());
}

float b_spline(float distance) {
    const float x = std::abs(distance);
    return x < 1 ? 2.0F / 3 - x * x + x * x * x / 2 : (2 - x) * (2 - x) * (2 - x) / 6;
}

float catmull_rom(float distance) {
    const float x = std::abs(distance);
    return x < 1 ? 1 - 2.5F * x * x + 1.5F * x * x * x : 2 - 4 * x + 2.5F * x * x - 0.5F * x * x * x;
}

float fine_mask_at(const BakedLayer& mask, const ivec2& size, size_t page, const vec2& uv) {
    const vec2 coord = uv * vec2(size) - 0.5F;
    float sum = 0;
    for (int tap = 0; tap < 16; ++tap) {
        const ivec2 cell = ivec2(glm::floor(coord)) + ivec2(tap % 4, tap / 4) - 1;
        const ivec2 inside = glm::clamp(cell, ivec2(0), size - 1);
        sum += mask.bytes.at((page * size.y + inside.y) * size.x + inside.x) / 255.0F * catmull_rom(cell.x - coord.x) *
               catmull_rom(cell.y - coord.y);
    }
    return sum;
}

}  // namespace

Mesh quad(const vec3& centre, const vec3& along, const vec3& across) {
    return {.triangles = {{0, 1, 2}, {0, 2, 3}},
            .positions = {centre - along - across, centre + along - across, centre + along + across,
                          centre - along + across},
            .normals = std::vector(4, glm::normalize(glm::cross(along, across))),
            .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
}

Mesh floor_tile(const vec3& centre, float half_side) {
    return quad(centre, {0, 0, half_side}, {half_side, 0, 0});
}

Mesh box(const vec3& min, const vec3& max) {
    const vec3 half = (max - min) / 2.0F;
    const mat3 axes(half.x, 0, 0, 0, half.y, 0, 0, 0, half.z);
    Mesh mesh;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {1.0F, -1.0F}) {
            append(mesh, quad(min + half + side * axes[axis], side * axes[(axis + 1) % 3], axes[(axis + 2) % 3]));
        }
    }
    return mesh;
}

Mesh ball(const vec3& centre, float radius) {
    constexpr uint32_t rings = 12;
    constexpr uint32_t sectors = 24;
    Mesh mesh;
    for (uint32_t ring = 0; ring <= rings; ++ring) {
        for (uint32_t sector = 0; sector < sectors; ++sector) {
            const float width = ring % rings == 0 ? 0 : std::sin(pi * ring / rings);
            const float azimuth = 2 * pi * sector / sectors;
            mesh.normals.emplace_back(width * std::sin(azimuth), std::cos(pi * ring / rings),
                                      width * std::cos(azimuth));
            mesh.positions.push_back(centre + radius * mesh.normals.back());
            const uint32_t here = ring * sectors + sector;
            const uint32_t next = ring * sectors + (sector + 1) % sectors;
            if (ring + 1 < rings) mesh.triangles.emplace_back(here, here + sectors, next + sectors);
            if (ring > 0 && ring < rings) mesh.triangles.emplace_back(here, next + sectors, next);
        }
    }
    return mesh;
}

Mesh with_material(Mesh mesh, int material) {
    mesh.material = material;
    return mesh;
}

Light point_lamp(const dvec3& position, LightBake bake) {
    return {.type = LightType::point, .position = position, .size = 0.05, .bake = bake};
}

Light sun_light(const dvec3& direction, double size) {
    return {.direction = direction, .size = size};
}

void add_static_mesh(Scene& scene, Mesh mesh) {
    const int index = static_cast<int>(scene.meshes.size());
    scene.static_instances.push_back({"mesh" + std::to_string(index), index, mesh.material, index, mesh.casts_shadows});
    scene.models.emplace_back();
    scene.content.add(mesh.positions);
    scene.bounds.add(bounds_of(mesh));
    std::vector<dvec3> positions(mesh.positions.begin(), mesh.positions.end());
    mesh.positions.clear();
    scene.meshes.push_back({std::make_shared<Primitive>(Primitive{std::move(mesh), std::move(positions)})});
}

BakeInput make_input(std::vector<Mesh> meshes, std::vector<Material> materials) {
    auto scene = std::make_shared<Scene>();
    for (Mesh& mesh : meshes) add_static_mesh(*scene, std::move(mesh));
    scene->materials = std::move(materials);
    return {.scene = scene, .sky = {vec3(1)}, .settings = {.samples = 16}};
}

void edit_scene(BakeInput& input, const std::function<void(Scene&)>& edit) {
    auto scene = std::make_shared<Scene>(*input.scene);
    edit(*scene);
    input.scene = scene;
}

BakeInput small_yard(float scale) {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 3 * scale), ball(scale * vec3(1, 1, 0), 0.8F * scale),
                                  box(scale * vec3(-2, 0, -1), scale * vec3(-1, 1.5F, 1))});
    input.lights = {sun_light({0.5, -0.75, -0.43})};
    input.settings.texels_per_metre /= scale;
    return input;
}

BakeInput busy_input() {
    BakeInput input = make_input({floor_tile({0, 0, 0}, 50), ball({1, 1, 0}, 0.8F), box({-2, 0, -1}, {-1, 1.5F, 1})});
    input.lights = {sun_light({0.5, -0.75, -0.43}),
                    {.type = LightType::point, .position = {0, 2, 2}, .bake = LightBake::all},
                    point_lamp({0, 3, -2}, LightBake::indirect)};
    input.sky.scale = {0.5F, 1, 3};
    input.settings.max_texels = 12'000;
    edit_scene(input, [](Scene& scene) {
        scene.motion_bounds = {vec3(0), vec3(1)};
        scene.materials[0].specular = 1;
        scene.materials.push_back({.emission = vec3(2)});
        add_static_mesh(scene, with_material(box({2, 1, 2}, {2.2F, 1.2F, 2.2F}), 1));
    });
    return input;
}

void expect_same(const BakedLighting& first, const BakedLighting& second) {
    EXPECT_TRUE(first.pages == second.pages);
    EXPECT_TRUE(std::ranges::equal(first.layers, second.layers, {}, &BakedLayer::bytes, &BakedLayer::bytes));
    EXPECT_TRUE(first.probes.cubes == second.probes.cubes);
    EXPECT_TRUE(first.masked_lamps == second.masked_lamps);
    EXPECT_TRUE(first.mask_direction == second.mask_direction);
}

bake::Atlas unwrap(const BakeInput& input) {
    return bake::unwrap({input.scene, input.settings}, {Progress(), "unwrap"});
}

bake::TexelGeometry texel_geometry_of(const BakeInput& input) {
    const Progress progress;
    const bake::ProgressScope scope{progress, "texels"};
    bake::TexelGeometry geometry{{unwrap(input)}};
    geometry.grid.texels = bake::list_texels(geometry.grid.atlas, scope);
    bake::place_sample_points(geometry.grid, scope);
    geometry.seams = bake::find_seams(geometry.grid, scope);
    return geometry;
}

Baked::Baked(const BakeInput& input, const BakeOptions& options)
    : result(bake_lighting(input, options)),
      lighting(*compose(*result.bake, input)),
      scene_(input.scene),
      placed_(placed_static_meshes(*scene_)) {
    std::vector<const Mesh*> meshes = mesh_pointers(placed_);
    for (size_t index = 0; index < meshes.size(); ++index) {
        if (const auto& cut = lighting.layout->meshes.at(index).cut) meshes[index] = cut.get();
    }
    rays_ = std::make_unique<RayScene>(meshes, scene_->materials);
}

const FacePlacement& Baked::face_at(const Hit& hit) const {
    const MeshLayout& layout = lighting.layout->meshes.at(hit.mesh);
    return (hit.back ? layout.back : layout.front).at(hit.triangle);
}

vec4 Baked::seen(const vec3& from, const vec3& direction) const {
    const Hit hit = rays_->closest_hit({from, direction}, RayKind::camera);
    const FacePlacement& face = face_at(hit);
    const Image<vec4>& page = lighting.pages.at(face.page);
    const vec2 uv = interpolate(std::vector(face.uvs.begin(), face.uvs.end()), {0, 1, 2}, hit.barycentric);
    const vec2 place = uv * vec2(page.size()) - 0.5F;
    vec4 sum(0);
    for (int tap = 0; tap < 16; ++tap) {
        const ivec2 cell = ivec2(glm::floor(place)) + ivec2(tap % 4, tap / 4) - 1;
        const vec2 way = vec2(cell) - place;
        const ivec2 inside = glm::clamp(cell, ivec2(0), page.size() - 1);
        sum += page.at(inside.x, inside.y) *
               vec4(vec3(b_spline(way.x) * b_spline(way.y)), catmull_rom(way.x) * catmull_rom(way.y));
    }
    if (const auto mask = find_layer(lighting.layers, fine_shadowmask_name)) {
        sum.a = fine_mask_at(*mask, mask->density * page.size(), face.page, uv);
    }
    return {vec3(sum), glm::clamp(sum.a, 0.0F, 1.0F)};
}

vec2 Baked::place_on_floor(const BakedLayer& layer, float x, float z) const {
    const Hit hit = rays_->closest_hit({{x, 1e-3F, z}, down}, RayKind::camera);
    const FacePlacement& face = face_at(hit);
    const vec2 uv = interpolate(std::vector(face.uvs.begin(), face.uvs.end()), {0, 1, 2}, hit.barycentric);
    return (uv + vec2(0, face.page)) * vec2(layer.density * lighting.layout->page_size);
}

float Baked::lamp_mask_on_floor(int id, float x, float z) const {
    const auto byte = [&](std::string_view name, const ivec2& cell, int channel) {
        const BakedLayer& layer = *find_layer(lighting.layers, name);
        return layer.bytes.at(4 * (cell.y * layer.density * lighting.layout->page_size.x + cell.x) + channel);
    };
    const vec2 place = place_on_floor(*find_layer(lighting.layers, "lamp_masks"), x, z) - 0.5F;
    float sum = 0;
    for (int tap = 0; tap < 4; ++tap) {
        const ivec2 cell = ivec2(glm::floor(place)) + ivec2(tap % 2, tap / 2);
        const vec2 weights = 1.0F - glm::abs(place - vec2(cell));
        int channel = 0;
        while (channel < 4 && byte("lamp_ids_low", cell, channel) + 256 * byte("lamp_ids_high", cell, channel) != id)
            ++channel;
        if (channel < 4) {
            sum += weights.x * weights.y * byte("lamp_masks", cell, channel) / 255;
        } else if ((byte("lamp_overflow", cell, id % 32 / 8) >> id % 8 & 1) != 0) {
            return -1;
        }
    }
    return sum;
}

vec3 Baked::lean_on_floor(float x, float z) const {
    const BakedLayer& layer = *find_layer(lighting.layers, direction_name);
    const ivec2 cell(place_on_floor(layer, x, z));
    const uint8_t* bytes = &layer.bytes.at(3 * (cell.y * lighting.layout->page_size.x + cell.x));
    return (vec3(bytes[0], bytes[1], bytes[2]) - 128.0F) / 100.0F;
}

float Baked::density_on_floor(float x, float z) const {
    const Hit hit = rays_->closest_hit({{x, 1e-3F, z}, {0, -1, 0}}, RayKind::camera);
    const FacePlacement& face = face_at(hit);
    const Mesh& mesh = rays_->mesh(hit.mesh);
    const uvec3 corners = mesh.triangles[hit.triangle];
    return glm::length((face.uvs[1] - face.uvs[0]) * vec2(lighting.layout->page_size)) /
           glm::distance(mesh.positions[corners.y], mesh.positions[corners.x]);
}

}  // namespace gnomon::test
