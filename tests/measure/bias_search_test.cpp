#include "measure/bias_search.h"

#include <gmock/gmock.h>

namespace gnomon {
namespace {

TuneResult searched(const Biases& start, const Biases& defaults, const std::function<double(const Biases&)>& error) {
    BiasSearch search(start, {.biases = defaults});
    while (const std::optional<Biases> trial = search.next()) search.record({error(*trial)});
    EXPECT_EQ(search.progress(), 1);
    return search.result();
}

double bowl(const Biases& biases) {
    return 1 + std::abs(biases.depth_bias - 2.3) + std::abs(biases.normal_bias - 0.1) +
           std::abs(std::log10(biases.moment_bias / 4e-6)) + 5 * std::abs(biases.bleed - 0.3);
}

TEST(BiasSearch, FindsTheBottomOfABowlFromABadStart) {
    const Biases start{50, 20, 0.1, 0.9};
    const TuneResult result = searched(start, {1, 0.5, 6e-5, 0.02}, bowl);
    EXPECT_EQ(result.before.error, bowl(start));
    EXPECT_EQ(result.after.error, bowl(result.biases_after));
    EXPECT_NEAR(result.biases_after.depth_bias, 2.3, 0.1);
    EXPECT_NEAR(result.biases_after.normal_bias, 0.1, 0.1);
    EXPECT_NEAR(result.biases_after.moment_bias, 4e-6, 1e-6);
    EXPECT_NEAR(result.biases_after.bleed, 0.3, 0.02);
}

TEST(BiasSearch, KeepsAStartThatNothingBeats) {
    const Biases start{2.3, 0.1, 4e-6, 0.3};
    EXPECT_EQ(searched(start, {1, 0.5, 6e-5, 0.02}, bowl).biases_after, start);
    EXPECT_EQ(searched(start, {1, 0.5, 6e-5, 0.02}, [](const Biases&) { return 0; }).biases_after, start);
}

TEST(BiasSearch, LeavesAloneWhatTheTechniqueIgnores) {
    const TuneResult result = searched({0, 0, 1e-3, 0.5}, {1, 0.5}, bowl);
    EXPECT_EQ(result.biases_after.moment_bias, 1e-3);
    EXPECT_EQ(result.biases_after.bleed, 0.5);
}

TEST(BiasSearch, FindsParametersWithinTheirRangesAndLeavesTheFixedOnes) {
    const Technique technique{.biases = {1, 0, 0, 0, {{"scale", 1}, {"taps", 2}, {"edge", 0}, {"fixed", 0}}},
                              .parameters = {{.name = "scale", .min = 0.01, .max = 100, .is_logarithmic = true},
                                             {.name = "taps", .min = 1, .max = 9, .is_integer = true},
                                             {.name = "edge", .min = -1, .max = 1},
                                             {.name = "fixed", .is_tuned = false}}};
    Biases start = technique.biases;
    start.parameters["fixed"] = 0.5;
    BiasSearch search(start, technique);
    while (const std::optional<Biases> trial = search.next()) {
        const Parameters& tried = trial->parameters;
        search.record({2 + std::abs(std::log10(tried.at("scale") / 20)) + std::abs(tried.at("taps") - 6.8) +
                       tried.at("edge") + tried.at("fixed")});
    }
    const Parameters& found = search.result().biases_after.parameters;
    EXPECT_NEAR(found.at("scale"), 20, 3);
    EXPECT_EQ(found.at("taps"), 7);
    EXPECT_EQ(found.at("edge"), -1);
    EXPECT_EQ(found.at("fixed"), 0.5);
}

// Acne ends at a depth bias of 3, and leak begins at 1. The error is least between them.
TEST(BiasSearch, LowersTheChosenFigureNoFurtherThanItNeeds) {
    const auto best_bias = [](TuneGoal goal) {
        BiasSearch search({2.5}, {.biases = {2.5}}, goal);
        while (const std::optional<Biases> trial = search.next()) {
            const double bias = trial->depth_bias;
            search.record({1 + std::abs(bias - 2), std::max(bias - 1, 0.0), std::max(3 - bias, 0.0)});
        }
        return search.result().biases_after.depth_bias;
    };
    EXPECT_NEAR(best_bias(&Score::error), 2, 0.05);
    EXPECT_NEAR(best_bias(&Score::leak), 1, 0.05);
    EXPECT_NEAR(best_bias(&Score::acne), 3, 0.05);
}

}  // namespace
}  // namespace gnomon
