// Holds the shadow maps, the baked mask and the traced truth to one another on random scenes. See docs/building.md.
#include <algorithm>
#include <cstdlib>

#include "../render/gl_test.h"
#include "core/image_io.h"
#include "recipe.h"
#include "render/renderer.h"
#include "support/folders.h"
#include "trace/ray_scene.h"
#include "trace/sampling.h"
#include "verdict.h"
#include "workflow/bake_input.h"

namespace gnomon::test {
namespace {

struct Trial {
    std::string_view name;
    const char* technique;
    View view;
    int blur;  // Pixels.
    double blur_metres;
    int most_patch;
    double most_error;
};

constexpr std::array trials{Trial{"msm", "msm", View::visibility, 2, 0, 60, 6},
                            Trial{"msm-soft", "msm-soft", View::visibility, 3, 0, 80, 8},
                            Trial{"mask", "msm", View::shadowmask, 2, 0.125, 100, 10}};

/// A recipe, written to files, opened and baked as a user's scene would be.
struct Opened {
    explicit Opened(const Recipe& recipe) : open(open_scene(write_scene(recipe, folder.path()))) {
        const BakeInput input = bake_input_of(open);
        frame = frame_of(open.description, open.scene, open.sky, open.description.cameras.front());
        use_bake(frame, compose(*bake_lighting(input, {}).bake, input));
    }

    TempFolder folder;
    OpenScene open;
    Frame frame;
};

/// What a shadow map cannot draw by its nature.
class MapLimits {
public:
    explicit MapLimits(const Frame& frame)
        : frame_(frame),
          statics_(placed_static_meshes(*frame.scene)),
          posed_(dynamic_meshes_at(*frame.scene, frame.time)),
          rays_(mesh_pointers(statics_, posed_), *frame.scene) {}

    /// A soft technique takes a lamp's radius as at most half its distance from a wall: see docs/lamps.md.
    double lamp_radius() const {
        const Light& lamp = frame_.lights.front();
        double radius = lamp.size;
        constexpr int count = 256;
        for (int i = 0; i < count; ++i) {
            const Ray ray{lamp.position - frame_.scene->origin, sphere_direction(i, count)};
            radius = std::min(radius, 0.5 * rays_.closest_hit(ray, RayKind::any_caster).distance);
        }
        return radius;
    }

    /// A caster within the depth bias is lost. The search for corners makes up for that only if it is opaque.
    void forget_translucent_contacts(Truth& truth, int pixels) const {
        const Light& light = frame_.lights.front();
        const Viewpoint& view = frame_.viewpoint;
        for (std::optional<SeenPoint>& point : truth.surfaces.pixels) {
            if (!point) continue;
            const dvec3 to_light = light.type == LightType::directional
                                       ? -light.direction
                                       : light.position - frame_.scene->origin - dvec3(point->position);
            const double reach = pixels * 2 * view.half_size.y * (view.orthographic ? 1 : point->depth) / frame_.size.y;
            // The bias grows with the slope.
            const vec3 direction = glm::normalize(to_light);
            const float cosine = std::max(std::abs(glm::dot(point->face_normal, direction)), 0.1F);
            const Hit hit = rays_.closest_hit({point->position, direction, static_cast<float>(reach) / cosine},
                                              RayKind::any_caster);
            if (!hit) continue;
            const Material& caster = frame_.scene->materials[rays_.mesh(hit.mesh).material];
            if (caster.is_glass() || drawn_opacity(caster).is_translucent()) point->normal = vec3(0);
        }
    }

private:
    const Frame& frame_;
    std::vector<Mesh> statics_;
    std::vector<Mesh> posed_;
    RayScene rays_;
};

Recipe without_dynamic_props(Recipe recipe) {
    std::erase_if(recipe.props, [](const Prop& prop) { return prop.is_dynamic(); });
    return recipe;
}

class RandomScenes : public GlTest, public testing::WithParamInterface<int> {
public:
    void check(uint32_t seed) {
        const Recipe recipe = random_recipe(seed);
        const Opened whole(recipe);
        EXPECT_EQ(whole.open.scene->sky_dome != nullptr, recipe.props.front().quirks.contains(Quirk::domed))
            << "seed " << seed;
        const Recipe still = without_dynamic_props(recipe);
        for (const Trial& trial : trials) {
            const bool is_whole = trial.view != View::shadowmask || still.props.size() == recipe.props.size();
            const Verdict verdict = is_whole ? run(trial, whole.frame) : run(trial, Opened(still).frame);
            if (fails(trial, verdict)) report(seed, trial, is_whole ? recipe : still, verdict);
        }
    }

private:
    static bool fails(const Trial& trial, const Verdict& verdict) {
        return verdict.patch > trial.most_patch || !(verdict.error <= trial.most_error);
    }

    Verdict run(const Trial& trial, Frame frame) {
        frame.view = trial.view;
        frame.shadow.technique = trial.technique;
        if (trial.view == View::shadowmask)
            frame.render.samples = 1;  // It is undefined on faces turned from the light.
        const MapLimits limits(frame);
        if (trial.name == "msm-soft" && frame.lights.front().type != LightType::directional)
            frame.lights.front().size = limits.lamp_radius();
        renderer_.draw(frame);
        // `msm` draws no penumbrae, so it is held to a light with no size.
        if (trial.name == "msm") frame.lights.front().size = 0;
        const auto against_truth = [&](int samples) {
            Truth truth = TruthTracer(frame.scene, frame.time).trace(frame, {.samples = samples});
            if (trial.view != View::shadowmask) limits.forget_translucent_contacts(truth, trial.blur);
            return judge(renderer_.read_picture(), truth, frame, trial.blur, trial.blur_metres);
        };
        // In a picture full of penumbrae, the noise of a quick truth is most of the error.
        const Verdict quick = against_truth(16);
        return quick.error > trial.most_error ? against_truth(256) : quick;
    }

    /// Shrinks the scene for as long as it still fails, and keeps it.
    void report(uint32_t seed, const Trial& trial, Recipe recipe, Verdict verdict) {
        for (bool has_shrunk = std::getenv("GNOMON_NO_SHRINK") == nullptr; has_shrunk;) {
            has_shrunk = std::ranges::any_of(simpler_recipes(recipe), [&](const Recipe& simpler) {
                Verdict again = run(trial, Opened(simpler).frame);
                if (!fails(trial, again)) return false;
                recipe = simpler;
                verdict = std::move(again);
                return true;
            });
        }
        const Path folder = build_folder() / "random-scenes" / fmt::format("{}-{}", seed, trial.name);
        std::filesystem::remove_all(folder);
        const Path file = write_scene(recipe, folder);
        write_file(folder / "verdict.png", encode_png(to_bytes(verdict.picture), Channels::rgb));
        ADD_FAILURE() << fmt::format("seed {}, {}: {} pixels too {}, error {:.1f}%: {}\n{}", seed, trial.name,
                                     verdict.patch, verdict.is_bright ? "bright" : "dark", verdict.error,
                                     describe(recipe), to_utf8(file));
    }

    Renderer renderer_;
};

constexpr int shares = 2;  // Of the seeds, each a test, so that two run at once.

TEST_P(RandomScenes, MapsMaskAndTruthAgree) {
    // A lamp that a wall cuts, the foot of a thin wall, a mover at a ceiling, a face that is edge-on to the sun, a card
    // through a ceiling, slivers close to a lamp, a skinned sheet and bowl on the ground, fins in a room, the outline
    // of a veiled ball, a moving wall under a low, distant lamp, a room under glass, an outline seen through holes, and
    // a duplicated bowl.
    constexpr std::array<uint32_t, 14> rare{7119,  7115,  8293,  8434,  20486, 8246,  30595,
                                            21185, 40444, 50920, 50999, 60403, 60753, 60152};
    for (size_t index = GetParam(); index < rare.size() && !std::getenv("GNOMON_SEEDS"); index += shares)
        check(rare[index]);
    uint32_t first = 1, last = 48;
    if (const char* seeds = std::getenv("GNOMON_SEEDS")) {
        char* rest = nullptr;
        first = last = std::strtoul(seeds, &rest, 10);
        if (*rest == '-') last = std::strtoul(rest + 1, nullptr, 10);
    }
    for (uint32_t seed = first + GetParam(); seed <= last; seed += shares) check(seed);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomScenes, testing::Range(0, shares));

}  // namespace
}  // namespace gnomon::test
