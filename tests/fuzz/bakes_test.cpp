#include <gtest/gtest.h>

#include "bake/bake.h"
#include "fuzz/mutator.h"
#include "io/lightmaps/export.h"
#include "io/load_scene.h"
#include "support/folders.h"
#include "workflow/open_scene.h"

namespace gnomon::test {
namespace {

BakeInput input_of(const OpenScene& open) {
    return {open.scene, open.description.lights, open.sky, open.description.bake};
}

/// Starts with the cached bake of a roof over a floor, with something that moves between them.
class DamagedBakes : public testing::Test {
protected:
    DamagedBakes() {
        folder.write("quad.obj", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
        open = open_scene(folder.write("s.toml", R"(format = 1
            model = [{file = "quad.obj"}, {file = "quad.obj", position = [0, 1, 0], scale = 0.5},
                     {file = "quad.obj", position = [0, 0.5, 0], scale = 0.1, dynamic = true}]
            light = [{direction = [1, -2, 0]}]
            bake = {texels_per_metre = 2, samples = 4, bounces = 1})"));
        lighting = light(open);
    }

    std::shared_ptr<const BakedLighting> light(const OpenScene& scene) {
        const BakeResult result = bake_lighting(input_of(scene), {.cache_folder = folder / "cache"});
        warnings = result.warnings;
        return compose(*result.bake, input_of(scene));
    }

    TempFolder folder;
    OpenScene open;
    Warnings warnings;
    std::shared_ptr<const BakedLighting> lighting;
};

TEST_F(DamagedBakes, ACacheEntryIsBakedAgainWithAWarning) {
    const Path entry = std::filesystem::directory_iterator(folder / "cache")->path();
    const std::string bytes = read_file(entry);
    for (unsigned seed = 0; seed < 60; ++seed) {
        const std::string damaged = Mutator(seed).damage(bytes);
        write_file(entry, damaged);
        ASSERT_EQ(light(open)->pages, lighting->pages) << "seed " << seed;
        EXPECT_EQ(warnings.size(), damaged == bytes ? 0 : 1) << "seed " << seed;
    }
}

TEST_F(DamagedBakes, AnExport) {
    export_bake(open.description, *open.scene, open.sky, *lighting, folder / "out");
    for (const std::string name : {"probes.json", "static-0.glb", "lightmap-0.exr", "scene.toml"}) {
        const std::string bytes = read_file(folder / "out" / name);
        bool is_control = true;  // Hardly any damage to a compressed image leaves it readable.
        survive(100, [&](Mutator& mutator) {
            folder.write("out/" + name, std::exchange(is_control, false) ? bytes : mutator.damage(bytes));
            const auto imported = light(open_scene(folder / "out/scene.toml"));
            const ProbeGrid& probes = imported->probes;
            EXPECT_EQ(std::ssize(probes.cubes), probes.size.x * probes.size.y * probes.size.z);
            EXPECT_EQ(std::ssize(imported->pages), imported->layout->pages);
        });
        folder.write("out/" + name, bytes);
    }
}

}  // namespace
}  // namespace gnomon::test
