#include <gtest/gtest.h>

#include "core/image_io.h"
#include "fuzz/mutator.h"
#include "io/load_scene.h"
#include "io/load_sky.h"
#include "scene/motion/motion.h"
#include "support/folders.h"
#include "support/gltf_builder.h"
#include "workflow/open_scene.h"

namespace gnomon::test {
namespace {

using namespace std::string_literals;

constexpr const char* obj_text = R"(mtllib m.mtl
o house
v 0 0 0
v 4 0 0
v 4 3 0
v 2 1 0
v 0 3 0
v 2 0 5
vt 0 0
vt 1 0.5
vn 0 0 1
usemtl wall
f 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1
g roof
s 1
usemtl glass
f -1 -2 -4
f 6 3 2 1
)";

constexpr const char* mtl_text = R"(newmtl wall
Kd 0.8 0.7 0.6
Ks 0.5 0.5 0.5
Ns 30
map_Kd -s 2 2 1 -o 0.5 0 0 t.png
map_d t.png
map_bump -bm 0.5 t.png
newmtl glass
d 0.5
Ke 1 2 3
map_Pr t.png
)";

constexpr const char* scene_text = R"(format = 1
[[model]]
file = "m.obj"
scale = [1, 2, -1]
[[model]]
file = "m.glb"
dynamic = true
spin = [0, 30, 0]
path = [{time = 0, position = [0, 0, 0]}, {time = 2, position = [1, 2, 3], rotation = [0, 90, 0]}]
[[light]]
name = "sun"
direction = [0, -1, 0]
size = 0.5
path = [{time = 0, direction = [1, -1, 0]}, {time = 4, direction = [0, -1, 1]}]
[[camera]]
position = [0, 2, 8]
target = [0, 1, 0]
fov = 60
[sky]
image = "t.png"
[shadow]
resolution = 1024
technique = "msm"
[capture]
size = [640, 360]
)";

Image<vec4> gradient() {
    Image<vec4> image({9, 8});
    for (size_t index = 0; index < image.pixels.size(); ++index) image.pixels[index] = vec4(index / 72.0F);
    return image;
}

bool is_finite(const vec3& vector) {
    return std::isfinite(vector.x + vector.y + vector.z);
}

/// What the baker and the renderer rely on.
void expect_sound(const Scene& scene, const std::vector<Mesh>& meshes) {
    for (const Mesh& mesh : meshes) {
        const size_t count = mesh.positions.size();
        ASSERT_LT(static_cast<size_t>(mesh.material), scene.materials.size());
        ASSERT_EQ(mesh.normals.size(), count);
        for (const size_t size : {mesh.uvs.size(), mesh.second_uvs.size(), mesh.colors.size()}) {
            ASSERT_TRUE(size == 0 || size == count);
        }
        for (const uvec3& corners : mesh.triangles) ASSERT_TRUE(glm::all(glm::lessThan(corners, uvec3(count))));
        for (const vec3& position : mesh.positions) ASSERT_TRUE(is_finite(position));
        for (const vec3& normal : mesh.normals) ASSERT_NEAR(glm::length(normal), 1, 1e-3);
    }
}

class DamagedFiles : public testing::Test {
protected:
    DamagedFiles() {
        folder.write("m.obj", obj_text);
        folder.write("m.mtl", mtl_text);
        folder.write("t.png", encode_png(to_bytes(gradient()), Channels::rgba));
        folder.write("m.glb", gltf.glb());
        folder.write("m.bin", gltf.buffer);
        folder.write("m.gltf", gltf.gltf("m.bin"));
    }

    void open(std::string_view name) const {
        const OpenScene opened = open_scene(folder / name);
        const Scene& scene = *opened.scene;
        expect_sound(scene, placed_static_meshes(scene));
        expect_sound(scene, dynamic_meshes_at(scene, 0.7));
        EXPECT_TRUE(is_finite(scene.bounds.size()));
        for (const Light& light : lights_at(opened.description.lights, 0.7)) {
            EXPECT_TRUE(is_finite(light.position + light.direction + light.color * light.intensity));
        }
        for (const Camera& each : opened.description.cameras) {
            const Camera camera = camera_at(each, 0.7);
            EXPECT_TRUE(is_finite(camera.position + camera.target + camera.up));
        }
    }

    TempFolder folder;
    GltfBuilder gltf = sample_gltf();
};

TEST_F(DamagedFiles, Obj) {
    survive(1000, [&](Mutator& mutator) {
        folder.write("m.obj", mutator.damage(obj_text));
        folder.write("m.mtl", mutator.damage(mtl_text));
        open("m.obj");
    });
}

TEST_F(DamagedFiles, GltfJson) {
    const std::string text = gltf.gltf("m.bin");
    survive(1500, [&](Mutator& mutator) {
        folder.write("m.gltf", mutator.damage_json(text));
        open("m.gltf");
    });
}

TEST_F(DamagedFiles, GltfBuffer) {
    survive(700, [&](Mutator& mutator) {
        std::string buffer = mutator.damage(gltf.buffer);
        buffer.resize(gltf.buffer.size());
        folder.write("m.bin", buffer);
        open("m.gltf");
    });
}

TEST_F(DamagedFiles, Glb) {
    const std::string bytes = gltf.glb();
    survive(700, [&](Mutator& mutator) {
        folder.write("m.glb", mutator.damage(bytes));
        open("m.glb");
    });
}

TEST_F(DamagedFiles, CompressedGeometry) {
    std::filesystem::copy(source_folder() / "tests/data/compressed", folder.path());
    for (const std::string name :
         {"meshopt_ext", "meshopt_khr", "meshopt_fine", "draco_edgebreaker", "draco_sequential"}) {
        SCOPED_TRACE(name);
        const std::string text = read_file(folder / (name + ".gltf"));
        survive(200, [&](Mutator& mutator) {
            folder.write("m.gltf", mutator.damage_json(text));
            open("m.gltf");
        });
        const std::string streams = read_file(folder / (name + ".bin"));
        survive(200, [&](Mutator& mutator) {
            std::string damaged = mutator.damage(streams);
            damaged.resize(streams.size());
            folder.write(name + ".bin", damaged);
            open(name + ".gltf");
        });
    }
}

TEST_F(DamagedFiles, SceneFile) {
    survive(1000, [&](Mutator& mutator) {
        folder.write("s.toml", mutator.damage(scene_text));
        open("s.toml");
    });
}

TEST_F(DamagedFiles, Images) {
    const std::string runs = "\2\2\0\x08\x88\x10\x88\x20\x08stripes!\x88\x81"s;
    for (const std::string& bytes :
         {encode_png(to_bytes(gradient()), Channels::rgba), encode_exr(gradient(), Channels::rgba, ExrPrecision::half),
          read_file(source_folder() / "tests/data/compressed/baseColor.webp"),
          "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n" + (runs + runs),
          "\0\0\x0a\0\0\0\0\0\0\0\0\0\2\0\2\0\x18\0\x83rgb"s}) {
        survive(300, [&](Mutator& mutator) {
            const Sky sky = load_sky({.image = folder.write("sky.hdr", mutator.damage(bytes))});
            EXPECT_TRUE(is_finite(sky.image->pixels.at(0)));
        });
    }
}

}  // namespace
}  // namespace gnomon::test
