#include "stage.h"

#include <algorithm>

#include "bake/bake.h"
#include "io/load_scene.h"
#include "io/load_sky.h"

namespace gnomon::test {

Stage::Stage() {
    description.lights = {{.name = "sun", .direction = {0, -1, 0}}};
    description.cameras = {{.position = {0, 2, 7}, .target = {0, 0, 0}, .fov = 50}};
    description.capture.size = {192, 128};
    description.bake = {.texels_per_metre = 3, .bounces = 0, .samples = 8};
    add_plate({0, 0, 0}, 40);
}

Stage::~Stage() {
    validate_shaders();
}

ModelPlacement& Stage::add_model(const std::string& obj, std::string_view material) {
    const size_t index = description.models.size();
    folder.write(fmt::format("{}.mtl", index), fmt::format("newmtl m\n{}\n", material));
    const Path file =
        folder.write(fmt::format("{}.obj", index), fmt::format("mtllib {}.mtl\nusemtl m\n{}", index, obj));
    return description.models.emplace_back(ModelPlacement{.file = file});
}

ModelPlacement& Stage::add_plate(dvec3 position, double side, std::string_view material) {
    ModelPlacement& model =
        add_model("v -.5 0 .5\nv .5 0 .5\nv .5 0 -.5\nv -.5 0 -.5\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
                  material);
    model.position = position;
    model.scale = dvec3(side);
    return model;
}

ModelPlacement& Stage::add_box(dvec3 position, dvec3 size) {
    std::string obj;
    for (int i = 0; i < 8; ++i) obj += fmt::format("v {} {} {}\n", (i >> 2) - 0.5, (i >> 1 & 1) - 0.5, (i & 1) - 0.5);
    ModelPlacement& model =
        add_model(obj + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n", "Kd 0.5 0.5 0.5");
    model.position = position;
    model.scale = size;
    return model;
}

void Stage::choose(std::string_view technique) {
    const std::string name(technique.substr(0, technique.find('@')));
    description.shadow.technique =
        name == "esm" ? TechniqueRef(read_technique(source_folder() / "examples/techniques/esm.glsl")) : name;
    description.shadow.layout = technique.ends_with("@cascades") ? ShadowLayout::cascades : ShadowSettings().layout;
}

Frame Stage::frame(View view) {
    Warnings warnings;
    if (!scene_ || scene_->models != description.models) scene_ = load_scene(description.models, warnings);
    EXPECT_EQ(warnings, Warnings());
    Frame made = frame_of(description, scene_, load_sky(description.sky), camera());
    made.view = view;
    made.linear = true;
    made.baked = baked;
    return made;
}

void Stage::bake() {
    const Frame now = frame();
    const BakeInput input{now.scene, now.lights, now.sky, description.bake};
    baked = compose(*bake_lighting(input, {}).bake, input);
}

Image<vec4> Stage::draw(const Frame& frame) {
    renderer.draw(frame);
    return renderer.read_picture();
}

Image<vec4> Stage::draw_fresh(Frame frame) {
    frame.shadow.cache = false;
    frame.render.culling = Culling::frustum;
    Renderer fresh;
    fresh.draw(frame);
    return fresh.read_picture();
}

vec4 Stage::at(const Image<vec4>& picture, const Frame& frame, const dvec3& point) {
    const dvec2 place = frame.viewpoint.project(point - frame.scene->origin);
    if (std::abs(place.x) >= 1 || std::abs(place.y) >= 1) fail("the point is out of view");
    const ivec2 pixel = dvec2(1 + place.x, 1 - place.y) / 2.0 * dvec2(picture.size());
    return picture.at(pixel.x, pixel.y);
}

vec4 Stage::draw_at(View view, const dvec3& point) {
    const Frame now = frame(view);
    return at(draw(now), now, point);
}

float largest_difference(const Image<vec4>& first, const Image<vec4>& second) {
    if (first.size() != second.size()) return infinity;
    float largest = 0;
    for (size_t i = 0; i < first.pixels.size(); ++i) {
        const float difference = glm::distance(first.pixels[i], second.pixels[i]) / std::sqrt(3.0F);
        largest = std::isnan(difference) ? infinity : std::max(largest, difference);
    }
    return largest;
}

int count_differing(const Image<vec4>& first, const Image<vec4>& second, float tolerance) {
    int count = 0;
    for (size_t i = 0; i < first.pixels.size(); ++i) {
        const vec4 difference = glm::abs(first.pixels[i] - second.pixels.at(i));
        count += glm::all(glm::lessThanEqual(difference, vec4(tolerance))) ? 0 : 1;
    }
    return count;
}

std::vector<std::string> technique_choices() {
    std::vector<std::string> choices{"esm", "esm@cascades"};
    for (const Technique& technique : techniques()) {
        if (technique.storage == MapStorage::none) continue;
        for (const char* layout : {"", "@cascades"}) choices.push_back(technique.name + layout);
    }
    return choices;
}

std::string choice_name(const testing::TestParamInfo<std::string>& info) {
    std::string name = info.param;
    for (const char sign : {'-', '@'}) std::ranges::replace(name, sign, '_');
    return name;
}

}  // namespace gnomon::test
