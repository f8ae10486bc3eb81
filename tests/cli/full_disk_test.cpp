#include "program.h"

namespace gnomon::test {
namespace {

/// Runs scripts with the caches on a small disk of their own, which only they can see.
class FullDisk : public Program {
protected:
    void SetUp() override {
        // Root may be refused a user namespace, and anyone else needs one.
        for (const char* command : {"unshare --mount", "unshare --mount --map-root-user"}) {
            unshare_ = command;
            if (run_on_small_disk("").status == 0) return;
        }
        GTEST_SKIP() << "this system does not let a process mount a tmpfs of its own";
    }

    Outcome run_on_small_disk(const std::string& script) const {
        folder.write("box.obj", read_file(source_folder() / "tests/data/cases/box.obj"));
        folder.write("script.sh", R"(
            mkdir -p disk
            mount -t tmpfs -o size=32m none disk
            unset MESA_SHADER_CACHE_DIR MESA_SHADER_CACHE_DISABLE
            export XDG_CACHE_HOME="$PWD/disk"
            fill() { cat /dev/zero >disk/filler 2>/dev/null || true; }
            render() { gnomon render box.obj --size 32x18 --set bake.samples=1 --set bake.max_texels=2000 "$@"; }
        )" + script);
        return run_shell(unshare_ + " sh -e script.sh");
    }

    void expect_picture_from(const std::string& script) const {
        const Outcome outcome = run_on_small_disk(script);
        ASSERT_EQ(outcome.status, 0) << outcome.errors;
        succeed({"render", "full.png.toml", "-o", "roomy.png"});
        EXPECT_EQ(picture("full.png"), picture("roomy.png"));
    }

private:
    std::string unshare_;
};

TEST_F(FullDisk, RenderDrawsThePictureWithNoShaderCacheYet) {
    expect_picture_from("fill; render -o full.png");
}

TEST_F(FullDisk, RenderDrawsThePictureWhenAnotherProgramLeftASparseIndex) {
    expect_picture_from(R"(
        export MESA_SHADER_CACHE_DIR="$PWD/disk/shaders"
        mkdir -p disk/shaders/mesa_shader_cache
        truncate -s 1310728 disk/shaders/mesa_shader_cache/index
        fill; render -o full.png)");
}

TEST_F(FullDisk, TheIndexHasNoHolesInCaseTheDiskFillsUpLater) {
    const Outcome outcome = run_on_small_disk(R"(
        render --view realtime -o roomy.png >/dev/null
        find disk -name index -printf '%S\n' | awk '$1 < 1')");
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_EQ(outcome.output, "") << "the index has only this share of its blocks";
}

}  // namespace
}  // namespace gnomon::test
