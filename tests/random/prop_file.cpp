#include "prop_file.h"

#include <algorithm>

#include "core/image_io.h"
#include "shapes.h"
#include "support/gltf_builder.h"

namespace gnomon::test {
namespace {

using nlohmann::json;

template <typename Vector>
int add_vectors(GltfBuilder& file, const std::vector<Vector>& values) {
    const float* first = &values.front().x;
    return file.floats("VEC" + std::to_string(Vector::length()), {first, first + values.size() * Vector::length()});
}

/// Round holes with antialiased rims, or a gradient.
std::string alpha_texture(bool has_holes, Dice& dice) {
    constexpr int side = 128;
    const float period = dice.one_of({32.0F, 64.0F});
    const vec2 range{dice.between(0, 0.5F), dice.between(0.5F, 1.3F)};
    Image<Rgba8> image(ivec2(side), Rgba8(200));
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const float past_rim = glm::length(glm::mod(vec2(x, y), period) - period / 2) - period / 3;
            const float alpha = has_holes ? past_rim / 2 + 0.5F : glm::mix(range.x, range.y, 1.0F * x / side);
            image.at(x, y).a = static_cast<uint8_t>(255 * std::clamp(alpha, 0.0F, 1.0F));
        }
    }
    return encode_png(image, Channels::rgba);
}

void add_material(GltfBuilder& file, const std::set<Quirk>& quirks, Dice dice) {
    json material{{"doubleSided", !quirks.contains(Quirk::single_sided)}};
    json& pbr = material["pbrMetallicRoughness"] = {{"metallicFactor", 0}};
    const bool has_holes = quirks.contains(Quirk::cut_out) || quirks.contains(Quirk::blended_foliage);
    if (has_holes || quirks.contains(Quirk::veiled)) {
        file.add("images", {{"bufferView", file.add_view(alpha_texture(has_holes, dice))}, {"mimeType", "image/png"}});
        file.add("samplers", {{"wrapS", 33071}, {"wrapT", 33071}});
        pbr["baseColorTexture"]["index"] = file.add("textures", {{"source", 0}, {"sampler", 0}});
        material["alphaMode"] = quirks.contains(Quirk::cut_out) ? "MASK" : "BLEND";
    }
    if (quirks.contains(Quirk::blended) || quirks.contains(Quirk::vertex_alpha)) material["alphaMode"] = "BLEND";
    if (quirks.contains(Quirk::blended)) pbr["baseColorFactor"] = {1, 1, 1, dice.between(0.1F, 0.9F)};
    if (quirks.contains(Quirk::glass)) {
        pbr["baseColorFactor"] = {dice.between(0.2F, 1), dice.between(0.2F, 1), dice.between(0.2F, 1), 1};
        material["extensions"]["KHR_materials_transmission"]["transmissionFactor"] = 1;
    }
    file.add("materials", material);
}

/// The upper half follows a joint that bends over.
void add_skin(GltfBuilder& file, const Shape& shape, json& attributes, json& node) {
    std::vector<vec4> weights;
    std::vector<uint16_t> joints;
    for (const vec3& position : shape.positions) {
        const float share = glm::smoothstep(0.5F, 1.5F, position.y);
        weights.emplace_back(1 - share, share, 0, 0);
        joints.insert(joints.end(), {0, 1, 0, 0});
    }
    attributes["WEIGHTS_0"] = add_vectors(file, weights);
    attributes["JOINTS_0"] = file.shorts("VEC4", joints);
    const int tip = file.add("nodes", json::object());
    const int root = file.add("nodes", {{"children", {tip}}});
    file.document["scenes"][0]["nodes"].push_back(root);
    node["skin"] = file.add("skins", {{"joints", {root, tip}}});
    file.animate(tip, "rotation", {0, 2}, file.floats("VEC4", {0, 0, 0, 1, 0, 0, 0.38268F, 0.92388F}));
}

void add_instances(GltfBuilder& file, json& node, Dice dice) {
    std::vector<vec3> places, scales;
    for (int copy = dice.one_of({3, 12}); copy > 0; --copy) {
        places.push_back(dice.within({-3, 0, -3}, {3, 0.5F, 3}));
        scales.push_back(dice.between(0.3F, 0.7F) * vec3(dice.chance(0.3F) ? -1 : 1, 1, 1));
    }
    node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {{"TRANSLATION", add_vectors(file, places)},
                                                                   {"SCALE", add_vectors(file, scales)}};
}

Shape shape_of(const Prop& prop, Dice dice) {
    if (prop.shape == "ground") return make_ground(dice);
    if (prop.shape == "room") return make_room(dice);
    Shape shape = std::ranges::find(shape_kinds(), prop.shape, &ShapeKind::name)->make(dice);
    if (prop.quirks.contains(Quirk::modelled_twice)) model_twice(shape, prop.shape == "grass" || prop.shape == "crown");
    if (prop.quirks.contains(Quirk::duplicated)) {
        const std::vector<uint16_t> once = shape.indices;
        shape.indices.insert(shape.indices.end(), once.begin(), once.end());
    }
    return shape;
}

/// Every `step`th triangle of the shape again, moved by `move`.
template <typename Move>
json copied_primitive(GltfBuilder& file, const Shape& shape, size_t step, bool is_reversed, const json& material,
                      const Move& move) {
    std::vector<vec3> positions;
    for (size_t first = 0; first < shape.indices.size(); first += 3 * step) {
        for (const size_t corner : {0, is_reversed ? 2 : 1, is_reversed ? 1 : 2})
            positions.push_back(move(shape.positions[shape.indices[first + corner]]));
    }
    return {{"attributes", {{"POSITION", add_vectors(file, positions)}}},
            {"material", file.add("materials", material)}};
}

void add_companions(GltfBuilder& file, const Prop& prop, const Shape& shape, json& primitives) {
    if (prop.quirks.contains(Quirk::outlined) && !prop.quirks.contains(Quirk::skinned)) {
        Bounds box;
        for (const vec3& position : shape.positions) box.add(position);
        primitives.push_back(copied_primitive(file, shape, 1, true, json::object(),
                                              [&](const vec3& at) { return glm::mix(box.centre(), at, 1.03F); }));
    }
    if (prop.quirks.contains(Quirk::painted)) {
        primitives.push_back(copied_primitive(file, shape, 7, false, json::object(),
                                              [](const vec3& at) { return at + vec3(0, 0.002F, 0); }));
    }
    if (!prop.quirks.contains(Quirk::domed)) return;
    Dice dice(prop.seed);
    const Shape ball = std::ranges::find(shape_kinds(), "ball", &ShapeKind::name)->make(dice);
    Bounds box;
    for (const vec3& position : ball.positions) box.add(position);
    const json sky = copied_primitive(file, ball, 1, true, {{"emissiveFactor", {0.3, 0.4, 0.6}}},
                                      [&](const vec3& at) { return (at - box.centre()) * (600 / box.diagonal()); });
    file.document["scenes"][0]["nodes"].push_back(
        file.add("nodes", {{"mesh", file.add("meshes", {{"primitives", json::array({sky})}})}}));
}

std::string glb_of(const Prop& prop, Dice dice) {
    const Shape shape = shape_of(prop, Dice(dice.seed()));
    GltfBuilder file;
    add_material(file, prop.quirks, Dice(dice.seed()));
    json attributes{{"POSITION", add_vectors(file, shape.positions)}, {"TEXCOORD_0", add_vectors(file, shape.uvs)}};
    if (!shape.normals.empty()) attributes["NORMAL"] = add_vectors(file, shape.normals);
    if (prop.quirks.contains(Quirk::vertex_alpha)) {
        std::vector<vec4> colors;
        for (const vec2& uv : shape.uvs) colors.emplace_back(1, 1, 1, 1 - 0.8F * uv.y);
        attributes["COLOR_0"] = add_vectors(file, colors);
    }
    json node = json::object();
    if (prop.quirks.contains(Quirk::skinned)) {
        add_skin(file, shape, attributes, node);
    } else if (prop.quirks.contains(Quirk::instanced)) {
        add_instances(file, node, Dice(dice.seed()));
    }
    const json primitive{
        {"attributes", attributes}, {"indices", file.shorts("SCALAR", shape.indices)}, {"material", 0}};
    json primitives = json::array({primitive});
    add_companions(file, prop, shape, primitives);
    node["mesh"] = file.add("meshes", {{"primitives", primitives}});
    const int index = file.add("nodes", node);
    file.document["scenes"][0]["nodes"].push_back(index);
    return file.glb();
}

}  // namespace

ModelPlacement write_prop(const Prop& prop, const Path& file) {
    Dice dice(prop.seed);
    write_file(file, glb_of(prop, Dice(dice.seed())));
    ModelPlacement model{.file = file, .dynamic = prop.is_dynamic()};
    if (prop.shape == "ground") return model;
    model.rotation.y = dice.chance(0.3F) ? 0 : dice.between(0, 360);
    if (prop.shape == "room") return model;

    // Every number is drawn, so that taking a quirk back changes nothing else.
    model.position = dice.within({-3, 0, -3}, {3, 0, 3});
    model.scale = dvec3(dice.scale(0.5F, 1.5F));
    const dvec3 tilt = dice.within({-90, 0.3F, -40}, {90, 2.5F, 40});
    const dvec3 stretch = dice.within(vec3(0.3F), vec3(2));
    if (prop.quirks.contains(Quirk::tilted)) {
        model.rotation += dvec3(tilt.x, 0, tilt.z);
        model.position.y = tilt.y;
    }
    if (prop.quirks.contains(Quirk::uneven_scale)) model.scale *= stretch;
    if (prop.quirks.contains(Quirk::mirrored)) model.scale.x *= -1;
    if (prop.quirks.contains(Quirk::moving)) model.spin.y = 50;
    return model;
}

}  // namespace gnomon::test
