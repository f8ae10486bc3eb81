#include "recipe.h"

#include <fmt/format.h>

#include <array>

#include "prop_file.h"
#include "settings/scene_file.h"
#include "shapes.h"

namespace gnomon::test {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(Quirk::count)> quirk_names{
    "cut out",        "blended",    "veiled",       "blended foliage", "vertex alpha", "glass",
    "modelled twice", "duplicated", "single-sided", "tilted",          "mirrored",     "uneven scale",
    "instanced",      "skinned",    "moving",       "outlined",        "painted",      "domed"};

Prop random_prop(Dice& dice) {
    Prop prop{std::string(shape_kinds()[dice.below(static_cast<int>(shape_kinds().size()))].name), dice.seed()};
    constexpr int materials = static_cast<int>(Quirk::modelled_twice);
    if (dice.chance(0.3F)) prop.quirks.insert(static_cast<Quirk>(dice.below(materials)));
    for (int quirk = materials; quirk < static_cast<int>(Quirk::outlined); ++quirk) {
        if (dice.chance(quirk >= static_cast<int>(Quirk::skinned) ? 0.06F : 0.2F))
            prop.quirks.insert(static_cast<Quirk>(quirk));
    }
    return prop;
}

Light random_light(Dice& dice, bool is_indoors) {
    Light light{.name = "light", .bake = LightBake::indirect};
    light.type = dice.one_of({LightType::directional, LightType::directional, LightType::point, LightType::spot});
    const dvec3 to_light = dice.chance(0.1F) ? vec3(0, 1, 0) : dice.direction(12, 85);
    light.direction = -to_light;
    if (light.type == LightType::directional) {
        light.size = dice.one_of({0.0, 0.05, 0.53, 0.53, 2.0, 8.0});
        return light;
    }
    const double distance = dice.scale(2.5F, 80);
    light.position = is_indoors && dice.chance(0.6F) ? dvec3(dice.within({-3, 1, -3}, {3, 2.8F, 3}))
                                                     : distance * to_light + dvec3(0, 0.5, 0);
    light.intensity = 3 * glm::dot(light.position, light.position);
    light.size = dice.one_of({0.0, 0.05, 0.05, 0.15}) * std::max(glm::length(light.position) / 10, 1.0);
    light.direction = -light.position;
    light.angle = dice.between(25, 80);
    return light;
}

Camera random_camera(Dice& dice, bool is_indoors) {
    Camera camera{.name = "view", .target = dice.within({-1, 0, -1}, {1, 1, 1})};
    if (is_indoors) {
        camera.position = dice.direction(0, 0) * 3.0F + vec3(0, 1.7F, 0);
        camera.target.y += 1;
        camera.fov = 75;
        return camera;
    }
    const double distance = dice.scale(5, 30);
    camera.position = camera.target + distance * dvec3(dice.direction(15, 80));
    const double height = dice.between(4, 9);
    camera.fov = 2 * glm::degrees(std::atan(height / 2 / distance));
    if (dice.chance(0.15F)) camera.ortho_height = height;
    return camera;
}

}  // namespace

Recipe random_recipe(uint32_t seed) {
    Dice dice(seed);
    Recipe recipe;
    recipe.props.push_back({"ground", dice.seed()});
    const bool is_indoors = dice.chance(0.2F);
    if (is_indoors) recipe.props.push_back({"room", dice.seed()});
    for (int count = 1 + dice.below(5); count > 0; --count) recipe.props.push_back(random_prop(dice));
    recipe.light = random_light(dice, is_indoors);
    recipe.camera = random_camera(dice, is_indoors);
    if (dice.chance(0.1F)) recipe.origin = dice.within(vec3(-1e5F), vec3(1e5F));
    if (dice.chance(0.25F)) recipe.props.front().quirks.insert(Quirk::painted);
    if (dice.chance(0.1F)) recipe.props.front().quirks.insert(Quirk::domed);
    for (Prop& prop : recipe.props) {
        if (prop.shape == "ball" && dice.chance(0.4F)) prop.quirks.insert(Quirk::outlined);
    }
    return recipe;
}

std::vector<Recipe> simpler_recipes(const Recipe& recipe) {
    std::vector<Recipe> simpler;
    for (int index = 1; index < std::ssize(recipe.props); ++index) {
        std::vector<Prop>& props = simpler.emplace_back(recipe).props;
        props.erase(props.begin() + index);
    }
    for (size_t index = 0; index < recipe.props.size(); ++index) {
        for (const Quirk quirk : recipe.props[index].quirks)
            simpler.emplace_back(recipe).props[index].quirks.erase(quirk);
    }
    if (recipe.origin != dvec3(0)) simpler.emplace_back(recipe).origin = dvec3(0);
    return simpler;
}

std::string describe(const Recipe& recipe) {
    constexpr std::array light_names{"sun", "point light", "spot light"};
    std::string text =
        fmt::format("{} of size {:.2g}", light_names[static_cast<int>(recipe.light.type)], recipe.light.size);
    for (const Prop& prop : recipe.props) {
        text += "; " + prop.shape;
        for (const Quirk quirk : prop.quirks) text += fmt::format(", {}", quirk_names[static_cast<size_t>(quirk)]);
    }
    return recipe.origin == dvec3(0) ? text : text + "; far from the origin";
}

Path write_scene(const Recipe& recipe, const Path& folder) {
    SceneDescription description{.lights = {recipe.light}, .cameras = {recipe.camera}};
    for (const Prop& prop : recipe.props) {
        const Path file = folder / fmt::format("{}.glb", description.models.size());
        description.models.emplace_back(write_prop(prop, file)).position += recipe.origin;
    }
    description.lights.front().position += recipe.origin;
    description.cameras.front().position += recipe.origin;
    description.cameras.front().target += recipe.origin;
    description.capture = {.size = {240, 160}, .time = 0.8};
    description.bake.bounces = 0;  // Neither of these two changes a mask.
    description.bake.samples = 1;
    write_file(folder / "scene.toml", scene_file_text(description, folder));
    return folder / "scene.toml";
}

}  // namespace gnomon::test
