#include "measure/bias_search.h"

#include <gmock/gmock.h>

namespace gnomon {
namespace {

TuneResult searched(const Biases& start, const Biases& defaults, const std::function<double(const Biases&)>& error) {
    BiasSearch search(start, defaults);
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

}  // namespace
}  // namespace gnomon
