// What the viewer's Maps tool shows, against the geometry.
#include <glad/gl.h>

#include <algorithm>

#include "stage.h"

namespace gnomon {
namespace {

/// One of the renderer's pictures, and where its texels lie in world space.
struct ShownMap {
    Image<vec4> texels;
    dvec3 centre;     // Of the near face.
    dvec3 right, up;  // Each as long as the picture is wide.
    dvec3 deep;       // From the near face to the far one.

    /// On the near face, for a place from 0 to 1.
    dvec3 point_at(dvec2 place) const { return centre + (place.x - 0.5) * right + (place.y - 0.5) * up; }

    /// Of the texel that the light's ray through a point meets.
    vec3 color_over(const dvec3& point) const {
        const dvec2 place = dvec2(glm::dot(point - centre, right), glm::dot(point - centre, up)) / glm::dot(up, up);
        if (std::max(std::abs(place.x), std::abs(place.y)) >= 0.5) fail("the point is outside the map");
        const ivec2 texel = (place + 0.5) * dvec2(texels.size());
        return texels.at(texel.x, texel.y);
    }
};

/// The camera looks down on the floor from under a plate, whose shadow is off centre so that a flipped picture shows.
class MapPictures : public test::Stage, public testing::WithParamInterface<std::string> {
public:
    MapPictures() {
        choose(GetParam());
        description.shadow.resolution = 256;
        description.shadow.max_distance = 10;
        camera() = {.position = {0, 2, 0}, .up = {0, 0, -1}, .fov = 80};
    }

    void add_caster() {
        plate = shaded - sun().direction * (height / -sun().direction.y);
        add_plate(plate, side);
    }

    /// With biases that are not the technique's own, pages that hold no edge are drawn too.
    void draw_every_page() {
        const Biases own = biases_of(description.shadow);
        description.shadow.depth_bias = own.depth_bias - 0.001;
        description.shadow.normal_bias = own.normal_bias + 0.001;
    }

    /// The map whose texels are the size of those that a point reads.
    ShownMap shown(MapPicture kind, const Inspection& point) {
        const std::vector<MapOutline> outlines = renderer.map_outlines();
        const auto outline = std::ranges::min_element(
            outlines, {}, [&](const MapOutline& each) { return std::abs(each.texel_size - point.texel_size); });
        const GLuint texture = renderer.map_picture(static_cast<int>(outline - outlines.begin()), kind);
        int width = 0;
        glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &width);
        Image<vec4> texels({width, width});
        glGetTextureImage(texture, 0, GL_RGBA, GL_FLOAT, static_cast<GLsizei>(texels.pixels.size() * sizeof(vec4)),
                          texels.pixels.data());
        // The picture is the least square round the outline.
        const std::array<dvec3, 8>& corners = outline->corners;
        const dvec3 right = corners[1] - corners[0];
        const dvec3 up = corners[2] - corners[0];
        const double metres = std::max(glm::length(right), glm::length(up));
        return {texels, frame().scene->origin + (corners[0] + corners[3]) / 2.0, metres * glm::normalize(right),
                metres * glm::normalize(up), corners[4] - corners[0]};
    }

    Inspection inspect(const dvec3& point) {
        return renderer.inspect(point - frame().scene->origin, {0, 1, 0}).value();
    }

    static constexpr double height = 2.5;
    static constexpr double side = 1.2;
    const dvec3 shaded{0.7, 0, -0.7};
    const dvec3 lit{-0.7, 0, 0.4};
    dvec3 plate{0};
};

TEST_P(MapPictures, DepthIsTheWayToTheFirstSurface) {
    sun().direction = {0.4, -1, 0.2};
    add_caster();
    draw(frame());
    const ShownMap map = shown(MapPicture::depth, inspect(shaded));
    const double margin = 2 * glm::length(map.right) / map.texels.width;
    int on_plate = 0;
    int on_floor = 0;
    for (int y = 0; y < map.texels.height; y += 5) {
        for (int x = 0; x < map.texels.width; x += 5) {
            const dvec3 start = map.point_at((dvec2(x, y) + 0.5) / dvec2(map.texels.size()));
            const auto way_to = [&](double level) { return (level - start.y) / map.deep.y; };
            const dvec3 from_plate = glm::abs(start + way_to(height) * map.deep - plate);
            const double outside = std::max(from_plate.x, from_plate.z) - side / 2;
            if (std::abs(outside) < margin || from_plate.x > 15 || from_plate.z > 15) continue;
            ++(outside < 0 ? on_plate : on_floor);
            const double expected = std::clamp(way_to(outside < 0 ? height : 0), 0.0, 1.0);
            ASSERT_NEAR(map.texels.at(x, y).r, expected, 1.5 / 255) << x << " " << y;
        }
    }
    EXPECT_GT(map.color_over(lit).r - map.color_over(plate).r, 0.02) << "the plate stands out";
    EXPECT_GT(on_plate, 10);
    EXPECT_GT(on_floor, 10);
}

TEST_P(MapPictures, MomentsShowTheMeanDepthAndItsSpreadAtEdges) {
    draw_every_page();
    add_caster();
    draw(frame());
    const ShownMap map = shown(MapPicture::moments, inspect(shaded));
    const vec3 caster = map.color_over(shaded);
    const vec3 ground = map.color_over(lit);
    EXPECT_GT(glm::distance(caster, ground), 0.02);
    const ShownMap depth = shown(MapPicture::depth, inspect(shaded));
    EXPECT_LT(glm::distance(caster, depth.color_over(shaded)), 0.01);
    const vec3 edge = map.color_over(shaded + dvec3(side / 2, 0, 0));
    EXPECT_GT(edge.r - edge.b, 0.05) << "is not orange";
    for (const dvec3 way : {dvec3(1, 0, 0), dvec3(-1, 0, 0), dvec3(0, 0, 1), dvec3(0, 0, -1)}) {
        EXPECT_LT(glm::distance(map.color_over(shaded + 0.4 * way), caster), 0.01);
        EXPECT_LT(glm::distance(map.color_over(shaded + 0.8 * way), ground), 0.01);
    }
}

INSTANTIATE_TEST_SUITE_P(All, MapPictures, testing::ValuesIn(test::technique_choices()), test::choice_name);

class PagePictures : public MapPictures {};

TEST_P(PagePictures, TellPagesThatAreAllLitFromThoseThatAreAllDark) {
    description.capture.size = {768, 512};  // So that whole pages lie in the plate's shadow.
    add_caster();
    draw(frame());
    const Inspection edge = inspect(shaded + dvec3(side / 2, 0, 0));
    const ShownMap map = shown(MapPicture::moments, edge);
    EXPECT_LT(glm::distance(map.color_over(lit), vec3(0.95, 0.9, 0.7)), 0.01);
    EXPECT_LT(glm::distance(map.color_over(shaded), vec3(0.1, 0.12, 0.3)), 0.01);
}

INSTANTIATE_TEST_SUITE_P(All, PagePictures, testing::Values("msm", "pcf"), test::choice_name);

}  // namespace
}  // namespace gnomon
