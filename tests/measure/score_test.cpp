#include "measure/score.h"

#include <gmock/gmock.h>

#include "measure/difference.h"
#include "measure/truth.h"

namespace gnomon {
namespace {

/// 20 by 12 pixels: shadow in the left half, sunlight in the right. Each has 6 by 10 pixels that count as deep or open.
Truth half_shadow() {
    Truth truth{Image<float>({20, 12}), Image<uint8_t>({20, 12}, 1)};
    for (int y = 0; y < 12; ++y) {
        for (int x = 10; x < 20; ++x) truth.visibility.at(x, y) = 1;
    }
    return truth;
}

Score score_with(const Truth& truth, ivec2 pixel, float value) {
    Image<vec4> seen = reference_picture(truth);
    seen.at(pixel.x, pixel.y) = vec4(value);
    return score(seen, truth);
}

TEST(Score, ErrorIsTheMeanOverJudgedPixels) {
    Truth truth = half_shadow();
    EXPECT_DOUBLE_EQ(score_with(truth, {9, 5}, 0.5F).error, 50.0 / 240);
    truth.judged.at(0, 0) = 0;
    EXPECT_DOUBLE_EQ(score_with(truth, {9, 5}, 0.5F).error, 50.0 / 239);
    EXPECT_EQ(score_with(truth, {0, 0}, 1).error, 0);
}

TEST(Score, LeakAndAcneCountOnlyPastTheirThresholdsAndClearOfEdges) {
    const Truth truth = half_shadow();
    EXPECT_DOUBLE_EQ(score_with(truth, {6, 5}, 0.11F).leak, 100.0 / 60);
    EXPECT_EQ(score_with(truth, {6, 5}, 0.09F).leak, 0);
    EXPECT_EQ(score_with(truth, {7, 5}, 1).leak, 0);
    EXPECT_DOUBLE_EQ(score_with(truth, {13, 5}, 0.89F).acne, 100.0 / 60);
    EXPECT_EQ(score_with(truth, {13, 5}, 0.91F).acne, 0);
    EXPECT_EQ(score_with(truth, {12, 5}, 0).acne, 0);
}

TEST(Score, SilhouettesAndThePicturesBorderAreLeftOutOfLeak) {
    Truth truth = half_shadow();
    truth.judged.at(3, 5) = 0;
    EXPECT_EQ(score_with(truth, {3, 0}, 1).leak, 0);
    EXPECT_EQ(score_with(truth, {4, 5}, 1).leak, 0);
    EXPECT_DOUBLE_EQ(score_with(truth, {4, 6}, 1).leak, 100.0 / 55);
}

TEST(Score, TheMapIsRedWhereTooBrightAndBlueWhereTooDark) {
    const Truth truth = half_shadow();
    Image<vec4> seen = reference_picture(truth);
    seen.at(2, 2) = seen.at(15, 2) = vec4(0.5F);
    const Image<vec4> map = error_picture(seen, truth);
    EXPECT_GT(map.at(2, 2).r, 2 * map.at(2, 2).b);
    EXPECT_GT(map.at(15, 2).b, 2 * map.at(15, 2).r);
    EXPECT_EQ(map.at(5, 5).r, map.at(5, 5).b);
}

TEST(Difference, OppositeChangesOfColourDoNotCancel) {
    const Difference result = difference(Image<vec4>({2, 2}, vec4(1, 0, 0, 1)), Image<vec4>({2, 2}, vec4(0, 1, 0, 1)));
    EXPECT_NEAR(result.score.error, 200.0 / 3, 1e-4);
    EXPECT_EQ(result.differing_pixels, 4);
}

TEST(Difference, TransparentPixelsAreLeftOutAndNanIsWhollyWrong) {
    Image<vec4> picture({3, 1}, vec4(1)), reference({3, 1}, vec4(1));
    reference.at(0, 0) = vec4(0);
    picture.at(1, 0) = vec4(std::nanf(""));
    EXPECT_EQ(difference(picture, reference).score.error, 50);
}

}  // namespace
}  // namespace gnomon
