#include "io/lightmaps/import.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/bilinear.h"
#include "core/disjoint_sets.h"
#include "core/image_io.h"
#include "io/lightmaps/layer_files.h"
#include "io/lightmaps/probe_file.h"
#include "io/lightmaps/reflection_file.h"
#include "scene/light/lights.h"

namespace gnomon {
namespace {

constexpr size_t max_imported_texels = size_t{1} << 29;  // Of all imported lightmaps together: 8 GB.

float clamp_finite(float value, float most) {
    return std::fmin(std::fmax(value, 0.0F), most);  // NaN becomes 0.
}

/// Puts the mask into the alpha of the lightmap. The smaller of the two is resampled to the size of the larger.
Image<vec4> with_mask(const Image<vec4>& light, const Image<vec4>& mask) {
    Image<vec4> page(glm::max(light.size(), mask.size()));
    for (int y = 0; y < page.height; ++y) {
        for (int x = 0; x < page.width; ++x) {
            const vec2 uv = (vec2(x, y) + 0.5F) / vec2(page.size());
            const auto pick = [&](const Image<vec4>& image) {
                return image.size() == page.size() ? image.at(x, y) : bilinear(image, uv);
            };
            page.at(x, y) = vec4(vec3(pick(light)), clamp_finite(pick(mask).r, 1));
        }
    }
    return page;
}

Image<vec4> read_lightmap(const Path& file, const Path& mask, double scale) {
    const bool linear = holds_linear_light(file);
    Image<vec4> image = read_float_image(file);
    for (vec4& texel : image.pixels) {
        for (int channel = 0; channel < 3; ++channel) {
            const float light = linear ? texel[channel] : linear_from_srgb(texel[channel]);
            texel[channel] = clamp_finite(light * static_cast<float>(scale), largest_half);
        }
        texel.a = clamp_finite(texel.a, 1);
    }
    return mask.empty() ? image : with_mask(image, read_float_image(mask));
}

/// The connected component of each vertex.
std::vector<int> islands_of(const Mesh& mesh) {
    DisjointSets sets(mesh.positions.size());
    for (const uvec3& corners : mesh.triangles) {
        for (const uint32_t other : {corners.y, corners.z}) sets.join(other, corners.x);
    }
    std::vector<int> islands(mesh.positions.size());
    for (uint32_t vertex = 0; vertex < islands.size(); ++vertex) islands[vertex] = static_cast<int>(sets.find(vertex));
    return islands;
}

/// Empty unless one export holds all of the static scene, since its probes know nothing of other models.
Path reflection_file_of(const Scene& scene) {
    std::set<Path> folders;
    for (const ModelPlacement& model : scene.models) {
        if (!model.dynamic && !model.lightmap.empty()) folders.insert(model.lightmap.parent_path());
    }
    const auto is_imported = [&](const MeshInstance& mesh) { return !scene.models[mesh.model].lightmap.empty(); };
    if (folders.size() != 1 || !std::ranges::all_of(scene.static_instances, is_imported)) return {};
    const Path file = *folders.begin() / reflection_file_name;
    std::error_code absent;
    return std::filesystem::exists(file, absent) ? file : Path();
}

class Importer {
public:
    explicit Importer(const LayerImport& layers) : layers_(layers) {}

    ImportedLighting run(const Scene& scene, const BakeSettings& settings) && {
        for (const MeshInstance& instance : scene.static_instances) {
            const ModelPlacement& model = scene.models[instance.model];
            result_.meshes.push_back(model.lightmap.empty() ? MeshLayout{}
                                                            : layout_of(placed_static_mesh(scene, instance), model));
        }
        if (!settings.probes.empty()) result_.probes = read_probe_file(settings.probes, scene.origin);
        if (const Path file = reflection_file_of(scene); !file.empty())
            result_.reflection_places = read_reflection_file(file, scene.origin);
        result_.covered_texels = static_cast<size_t>(std::min(covered_, static_cast<double>(texels_)));
        return std::move(result_);
    }

private:
    int page_of(const Path& lightmap, const Path& mask, double scale) {
        const auto [entry, is_new] = pages_.try_emplace({lightmap, mask, scale}, static_cast<int>(pages_.size()));
        if (is_new) {
            const Image<vec4>& image = result_.images.emplace_back(read_lightmap(lightmap, mask, scale));
            result_.has_mask |= std::ranges::any_of(image.pixels, [](const vec4& texel) { return texel.a < 1; });
            result_.layers.push_back(mask.empty() ? read_layer_files(lightmap, image.size(), layers_) : BakedLayers());
            texels_ += image.pixels.size();
            if (texels_ > max_imported_texels)
                fail("{}: the lightmaps are over the limit of {} texels", to_utf8(lightmap), max_imported_texels);
        }
        return entry->second;
    }

    std::vector<FacePlacement> faces_of(const Mesh& mesh, const std::vector<vec2>& uvs, int page) {
        const std::vector<int> islands = islands_of(mesh);
        std::vector<FacePlacement> faces;
        for (const uvec3& corners : mesh.triangles) {
            FacePlacement& face =
                faces.emplace_back(FacePlacement{.page = page, .chart = charts_ + islands[corners.x]});
            for (int corner = 0; corner < 3; ++corner) face.uvs[corner] = glm::clamp(uvs[corners[corner]], 0.0F, 1.0F);
            const double area = glm::determinant(glm::dmat2(face.uvs[1] - face.uvs[0], face.uvs[2] - face.uvs[0])) / 2;
            covered_ += std::abs(area) * static_cast<double>(result_.images[page].pixels.size());
        }
        charts_ += static_cast<int>(islands.size());
        return faces;
    }

    MeshLayout layout_of(const Mesh& mesh, const ModelPlacement& model) {
        const std::vector<vec2>& uvs = own_lightmap_uvs(mesh);
        if (uvs.empty()) {
            fail("{}: mesh \"{}\" has no second UV set (glTF's TEXCOORD_1), which the lightmap {} needs",
                 to_utf8(model.file), mesh.name, to_utf8(model.lightmap.filename()));
        }
        const int page = page_of(model.lightmap, model.shadowmask, model.lightmap_scale);
        MeshLayout layout{.front = faces_of(mesh, uvs, page)};
        if (!mesh.back_uvs.empty()) {
            const int back =
                model.back_lightmap.empty() ? page : page_of(model.back_lightmap, {}, model.lightmap_scale);
            layout.back = faces_of(mesh, mesh.back_uvs, back);
        }
        return layout;
    }

    LayerImport layers_;
    ImportedLighting result_;
    std::map<std::tuple<Path, Path, double>, int> pages_;
    int charts_ = 0;
    size_t texels_ = 0;
    double covered_ = 0;
};

void add_warnings(const Scene& scene, std::span<const Light> lights, const BakeSettings& settings, bool has_mask,
                  Warnings& warnings) {
    const std::vector<ModelPlacement>& models = scene.models;
    for (size_t index = 0; index < models.size(); ++index) {
        const ModelPlacement& model = models[index];
        if (model.dynamic && !model.lightmap.empty()) {
            warnings.push_back(fmt::format("model.{}.lightmap: not used, since the model is dynamic", index));
        }
        if (model.lightmap.empty() && !(model.shadowmask.empty() && model.back_lightmap.empty())) {
            warnings.push_back(
                fmt::format("model.{}: shadowmask and back_lightmap are not used without a lightmap", index));
        }
    }
    const Light* sun = masked_sun(lights);
    const dvec3& baked_for = settings.sun_direction;
    constexpr double same_direction = 1e-6;  // In radians. Allows for rounding in a scene file.
    if (has_mask && sun != nullptr && baked_for != dvec3(0) &&
        glm::distance(glm::normalize(baked_for), glm::normalize(sun->direction)) > same_direction) {
        warnings.push_back(
            fmt::format("light.{}.direction: the lightmaps were baked for another (bake.sun_direction), "
                        "so a shadow map stands in for their mask",
                        sun->name));
    }
}

}  // namespace

std::shared_ptr<const ImportedLighting> import_lighting(const Scene& scene, std::span<const Light> lights,
                                                        const BakeSettings& settings, Warnings& warnings) {
    const auto has_lightmap = [](const ModelPlacement& model) { return !model.lightmap.empty(); };
    std::shared_ptr<const ImportedLighting> imported;
    if (std::ranges::any_of(scene.models, has_lightmap) || !settings.probes.empty()) {
        imported = std::make_shared<ImportedLighting>(
            Importer({settings, lights, scene.origin, warnings}).run(scene, settings));
    }
    add_warnings(scene, lights, settings, imported && imported->has_mask, warnings);
    return imported;
}

void add_imports(Hash& key, const Scene& scene, const BakeSettings& settings) {
    const auto add_file = [&](const Path& file) {
        if (file.empty()) return;
        std::error_code ignored;
        key.add(std::string_view(to_utf8(file))).add(std::filesystem::file_size(file, ignored));
        key.add(std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
    };
    for (const ModelPlacement& model : scene.models) {
        if (model.lightmap.empty()) continue;
        for (const Path* file : {&model.lightmap, &model.back_lightmap, &model.shadowmask}) add_file(*file);
        for (const Path* lightmap : {&model.lightmap, &model.back_lightmap}) {
            if (!lightmap->empty()) std::ranges::for_each(layer_files_of(*lightmap), add_file);
        }
        key.add(model.lightmap_scale).add(settings.shadowmask).add(settings.directional);
    }
    add_file(settings.probes);
    add_file(reflection_file_of(scene));
}

}  // namespace gnomon
