#include "io/engine/mesh_copier.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "io/gltf/gltf.h"
#include "io/gltf/gltf_accessor.h"
#include "io/gltf/gltf_parts.h"

namespace gnomon::engine {
namespace {

constexpr int triangles_mode = 4;  // The lower ones are points and lines.

std::string uv_attribute(int set) {
    return fmt::format("TEXCOORD_{}", set);
}

/// A corner is named by its one vertex, so that all triangles which have it can share it.
SourceVertex source_vertex(const uvec3& corners, const vec3& weights) {
    for (int corner = 0; corner < 3; ++corner) {
        if (weights[corner] == 1) return {uvec3(corners[corner])};
    }
    return {corners, weights};
}

/// Where each of the model's triangles lies in the file's. Reading has dropped some, and turned others round.
std::vector<Piece> pieces_in_file(const gltf::File& file, JsonValue primitive, std::span<const uvec3> triangles,
                                  const Primitive& drawn) {
    const gltf::Accessor positions(file, primitive["attributes"]["POSITION"].index(), 3, 3);
    std::vector<TriangleCorners> wholes;
    wholes.reserve(triangles.size());
    for (const uvec3& each : triangles)
        wholes.push_back({dvec3(positions[each.x]), dvec3(positions[each.y]), dvec3(positions[each.z])});
    return locate_pieces(wholes, corners_of(drawn.mesh.triangles, drawn.positions));
}

}  // namespace

struct MeshCopier::Part {
    struct Vertex {
        SourceVertex source;
        vec2 front{0};
        vec2 back{0};

        std::string_view bytes() const { return {reinterpret_cast<const char*>(this), sizeof(*this)}; }
        bool operator==(const Vertex& other) const { return bytes() == other.bytes(); }
    };
    struct VertexHash {
        size_t operator()(const Vertex& vertex) const { return std::hash<std::string_view>()(vertex.bytes()); }
    };

    std::vector<uint32_t> indices;
    std::vector<SourceVertex> sources;
    Values front{.components = 2};
    Values back{.components = 2};
    std::unordered_map<Vertex, uint32_t, VertexHash> numbers;

    void add(const Vertex& vertex) {
        const auto [entry, is_new] = numbers.try_emplace(vertex, static_cast<uint32_t>(sources.size()));
        indices.push_back(entry->second);
        if (!is_new) return;
        sources.push_back(vertex.source);
        for (int axis = 0; axis < 2; ++axis) {
            front.numbers.push_back(vertex.front[axis]);
            back.numbers.push_back(vertex.back[axis]);
        }
    }
};

MeshCopier::MeshCopier(SceneDocument& document, SourceFile& source)
    : document_(document), source_(source), materials_(document, source) {
    for (const JsonValue mesh : source.file()["meshes"].elements()) {
        for (const JsonValue primitive : mesh["primitives"].elements()) {
            // Readers expect the first set to be the textures', so the lightmap's is never that one.
            int& sets = uv_sets_.try_emplace(primitive["material"].index(), 1).first->second;
            while (primitive["attributes"][uv_attribute(sets)].exists()) ++sets;
        }
    }
}

void MeshCopier::copy_attributes(Json& primitive, const std::function<int(int, const std::string&)>& copy) {
    const auto copy_all = [&](Json& attributes, std::string_view prefix) {
        Json copied = Json::object();
        for (const auto& [name, accessor] : attributes.items()) {
            if (name == back_uv_attribute) continue;  // An earlier bake's.
            try {
                copied[name] = copy(JsonValue(accessor).index(), std::string(prefix) + name);
            } catch (const Error&) {
                source_.report("vertex attributes that cannot be read", name);
            }
        }
        attributes = std::move(copied);
    };
    copy_all(primitive["attributes"], "");
    if (JsonValue(primitive)["targets"].size() > 0) {
        for (Json& target : primitive["targets"]) copy_all(target, morph_prefix);
    }
}

void MeshCopier::assign_materials(Json& primitive, const MaterialUse& use) {
    const auto assign = [&](Json& owner) {
        const int material = materials_.index_of(std::max(JsonValue(owner)["material"].index(), -1), use);
        owner["material"] = material;
    };
    assign(primitive);
    if (Json* variants = find_extension(primitive, variants_extension)) {
        for (Json& mapping : (*variants)["mappings"]) {
            assign(mapping);
            shift_indices(mapping, "variants", source_.first().variant);
        }
    }
}

Json MeshCopier::plain_primitive(Json primitive, const MaterialUse& use) {
    if (const int accessor = JsonValue(primitive)["indices"].index(); accessor >= 0) {
        const gltf::Accessor source(source_.file(), accessor, 1, 1);
        std::vector<uint32_t> indices(source.size());
        for (size_t at = 0; at < indices.size(); ++at)
            indices[at] = static_cast<uint32_t>(std::fmin(std::fmax(source.component(at, 0), 0), UINT32_MAX));
        if (indices.empty()) return {};
        primitive["indices"] = add_indices(document_, indices);
    }
    const int positions = JsonValue(primitive)["attributes"]["POSITION"].index();
    copy_attributes(primitive, [&](int accessor, const std::string& name) {
        const gltf::File& file = source_.file();
        if (positions >= 0 && gltf::accessor_size(file, accessor) != gltf::accessor_size(file, positions))
            fail("{}: accessor {} does not have a value for each vertex", file.name(), accessor);
        return source_.copy_accessor(accessor, name);
    });
    if (primitive["attributes"].empty()) return {};
    assign_materials(primitive, use);
    return primitive;
}

Json MeshCopier::part_primitive(Json primitive, const Part& part, const LightmapUse& use, bool casts_shadows) {
    copy_attributes(primitive, [&](int accessor, const std::string& name) {
        return add_values(document_, name, read_values(source_.file(), accessor, name, part.sources));
    });
    Json& attributes = primitive["attributes"];
    for (int set = 0; set < use.uv_set; ++set) {  // glTF allows no gap in their numbers.
        if (attributes.contains(uv_attribute(set))) continue;
        attributes[uv_attribute(set)] = add_values(document_, {}, {std::vector<float>(2 * part.sources.size()), 2});
    }
    attributes[uv_attribute(use.uv_set)] = add_values(document_, {}, part.front);
    if (use.back_page) attributes[uv_attribute(use.uv_set + 1)] = add_values(document_, {}, part.back);
    primitive["indices"] = add_indices(document_, part.indices);
    primitive.erase("mode");  // Strips and fans become lists.
    assign_materials(primitive, {use, casts_shadows});
    return primitive;
}

std::vector<Json> MeshCopier::lit_primitives(const Json& primitive, const Primitive& drawn, const LitTriangles& lit) {
    const JsonValue source(primitive);
    const std::vector<uvec3> triangles = gltf::file_triangles(source_.file(), source);
    std::vector<Piece> in_file;
    if (!source_.is_obj()) in_file = pieces_in_file(source_.file(), source, triangles, drawn);
    const int uv_set = uv_sets_.at(source["material"].index());
    std::map<LightmapUse, Part> parts;
    std::vector<bool> is_kept(triangles.size());
    for (size_t index = 0; index < lit.pieces.size(); ++index) {
        const Piece& piece = lit.pieces[index];
        const Piece outer = source_.is_obj() ? Piece{piece.whole} : in_file[piece.whole];
        const FacePlacement& front = lit.front[index];
        const FacePlacement& back = lit.back.empty() ? front : lit.back[index];
        Part& part = parts[{uv_set, front.page, lit.back.empty() ? std::nullopt : std::optional(back.page)}];
        for (int corner = 0; corner < 3; ++corner) {
            part.add({source_vertex(triangles[outer.whole], outer.corners * piece.corners[corner]), front.uvs[corner],
                      back.uvs[corner]});
        }
        is_kept[outer.whole] = true;
    }
    if (std::find(is_kept.begin(), is_kept.end(), false) != is_kept.end())
        source_.report("triangles that draw nothing", drawn.mesh.name);
    std::vector<Json> primitives;
    primitives.reserve(parts.size());
    for (const auto& [use, part] : parts)
        primitives.push_back(part_primitive(primitive, part, use, drawn.mesh.casts_shadows));
    return primitives;
}

const std::vector<int>& MeshCopier::indices_of(int mesh, const LitShape* lit, const std::set<const Primitive*>& sky) {
    const auto [entry, is_new] = indices_.try_emplace({mesh, lit, sky});
    if (!is_new) return entry->second;
    Json json = source_.copy_of("meshes", mesh);
    const std::vector<Primitive>& drawn = source_.model().shapes.at(mesh);
    Json primitives = Json::array();
    Json undrawn;
    size_t next = 0;  // Of `drawn`, which lacks the primitives that have no triangles.
    for (int index = 0; index < std::ssize(JsonValue(json)["primitives"]); ++index) {
        const Json& primitive = json["primitives"][index];
        if (primitive.is_null()) continue;  // Hidden by `part`.
        if (JsonValue(primitive)["mode"].int_or(triangles_mode) < triangles_mode) {
            source_.report("points and lines, which Gnomon does not draw", JsonValue(json)["name"].text());
            undrawn = primitive;
            continue;
        }
        const bool is_drawn = source_.is_obj() || (next < drawn.size() && drawn[next].file_index == index);
        const bool is_sky = is_drawn && sky.contains(&drawn[next]);
        const bool casts_shadows = !is_drawn || (drawn[next].mesh.casts_shadows && !is_sky);
        if (is_drawn && lit != nullptr && !(*lit)[next].pieces.empty()) {
            for (Json& part : lit_primitives(primitive, drawn[next], (*lit)[next]))
                primitives.push_back(std::move(part));
        } else if (Json plain = plain_primitive(primitive, {{}, casts_shadows, is_sky}); !plain.is_null()) {
            primitives.push_back(std::move(plain));
        } else {
            source_.report("empty primitives", JsonValue(json)["name"].text());
        }
        if (source_.is_obj()) {
            Json part{{"primitives", std::exchange(primitives, Json::array())}};
            if (!drawn[next].mesh.name.empty()) part["name"] = drawn[next].mesh.name;
            entry->second.push_back(document_.add("meshes", std::move(part)));
        }
        next += is_drawn ? 1 : 0;
    }
    if (source_.is_obj()) return entry->second;
    if (primitives.empty() && !undrawn.is_null()) {  // A mesh needs a primitive, so it gets a triangle without area.
        undrawn.erase("indices");
        undrawn["mode"] = triangles_mode;
        primitives.push_back(plain_primitive(undrawn, {}));
        primitives.back()["indices"] = add_indices(document_, std::vector<uint32_t>(3));
    }
    json["primitives"] = std::move(primitives);
    int index = source_.first().mesh + mesh;
    if (document_.root["meshes"][index].is_null()) {
        document_.root["meshes"][index] = std::move(json);
    } else {
        index = document_.add("meshes", std::move(json));
    }
    return entry->second = {index};
}

void MeshCopier::finish() {
    for (int mesh = 0; !source_.is_obj() && mesh < std::ssize(source_.file()["meshes"]); ++mesh) {
        if (document_.root["meshes"][source_.first().mesh + mesh].is_null()) indices_of(mesh, nullptr);
    }
    materials_.finish();
}

}  // namespace gnomon::engine
