// Marking finds every page that shading reads, and leaves out only those whose texels would change nothing.
#include <algorithm>

#include "core/image_io.h"
#include "gl/work.h"
#include "stage.h"

namespace gnomon {
namespace {

class Marking : public test::Stage {
public:
    /// The same frame with a copy of its technique. Nothing is known of a user's file, so all its pages are drawn.
    Frame with_every_page(Frame now) {
        const std::string file = now.shadow.technique->name + ".glsl";
        const std::string text = read_file(test::source_folder() / "shaders/techniques" / file);
        now.shadow.technique = TechniqueRef(read_technique(folder.write("copy-of-" + file, text)));
        return now;
    }

    void add_lamp() {
        description.lights.push_back({.name = "lamp", .type = LightType::point, .position = {-1, 5, 1}, .size = 0.05});
    }

    /// From under the casters.
    void look_down(double metres_per_pixel) {
        camera() = {
            .position = {0, 0.05, 0}, .up = {0, 0, -1}, .ortho_height = metres_per_pixel * description.capture.size.y};
    }

    static auto missed_pixels(const Image<vec4>& picture) {
        return std::ranges::count(picture.pixels, vec4(1, 0, 1, 1));
    }

    static float darkest(const Image<vec4>& picture) { return std::ranges::min(picture.pixels, {}, red).r; }
    static float brightest(const Image<vec4>& picture) { return std::ranges::max(picture.pixels, {}, red).r; }

private:
    static float red(const vec4& pixel) { return pixel.r; }
};

class MarkingFor : public Marking, public testing::WithParamInterface<std::string> {
public:
    MarkingFor() {
        choose(GetParam());
        sun().direction = {0.5, -0.7, 0.3};
        add_lamp();
    }

    void add_one_of_each() {
        add_box({-2, 1, 0}, {1, 2, 1}).rotation.y = 25;
        add_box({0, 3, -12}, {8, 6, 0.5});
        add_box({0.3, 1.5, 5}, {0.01, 3, 0.01});  // Thinner than a pixel.
        add_box({1.5, 0.8, 2}, {1, 0.2, 1}).dynamic = true;
        add_plate({-1, 1, 3}, 1.5, "Kd 1 1 1\nd 0.6").rotation = {35, 0, 20};
        add_plate({2, 1.5, -1}, 2, "Tf 0.9 0.6 0.2").rotation = {50, 0, 0};
    }
};

TEST_P(MarkingFor, NoPixelMissesAPage) {
    add_one_of_each();
    const Camera perspective = camera();
    for (const char* light : {"sun", "lamp"}) {
        description.capture.light = light;
        for (const int samples : {1, 4}) {
            description.render.samples = samples;
            for (const Camera& lens : {perspective, Camera{.position = {5, 6, 9}, .ortho_height = 8}}) {
                camera() = lens;
                EXPECT_EQ(missed_pixels(draw(frame(View::pages))), 0) << light << " " << samples << " " << lens.fov;
            }
        }
    }
}

TEST_P(MarkingFor, AMovingFrameReadsBackOnceAndEqualsAFreshOne) {
    add_one_of_each();
    const auto read_backs_of_next_frame = [&] {
        const Frame now = frame(View::shaded);
        gl::work() = {};
        renderer.draw(now);
        const int64_t read_backs = gl::work().read_backs;
        EXPECT_EQ(test::largest_difference(renderer.read_picture(), draw_fresh(now)), 0);
        return read_backs;
    };
    EXPECT_GE(read_backs_of_next_frame(), 2) << "nothing has been forecast";
    // The forecast holds for the small steps, and misses more and more of the others.
    for (double* moving : {&sun().direction.x, &camera().position.x}) {
        for (const double step : {2e-4, 2e-4, 0.03, 0.3}) {
            *moving += step;
            EXPECT_EQ(read_backs_of_next_frame(), 1) << step;
        }
    }
    camera().position = {-3, 1, -6};
    EXPECT_EQ(read_backs_of_next_frame(), 1) << "after a cut";
}

// The `pages` view draws no blending, and averages away a single sample that misses. But a missing page is lit.
TEST_P(MarkingFor, NoSampleOfAnyLayerIsLitUnderARoof) {
    add_one_of_each();
    description.sky.color = dvec3(0);
    description.lights.back().position.y = 20;
    description.lights.back().intensity = 1000;
    add_plate({0, 12, 0}, 200);
    EXPECT_LT(brightest(draw(frame(View::shaded))), 0.005);
}

TEST_P(MarkingFor, OnlyPagesWithEdgesAreDrawnAndThePictureIsTheSame) {
    description.capture.size = {640, 360};
    add_box({-1, 1, 0}, {1, 2, 1}).rotation.y = 25;
    add_plate({6, 4, 0}, 8);
    for (const char* light : {"sun", "lamp"}) {
        description.capture.light = light;
        const Frame now = frame(View::realtime);
        renderer.release(0);  // The frame after a cut draws more.
        gl::work() = {};
        const Image<vec4> picture = draw(now);
        const int64_t drawn = std::exchange(gl::work(), {}).pages_drawn;
        EXPECT_LT(test::largest_difference(picture, draw(with_every_page(now))), 0.05) << light;
        EXPECT_LT(drawn, 0.6 * gl::work().pages_drawn) << light << ", with the base's pages in both";
    }
}

INSTANTIATE_TEST_SUITE_P(Kinds, MarkingFor, testing::Values("msm", "hard", "msm-soft", "pcss"), test::choice_name);

TEST_F(Marking, ThePagesViewShowsALookUpThatMisses) {
    description.shadow.technique = TechniqueRef(read_technique(folder.write("astray.glsl", R"(//! storage = "depth"
#include "shadows/depth_lookup.glsl"
Lookup look_up(Receiver receiver, int level) {
    return Lookup(locate(receiver, level + 9 * MARKING), vec4(0.0), 0.0, 0.0, 1.0);
})")));
    EXPECT_GT(missed_pixels(draw(frame(View::pages))), 10'000);
}

// The pixels stay at fixed points of the world, while the camera that the pages follow halves its distance.
TEST_F(Marking, NothingPopsAsPagesComeAndGo) {
    sun().direction = {0.5, -0.7, 0.3};
    add_box({-1, 1, 0}, {1, 2, 1}).rotation.y = 25;
    add_box({1, 1.5, 1}, {0.1, 3, 0.1});
    camera() = {.position = {0, 4, 5}, .fov = 40};
    Frame now = frame(View::realtime);
    Frame whole = with_every_page(now);
    Image<vec4> last;
    int steps_that_drew = 0;
    constexpr int steps = 40;
    for (int step = 0; step <= steps; ++step) {
        camera().position = dvec3(0, 4, 5) * std::exp2(0.5 - static_cast<double>(step) / steps);
        whole.cascade_viewpoint = now.cascade_viewpoint = frame().viewpoint;
        gl::work() = {};
        const Image<vec4> picture = draw(now);
        steps_that_drew += gl::work().pages_drawn > 0 ? 1 : 0;
        if (step > 0) EXPECT_LT(test::largest_difference(picture, last), 0.1) << step;
        renderer.draw(whole, 1);
        EXPECT_LT(test::largest_difference(picture, renderer.read_picture(1)), 0.05) << step;
        last = picture;
    }
    EXPECT_GT(steps_that_drew, 5);
}

/// A picture of square cells, each with one thin thing at an angle of its own. They lie so far apart that none causes
/// another's page to be drawn.
class ThinThings : public Marking, public testing::WithParamInterface<ivec2> {
public:
    static constexpr int cell = 135;                          // Pixels.
    const double thickness = GetParam().y > 540 ? 1.5 : 0.9;  // Pixels, of which a large picture has fewer texels.

    /// `add` gives the OBJ lines for a cell, from its centre and its two axes, in pixels. `background` is the
    /// visibility round the things, and each must differ from it by `least` pixels' worth of light.
    template <typename Add>
    void expect_all_drawn(const Add& add, float background, float least) {
        description.capture.size = GetParam();
        const ivec2 cells = GetParam() / cell;
        std::string obj;
        for (int i = 0; i < cells.x * cells.y; ++i) {
            // The first three lie along the world's axes, or along the pages'.
            const double angle = i < 3 ? 0.2 * (i - 1) : 0.41 * i;
            const dvec2 along(std::cos(angle), std::sin(angle));
            const dvec2 centre = (dvec2(ivec2(i % cells.x, i / cells.x)) + 0.5 - dvec2(cells) / 2.0) * double{cell};
            obj += add(centre, along, dvec2(-along.y, along.x));
        }
        add_model(obj, "Kd 0.5 0.5 0.5").position.y = 2;
        for (const double pixel : {0.01, 0.0119, 0.0141, 0.0168}) {  // Texels double over these.
            description.models.back().scale = dvec3(pixel);
            look_down(pixel);
            const Image<vec4> picture = draw(frame());
            Image<float> amounts(cells, 0);
            for (int y = 0; y < picture.height; ++y) {
                for (int x = 0; x < picture.width; ++x) {
                    const ivec2 from_centre = glm::abs(ivec2(x, y) % cell - cell / 2);
                    if (std::max(from_centre.x, from_centre.y) < cell / 3)
                        amounts.at(x / cell, y / cell) += std::abs(picture.at(x, y).r - background);
                }
            }
            for (size_t i = 0; i < amounts.pixels.size(); ++i) EXPECT_GT(amounts.pixels[i], least) << pixel << " " << i;
        }
    }

    static std::string quad(const std::array<dvec2, 4>& corners) {
        std::string obj;
        for (const dvec2& corner : corners) obj += fmt::format("v {} 0 {}\n", corner.x, corner.y);
        return obj + "f -1 -2 -3 -4\n";
    }
};

TEST_P(ThinThings, WiresCastShadows) {
    constexpr double length = 40;
    const auto wire = [&](dvec2 centre, dvec2 along, dvec2 across) {
        along *= length / 2;
        across *= thickness / 2;
        return quad(
            {centre - along - across, centre + along - across, centre + along + across, centre - along + across});
    };
    expect_all_drawn(wire, 1, 0.8 * length * thickness);
}

TEST_P(ThinThings, PinholesLetLightThrough) {
    double width = thickness;
    const auto pierced = [&](dvec2 centre, dvec2 along, dvec2 across) {
        // A quarter turn changes nothing, and keeps the hole's corners next to the cell's.
        while (along.x < std::abs(along.y)) along = std::exchange(across, -along);
        const std::array signs{dvec2(-1, -1), dvec2(1, -1), dvec2(1, 1), dvec2(-1, 1)};
        const auto inner = [&](dvec2 sign) { return centre + (sign.x * along + sign.y * across) * width / 2.0; };
        const auto outer = [&](dvec2 sign) { return centre + sign * (cell / 2.0); };
        std::string obj;
        for (size_t i = 0; i < 4; ++i)
            obj += quad({outer(signs[i]), outer(signs[(i + 1) % 4]), inner(signs[(i + 1) % 4]), inner(signs[i])});
        return obj;
    };
    expect_all_drawn(pierced, 0, 0.4 * width * width);

    // The base's samples miss most holes of this size, and the fine pages' some. None may be lost for the base's sake.
    width = 0.6;
    description.models.pop_back();
    expect_all_drawn(pierced, 0, -1);
    const Image<vec4> by_base = draw(frame());
    description.shadow.depth_bias = biases_of(description.shadow).depth_bias + 0.001;  // Then every dark page is drawn.
    const Image<vec4> whole = draw(frame());
    EXPECT_GT(test::largest_difference(whole, Image<vec4>(whole.size(), vec4(0, 0, 0, 1))), 0.02);
    EXPECT_LT(test::largest_difference(by_base, whole), 0.005);
}

// Specks of 0.6 pixels: holes in a solid cut-out, and the same in reverse.
TEST_P(ThinThings, SpecksInACutOutAreDrawn) {
    description.capture.size = GetParam();
    constexpr int side = 2048, spacing = 256;
    constexpr double pixel = 0.01;
    look_down(pixel);
    for (const int background : {255, 0}) {
        Image<Rgba8> alpha({side, side}, Rgba8(background));
        for (int y = spacing / 2; y < side; y += spacing) {
            for (int x = spacing / 2; x < side; x += spacing) alpha.at(x, y) = Rgba8(255 - background);
        }
        const std::string name = fmt::format("specks-{}.png", background);
        folder.write(name, encode_png(alpha, Channels::grey));
        add_plate({0, 2, 0}, 0.6 * pixel * side, "Kd 1 1 1\nmap_d " + name);
        const Image<vec4> whole = draw(with_every_page(frame()));
        EXPECT_GT(brightest(whole) - darkest(whole), 0.02) << background;
        EXPECT_LT(test::largest_difference(draw(frame()), whole), 0.005) << background;
        description.models.pop_back();
    }
}

INSTANTIATE_TEST_SUITE_P(Rows, ThinThings, testing::Values(ivec2(540, 270), ivec2(270, 1080)),
                         [](const auto& named) { return std::to_string(named.param.y); });

// People come to see these faults, so no page that would show one may be left out.
using BadBiases = Marking;

TEST_F(BadBiases, NoDepthBiasShowsAcneOnAnOpenFloor) {
    sun().direction = {0.8, -0.4, 0.6};
    look_down(0.01);
    for (const char* technique : {"msm32", "pcf"}) {  // The moment bias of 16 bits hides it by itself.
        choose(technique);
        description.shadow.depth_bias = std::nullopt;
        EXPECT_GT(darkest(draw(frame())), 0.98) << technique;
        description.shadow.depth_bias = 0;
        EXPECT_LT(darkest(draw(frame())), 0.9) << technique;
    }
}

TEST_F(BadBiases, ALargeDepthOrMomentBiasLeaksUnderARoof) {
    add_plate({0, 0.1, 0}, 10);
    look_down(0.01);
    EXPECT_LT(brightest(draw(frame())), 0.02);
    description.shadow.depth_bias = 150;
    EXPECT_GT(darkest(draw(frame())), 0.9);
    description.shadow.depth_bias = std::nullopt;
    description.shadow.moment_bias = 0.05;
    EXPECT_GT(darkest(draw(frame())), 0.1);
}

TEST_F(BadBiases, VarianceMapsLeakBetweenLayersWhereFourMomentsDoNot) {
    add_plate({0, 0.07, 0}, 10);
    add_plate({-5, 0.35, 0}, 10);
    look_down(0.01);
    EXPECT_LT(brightest(draw(frame(View::realtime))), 0.02);
    choose("vsm");
    const Image<vec4> picture = draw(frame(View::realtime));
    EXPECT_GT(brightest(picture), 0.1);
    EXPECT_LT(test::largest_difference(picture, draw(with_every_page(frame(View::realtime)))), 0.02);
}

}  // namespace
}  // namespace gnomon
