#include "scene/light/sky_sun.h"

#include <gtest/gtest.h>

#include "support/painted_sky.h"

namespace gnomon {
namespace {

using test::PaintedSky;

std::shared_ptr<const SkySun> sun_of(const PaintedSky& sky) {
    return find_sky_sun(std::make_shared<const Image<vec4>>(sky.image));
}

double degrees_off(const SkySun& sun, const dvec3& towards) {
    return glm::degrees(glm::distance(sun.to_sun, glm::normalize(towards)));
}

dvec3 summed_radiance(const Image<vec4>& image) {
    dvec3 sum(0);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) sum += dvec3(image.at(x, y)) * sky_pixel_solid_angle(image.size(), y);
    }
    return sum;
}

TEST(SkySun, IsMeasuredAlikeOnTheSeamAtAPoleAndOnTheHorizon) {
    const vec3 irradiance(6, 5, 3);
    for (const vec3 towards : {vec3(1, 1, -1), vec3(0, 0.7, 1), vec3(0, 1, 0), vec3(0.01, 1, 0.02), vec3(1, 0.01, 0)}) {
        for (const float size : {2.0F, 7.0F}) {
            SCOPED_TRACE(testing::Message() << towards.x << ' ' << towards.y << ' ' << size);
            const auto sun = sun_of(PaintedSky(384).disc(towards, size, irradiance));
            ASSERT_TRUE(sun);
            EXPECT_LT(degrees_off(*sun, towards), 0.06);
            EXPECT_NEAR(sun->size, size, 0.2);
            EXPECT_LT(glm::distance(sun->irradiance, dvec3(irradiance)), 1e-3);
            EXPECT_EQ(*sun->rest.get(), PaintedSky(384).image);
        }
    }
}

TEST(SkySun, MayBeOnePixel) {
    PaintedSky sky(32);
    sky.image.at(10, 15) = vec4(1000);
    const auto sun = sun_of(sky);
    ASSERT_TRUE(sun);
    EXPECT_NEAR(sun->size, 6.35, 0.2);  // A disc with the area of a square of 180 / 32 degrees.
    EXPECT_NEAR(sun->irradiance.r, 9.62, 0.01);
}

TEST(SkySun, LeavesNoHoleWhereItHasBlackRinging) {
    PaintedSky sky(64);
    sky.image.at(30, 20) = vec4(1e4);
    for (const int x : {29, 30, 31}) sky.image.at(x, 19) = sky.image.at(x, 21) = vec4(0);
    const auto sun = sun_of(sky);
    ASSERT_TRUE(sun);
    EXPECT_EQ(*sun->rest.get(), PaintedSky(64).image);
    EXPECT_LT(glm::distance(summed_radiance(*sun->rest.get()) + sun->irradiance, summed_radiance(sky.image)), 1e-4);
}

TEST(SkySun, LeavesItsGlowInTheSkyAndLosesNoLight) {
    const vec3 towards(1, 0.5, 0);
    PaintedSky sky(256);
    sky.disc(towards, 2, vec3(5));
    for (const float size : {8.0F, 16.0F, 30.0F, 60.0F}) sky.disc(towards, size, vec3(0.2F));
    const auto sun = sun_of(sky);
    ASSERT_TRUE(sun);
    EXPECT_NEAR(sun->irradiance.g, 5, 0.02);
    EXPECT_NEAR(sun->size, 2, 0.35);  // Half a pixel.
    EXPECT_LT(glm::distance(summed_radiance(*sun->rest.get()) + sun->irradiance, summed_radiance(sky.image)), 1e-4);
}

TEST(SkySun, IsTheSpotWithMostLightAndNotTheBrightest) {
    PaintedSky sky(256);
    sky.disc({1, 1, 0}, 6, vec3(4)).disc({-1, 1, 0}, 1, vec3(3)).disc({0, 1, 1}, 30, vec3(20));
    const auto sun = sun_of(sky);
    ASSERT_TRUE(sun);
    EXPECT_LT(degrees_off(*sun, {1, 1, 0}), 0.06);
    EXPECT_NEAR(sun->irradiance.g, 4, 1e-3);
}

TEST(SkySun, IsNotFoundWhereThereIsNone) {
    EXPECT_FALSE(sun_of(PaintedSky(64)));
    EXPECT_FALSE(sun_of(PaintedSky(64, vec3(0))));
    EXPECT_FALSE(sun_of(PaintedSky(128).disc({1, 1, 0}, 20, vec3(30)))) << "a soft box";
    EXPECT_FALSE(sun_of(PaintedSky(256).disc({1, 1, 0}, 1, vec3(0.05F)))) << "a glint";
    PaintedSky clipped = PaintedSky(128).disc({1, 1, 0}, 3, vec3(5));
    for (vec4& pixel : clipped.image.pixels) pixel = glm::min(pixel, 1.0F);
    EXPECT_FALSE(sun_of(clipped));
    PaintedSky tube(128);
    for (int x = 0; x < 60; ++x) tube.image.at(x, 50) = vec4(500);
    EXPECT_FALSE(sun_of(tube));
    for (const int height : {1, 2, 4}) {
        PaintedSky tiny(height);
        tiny.image.at(0, 0) = vec4(1e4);
        EXPECT_FALSE(sun_of(tiny));
    }
}

}  // namespace
}  // namespace gnomon
