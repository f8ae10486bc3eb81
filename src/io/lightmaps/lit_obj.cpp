#include "io/lightmaps/lit_obj.h"

#include <set>

#include "core/error.h"

namespace gnomon {
namespace {

class ObjWriter {
public:
    void add(const Primitive& primitive, const LitGroup& group, const dvec3& origin) {
        const Mesh& mesh = primitive.mesh;
        text += group.casts_shadows ? "o static\n" : "o no-shadows\n";
        for (const dvec3 position : primitive.positions)
            line("v {:.10g} {:.10g} {:.10g}\n", position.x + origin.x, position.y + origin.y, position.z + origin.z);
        add_side(mesh, false, group.front_page, mesh.triangles);
        // The back of a sheet has texels of its own, so it is a second face.
        std::vector<uvec3> backs;
        for (const uvec3& corners : mesh.triangles) {
            if (mesh.back_uvs.empty()) break;
            if (group.back_page != group.front_page || mesh.back_uvs[corners.x] != mesh.lightmap_uvs[corners.x])
                backs.emplace_back(corners.z, corners.y, corners.x);
        }
        if (!backs.empty()) add_side(mesh, true, group.back_page, backs);
        next_position_ += primitive.positions.size();
    }

    std::string text = fmt::format("mtllib {}\n", lit_mtl_name);
    std::set<std::pair<int, int>> materials;  // The scene's index, and the page.

private:
    template <typename... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
    }

    void add_side(const Mesh& mesh, bool is_back, int page, const std::vector<uvec3>& triangles) {
        // An OBJ's v runs up from the image's bottom.
        for (const vec2& uv : is_back ? mesh.back_uvs : mesh.lightmap_uvs) line("vt {} {}\n", uv.x, 1 - uv.y);
        for (vec3 normal : mesh.normals) {
            if (is_back) normal = -normal;
            line("vn {} {} {}\n", normal.x, normal.y, normal.z);
        }
        materials.emplace(mesh.material, page);
        line("usemtl material-{}-page-{}\n", mesh.material, page);
        for (const uvec3& corners : triangles) {
            text += 'f';
            for (int corner = 0; corner < 3; ++corner)
                line(" {0}/{1}/{1}", next_position_ + corners[corner], next_uv_ + corners[corner]);
            text += '\n';
        }
        next_uv_ += mesh.normals.size();
    }

    size_t next_position_ = 1;
    size_t next_uv_ = 1;  // Normals have the same numbers.
};

}  // namespace

LitObj lit_obj(const std::map<LitGroup, Model>& models, const Scene& scene, const std::vector<Path>& pages,
               float scale) {
    ObjWriter writer;
    for (const auto& [group, model] : models) {
        for (const std::vector<Primitive>& shape : model.shapes) writer.add(shape.front(), group, scene.origin);
    }
    std::string mtl;
    for (const auto& [material, page] : writer.materials) {
        const vec4& color = scene.materials[material].base_color;
        mtl += fmt::format("newmtl material-{0}-page-{1}\nKd {2} {3} {4}\nKa {5} {5} {5}\nmap_Ka {6}\n", material, page,
                           color.r, color.g, color.b, scale, to_utf8(pages[page].filename()));
    }
    return {std::move(writer.text), std::move(mtl)};
}

}  // namespace gnomon
