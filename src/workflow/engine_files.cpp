#include "workflow/engine_files.h"

#include "bake/instances/instanced_atlas.h"
#include "bake/light/sky_light.h"
#include "io/import_context.h"
#include "preview_sources.h"
#include "scene/light/background.h"
#include "workflow/bake_input.h"
#include "workflow/data_uri.h"
#include "workflow/markup.h"

namespace gnomon {
namespace {

/// A browser lets a page that was opened from the disk read no file beside it. So a scene goes into the page, unless
/// it is large; the page then fetches it from its server, or asks for it.
std::string preview_html(std::string_view glb) {
    constexpr size_t max_embedded_bytes = size_t{32} << 20;
    const std::string address = glb.size() <= max_embedded_bytes ? data_uri("model/gltf-binary", glb) : scene_glb_name;
    const std::string script = joined_modules(preview_scripts);
    std::string page(preview_page);
    for (const auto& [mark, text] : {std::pair<std::string_view, std::string_view>{"/*script*/", script},
                                     {"/*tone curves*/", preview_tone_curves},
                                     {"{scene}", address}})
        page.replace(page.find(mark), mark.size(), text);
    return page;
}

}  // namespace

EngineFiles engine_files(const OpenScene& open, const BakedLighting& lighting) {
    EngineFiles result;
    try {
        SceneGlb glb = scene_glb(open.description, *open.scene,
                                 instanced_lighting(*open.scene, lighting, open.description.bake.max_atlas_size),
                                 {bake::SkyLight(bake_input_of(open).sky).mean_radiance(),
                                  background_picture(open.sky, open.scene->sky_dome.get())});
        result.files[preview_name] = preview_html(glb.bytes);
        result.files[scene_glb_name] = std::move(glb.bytes);
        result.not_kept = std::move(glb.not_kept);
    } catch (const Error& error) {
        fail("{} cannot be made, so nothing is exported: {}", scene_glb_name, error.what());
    }
    for (const auto& [kind, items] : result.not_kept) {
        ImportWarnings line;
        for (const std::string& item : items) line.add(kind, item);
        result.warnings.push_back(fmt::format("{} does not keep {}", scene_glb_name, line.summary()));
    }
    return result;
}

}  // namespace gnomon
