// Runs the files of shaders/lib, each on its own, against known answers.
#include <algorithm>
#include <random>
#include <sstream>

#include "core/error.h"
#include "core/image.h"
#include "gl/programs.h"
#include "gl_test.h"
#include "support/folders.h"

namespace gnomon {
namespace {

struct Input {
    vec4 a{0};
    vec4 b{0};
};

class Library : public test::GlTest {
public:
    /// Evaluates a vec4 expression of `a` and `b` for each input, with nothing else but the one library file.
    static std::vector<vec4> evaluate(const std::string& file, const std::string& expression,
                                      const std::vector<Input>& inputs) {
        return evaluate_with(read_file(test::source_folder() / "shaders/lib" / file), expression, inputs);
    }

    static std::vector<vec4> evaluate_with(const std::string& source, const std::string& expression,
                                           const std::vector<Input>& inputs) {
        const std::string main = R"(#include "lib"
            layout(local_size_x = 1) in;
            layout(binding = 0) uniform usampler2DArray table;
            layout(binding = 1) uniform sampler2DArray pages;
            layout(std430, binding = 0) buffer Data { vec4 data[]; };
            void main() {
                uint i = 2u * gl_GlobalInvocationID.x;
                vec4 a = data[i];
                vec4 b = data[i + 1u];
                data[i] = )" + expression +
                                 ";}";
        const gl::ShaderFiles files{{"lib", source}, {"main.comp", main}};
        const gl::Handle program = gl::build_program(files, {{"main.comp"}});
        validate_shaders();
        gl::Buffer buffer("data");
        buffer.upload(inputs);
        buffer.bind(GL_SHADER_STORAGE_BUFFER, 0);
        glUseProgram(program.id());
        glDispatchCompute(inputs.size(), 1, 1);
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        std::vector<Input> results(inputs.size());
        glGetNamedBufferSubData(buffer.id(), 0, static_cast<GLsizeiptr>(buffer.bytes()), results.data());
        std::vector<vec4> values(results.size());
        std::ranges::transform(results, values.begin(), &Input::a);
        return values;
    }

    float uniform(float low, float high) { return std::uniform_real_distribution<float>(low, high)(random); }

    /// Moments of a few surfaces, some of them spread; then a receiver's depth and the share in front of it.
    std::vector<Input> random_distributions(int count) {
        std::vector<Input> inputs(count);
        for (Input& input : inputs) {
            std::vector<dvec2> samples;
            for (unsigned surface = 0, surfaces = 1 + random() % 5; surface < surfaces; ++surface) {
                const float depth = random() % 8 == 0 ? std::round(uniform(-1.4F, 1.4F)) : uniform(-1, 1);
                const float spread = random() % 2 == 0 ? 0 : std::pow(10.0F, uniform(-4, -1));
                const float weight = std::pow(10.0F, uniform(-2, 0));
                for (int i = 0; i < 4; ++i)
                    samples.emplace_back(std::clamp(depth + spread * uniform(-1, 1), -1.0F, 1.0F), weight);
            }
            // Often just in front of a surface, as a biased receiver is.
            const double depth =
                random() % 2 == 0 ? uniform(-1, 1) : samples.front().x - std::pow(10.0F, uniform(-3, -1));
            dvec4 moments(0);
            double total = 0;
            double in_front = 0;
            for (const dvec2& sample : samples) {
                const double z = sample.x;
                moments += sample.y * dvec4(z, z * z, z * z * z, z * z * z * z);
                total += sample.y;
                in_front += z < depth ? sample.y : 0;
            }
            input = {moments / total, {depth, in_front / total, 0, 0}};
        }
        return inputs;
    }

    std::mt19937 random{7};
};

TEST_F(Library, SolversMatchTheLinearProgram) {
    std::string text = read_file(test::source_folder() / "tests/data/moment_vectors.csv");
    std::ranges::replace(text, ',', ' ');
    std::istringstream rows(text.substr(text.find('\n')));
    std::vector<Input> inputs;
    for (Input row; rows >> row.a.x >> row.a.y >> row.a.z >> row.a.w >> row.b.x >> row.b.y >> row.b.z >> row.b.w;)
        inputs.push_back(row);
    ASSERT_EQ(inputs.size(), 231);
    const auto results = evaluate("moments.glsl", "vec4(msm_hamburger(a, b.x), msm_hausdorff(a, b.x), 0, 0)", inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
        EXPECT_NEAR(results[i].x, inputs[i].b.y, 1e-3) << "Hamburger, row " << i + 2;
        EXPECT_NEAR(results[i].y, inputs[i].b.z, 1e-3) << "Hausdorff, row " << i + 2;
    }
}

TEST_F(Library, RoundedMomentsAreNeverMuchDarkerThanTheTruth) {
    const std::vector<Input> inputs = random_distributions(20000);
    const std::string linear = "msm_bias_16(msm_dequantize(round(msm_quantize(a) * 65535.0) / 65535.0), 6e-5)";
    const std::string packed = "round(msm_pack_nonlinear(msm_bias_32(a, 3e-7)) * 65535.0) / 65535.0";
    const auto results = evaluate("moments.glsl",
                                  fmt::format("vec4(msm_hamburger({0}, b.x), msm_hausdorff({0}, b.x), "
                                              "msm_hamburger(msm_unpack_nonlinear({1}, b.x), 0.0), 0)",
                                              linear, packed),
                                  inputs);
    for (int solver = 0; solver < 3; ++solver) {
        double shadow = 0;
        double truth = 0;
        int too_dark = 0;
        for (size_t i = 0; i < inputs.size(); ++i) {
            ASSERT_GE(results[i][solver], 0) << "solver " << solver << ", input " << i;
            too_dark += results[i][solver] > inputs[i].b.y + 0.02 ? 1 : 0;
            shadow += results[i][solver];
            truth += inputs[i].b.y;
        }
        // The non-linear form has the bias of floats, which a very narrow distribution near depth ±1 can outrun.
        EXPECT_LE(too_dark, solver == 2 ? 10 : 0) << "solver " << solver;
        EXPECT_GT(shadow, 0.85 * truth) << "solver " << solver;
    }
}

TEST_F(Library, NoTexelGivesANaN) {
    std::vector<Input> inputs(20000);
    for (Input& input : inputs) {
        for (int i = 0; i < 4; ++i)
            input.a[i] = random() % 2 == 0 ? uniform(0, 1) : static_cast<float>(random() % 3) / 2;
        input.b.x = random() % 2 == 0 ? uniform(-3, 3) : static_cast<float>(random() % 3) - 1;
    }
    const auto results =
        evaluate("moments.glsl",
                 "vec4(msm_hamburger(msm_dequantize(a), b.x), msm_hausdorff(msm_dequantize(a), b.x),"
                 "msm_hamburger(msm_unpack_nonlinear(a, b.x), 0.0), msm_blocker_depth(msm_dequantize(a), b.x))",
                 inputs);
    for (const vec4& result : results) {
        for (int i = 0; i < 3; ++i) ASSERT_TRUE(result[i] >= 0 && result[i] <= 1) << result[i];
        ASSERT_TRUE(std::isfinite(result.w));
    }
}

TEST_F(Library, TheTruthLiesBetweenTheBoundsOfSixMoments) {
    // a has the odd moments and the depth, and b the even moments and the true shadow.
    std::vector<Input> inputs(20000);
    for (Input& input : inputs) {
        dvec3 odd(0), even(0);
        double total = 0, in_front = 0;
        const float depth = uniform(-1, 1);
        for (unsigned slab = 0, slabs = 1 + random() % 11; slab < slabs; ++slab) {
            const double z = std::clamp(uniform(-1.2F, 1.2F), -1.0F, 1.0F), weight = std::pow(10.0, uniform(-2, 0));
            const dvec3 powers(z, std::pow(z, 3), std::pow(z, 5));
            odd += weight * powers;
            even += weight * z * powers;
            total += weight;
            in_front += z < depth ? weight : 0;
        }
        input = {{odd / total, depth}, {even / total, in_front / total}};
    }
    const auto bounds = [](int steps, double bias) {
        const auto rounded = [steps](int column) {
            return fmt::format("round(msm6_quantize(mat2x3(a.xyz, b.xyz))[{0}] * {1}.0) / {1}.0", column, steps);
        };
        return fmt::format("msm6_bounds(msm6_bias(msm6_dequantize(mat2x3({}, {})), {}), a.w)", rounded(0), rounded(1),
                           bias);
    };
    const auto results =
        evaluate("six_moments.glsl", fmt::format("vec4({}, {})", bounds(65535, 6e-5), bounds(1023, 4e-3)), inputs);
    for (const int least : {0, 2}) {
        double error = 0;
        for (size_t i = 0; i < inputs.size(); ++i) {
            ASSERT_GE(inputs[i].b.w, results[i][least] - 0.01) << "input " << i << ", bound " << least;
            ASSERT_LE(inputs[i].b.w, results[i][least + 1] + 0.01) << "input " << i << ", bound " << least + 1;
            error += std::abs((results[i][least] + results[i][least + 1]) / 2 - inputs[i].b.w);
        }
        EXPECT_LT(error / static_cast<double>(inputs.size()), least == 0 ? 0.04 : 0.06);
    }
}

TEST_F(Library, TheBlursWeightsFollowTheNormalDistribution) {
    const std::string source = "#define BLUR_TAPS 5\n" +
                               read_file(test::source_folder() / "shaders/shadows/gaussian.glsl") +
                               "vec4 first_four(float sigma) { float w[5]; gaussian_weights(sigma, w); return "
                               "vec4(w[0], w[1], w[2], w[3]); }\n";
    const auto weights = evaluate_with(source, "first_four(a.x)", {{vec4(1)}, {vec4(2)}});
    EXPECT_LT(glm::distance(weights[0], vec4(0.05449, 0.24420, 0.40262, 0.24420)), 1e-4);
    EXPECT_LT(glm::distance(weights[1], vec4(0.15247, 0.22184, 0.25138, 0.22184)), 1e-4);
}

TEST_F(Library, SixMomentsOfEvenDepthsGiveTheWeightsOfGaussQuadrature) {
    // Gauss-Legendre's four points have the same first six moments as depths that are spread evenly.
    const vec4 points(-0.86113631F, -0.33998104F, 0.33998104F, 0.86113631F);
    const vec4 weights(0.17392742F, 0.32607258F, 0.32607258F, 0.17392742F);
    std::vector<Input> inputs(5);  // The last has depth 0, where the cubic's leading term is 0.
    for (int i = 0; i < 4; ++i) inputs[i].a.x = points[i];
    const auto results =
        evaluate("six_moments.glsl", "vec4(msm6_bounds(mat2x3(vec3(0), 1.0 / vec3(3, 5, 7)), a.x), 0, 0)", inputs);
    float before = 0;
    for (int i = 0; i < 4; ++i) {
        EXPECT_NEAR(results[i].x, before, 1e-4);
        EXPECT_NEAR(results[i].y, before += weights[i], 1e-4);
    }
    EXPECT_NEAR(results[4].x, 5.0 / 18, 1e-4);  // The three-point rule.
    EXPECT_NEAR(results[4].y, 13.0 / 18, 1e-4);
}

TEST_F(Library, SixMomentsOfCastersOnOneSideGiveFullShadowOrNone) {
    const std::string even_depths = "mat2x3(vec3(0), 1.0 / vec3(3, 5, 7))";
    const vec4 shadows =
        evaluate("six_moments.glsl",
                 fmt::format("vec4(msm6_shadow(msm6_bounds({0}, -1.0)), msm6_shadow(msm6_bounds({0}, 1.0)),"
                             "msm6_shadow(msm6_bounds({0}, 0.0)), msm6_shadow(vec2(0, 1)))",
                             even_depths),
                 {{}})[0];
    EXPECT_LT(glm::distance(shadows, vec4(0, 1, 0.5F, 0.5F)), 1e-3);
}

TEST_F(Library, NoSixMomentTexelGivesANaN) {
    std::vector<Input> inputs(20000);
    for (Input& input : inputs) {
        const auto channel = [&] { return random() % 2 == 0 ? uniform(0, 1) : static_cast<float>(random() % 3) / 2; };
        input = {{channel(), channel(), channel(), 2 * channel() - 1}, {channel(), channel(), channel(), 0}};
    }
    for (const vec4& result :
         evaluate("six_moments.glsl", "vec4(msm6_bounds(msm6_dequantize(mat2x3(a.xyz, b.xyz)), a.w), 0, 0)", inputs))
        ASSERT_TRUE(result.x >= 0 && result.x <= result.y && result.y <= 1.0001F) << result.x << ", " << result.y;
}

TEST_F(Library, MomentsAndTheShadowmaskCompileForWebGl) {
    const test::TempFolder folder;
    const Path library = test::source_folder() / "shaders/lib";
    for (const char* version : {"300 es\nprecision highp float;", "330 core"}) {
        validate_files({folder.write(
            "a.frag", fmt::format("#version {}\n{}{}out vec4 color;\nvoid main() {{ "
                                  "color = vec4(msm_hamburger(gl_FragCoord, 0.0)); }}\n",
                                  version, read_file(library / "moments.glsl"),
                                  read_file(library / "cascades.glsl") + read_file(library / "shadowmask.glsl") +
                                      read_file(library / "six_moments.glsl")))});
    }
}

TEST_F(Library, KnownValuesOfTheSmallFunctions) {
    const vec4 empty = evaluate("moments.glsl", "msm_quantize(msm_moments(1.0))", {{}})[0];
    EXPECT_LT(glm::distance(empty, vec4(0, 0, 0.98113F, 1)), 1e-5);
    const vec4 values =
        evaluate("moments.glsl",
                 "vec4(msm_visibility(0.49, 0.02), msm_visibility(0.99, 0.02),"
                 "msm_blocker_depth(msm_bias_32(mix(msm_moments(-0.5), msm_moments(0.6), 0.7), 3e-7), 0.5),"
                 "msm_blocker_depth(msm_bias_32(msm_moments(0.6), 3e-7), 0.5))",
                 {{}})[0];
    EXPECT_NEAR(values.x, 0.5, 1e-6);
    EXPECT_EQ(values.y, 0);
    EXPECT_NEAR(values.z, -0.5, 0.01);
    EXPECT_NEAR(values.w, 0.5, 0.01);
}

TEST_F(Library, ShadowmaskModesFollowTheirFormulas) {
    std::vector<Input> inputs(200);
    for (Input& input : inputs) input = {{random() % 5, uniform(0, 1), uniform(0, 1), uniform(35, 55)}};
    const auto results = evaluate(
        "shadowmask.glsl", "vec4(shadowmask_blend(int(a.x), a.y, a.z, shadowmask_fade(a.w, 50.0, 0.2)))", inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
        const float s = inputs[i].a.y;
        const float m = inputs[i].a.z;
        const float f = glm::smoothstep(40.0F, 50.0F, inputs[i].a.w);
        const float faded = glm::mix(s, 1.0F, f);
        const std::array expected{glm::mix(s, m, f), std::min(m, faded), m * faded, m, faded};
        EXPECT_NEAR(results[i].x, expected.at(static_cast<size_t>(inputs[i].a.x)), 1e-5);
    }
}

/// With texels on the box's edges counted by their share.
double box_mean(const Image<uint32_t>& texels, const vec4& box) {
    double sum = 0;
    for (int y = 0; y < texels.height; ++y) {
        for (int x = 0; x < texels.width; ++x) {
            const dvec2 overlap =
                glm::min(dvec2(x + 1, y + 1), dvec2(box.z, box.w)) - glm::max(dvec2(x, y), dvec2(box));
            sum += std::max(overlap.x, 0.0) * std::max(overlap.y, 0.0) * texels.at(x, y);
        }
    }
    return sum / ((box.z - box.x) * (box.w - box.y));
}

TEST_F(Library, BoxMeansEqualBruteForceThoughTheSumsWrap) {
    constexpr uint32_t unit = 0xFFFFFFFFU / (16 * 16);
    Image<uint32_t> texels({96, 96});
    Image<uvec4> sums(texels.size());
    uint64_t total = 0;
    for (int y = 0; y < texels.height; ++y) {
        uint32_t row = 0;
        for (int x = 0; x < texels.width; ++x) {
            texels.at(x, y) = x > 60 ? unit : random() % unit;
            total += texels.at(x, y);
            row += texels.at(x, y);
            sums.at(x, y) = uvec4(row) + (y > 0 ? sums.at(x, y - 1) : uvec4(0));
        }
    }
    ASSERT_GT(total >> 32, 10);
    gl::Texture table;
    table.reshape({GL_TEXTURE_2D_ARRAY, GL_RGBA32UI, {96, 96, 1}}, "table");
    glTextureSubImage3D(table.id(), 0, 0, 0, 0, 96, 96, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, sums.pixels.data());
    table.bind(0);

    std::vector<Input> inputs(300);
    for (Input& input : inputs) {
        const vec2 low(uniform(1, 78), uniform(1, 78));
        input.a = vec4(low, low + vec2(uniform(1, 15), uniform(1, 15)));
        input.b = vec4(glm::floor(low), glm::floor(low) + vec2(1 + random() % 16, 16));
    }
    const auto results = evaluate("summed_area.glsl",
                                  "vec4(summed_area_smooth_mean(table, 0, a.xy, a.zw, summed_area_unit(16)).x,"
                                  "summed_area_mean(table, 0, ivec2(b.xy), ivec2(b.zw), summed_area_unit(16)).xyz)",
                                  inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
        EXPECT_NEAR(results[i].x, box_mean(texels, inputs[i].a) / unit, 2e-6);
        EXPECT_NEAR(results[i].y, box_mean(texels, inputs[i].b) / unit, 2e-7);
    }
}

/// Mitchell and Netravali's family: (1, 0) is the B-spline and (0, 0.5) Catmull-Rom.
float cubic(float x, float b, float c) {
    x = std::abs(x);
    if (x < 1) return ((12 - 9 * b - 6 * c) * x * x * x + (12 * b + 6 * c - 18) * x * x + 6 - 2 * b) / 6;
    return x < 2 ? (-(b + 6 * c) * x * x * x + (6 * b + 30 * c) * x * x - (12 * b + 48 * c) * x + 8 * b + 24 * c) / 6
                 : 0;
}

TEST_F(Library, BicubicFiltersEqualTheirSplines) {
    Image<vec4> page({16, 8});
    for (vec4& texel : page.pixels) texel = vec4(uniform(0.2F, 0.8F));
    gl::Texture pages;
    pages.reshape({GL_TEXTURE_2D_ARRAY, GL_RGBA32F, {page.size(), 2}}, "pages");
    pages.upload(page.pixels.data(), GL_FLOAT, 1);
    pages.bind(1, {});

    std::vector<Input> inputs(100);
    for (Input& input : inputs) input.a = {uniform(2, 14) / 16, uniform(2, 6) / 8, 1, 0};
    const auto results = evaluate(
        "bicubic.glsl", "vec4(sample_b_spline(pages, a.xyz).rgb, sample_alpha_catmull_rom(pages, a.xyz))", inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
        vec2 expected(0);
        for (int y = 0; y < page.height; ++y) {
            for (int x = 0; x < page.width; ++x) {
                const vec2 d = vec2(inputs[i].a) * vec2(page.size()) - vec2(x, y) - 0.5F;
                expected += page.at(x, y).r *
                            vec2(cubic(d.x, 1, 0) * cubic(d.y, 1, 0), cubic(d.x, 0, 0.5F) * cubic(d.y, 0, 0.5F));
            }
        }
        EXPECT_NEAR(results[i].r, expected.x, 4e-3);  // GPUs interpolate with 8-bit weights.
        EXPECT_NEAR(results[i].a, expected.y, 1e-4);
    }
}

}  // namespace
}  // namespace gnomon
