#include "viewer/document.h"

#include "io/load_scene.h"
#include "io/load_sky.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "viewer/merge_edits.h"
#include "workflow/capture.h"

namespace gnomon::viewer {
namespace {

const std::string scene_topic = "scene";

std::vector<Path> files_of(const OpenScene& open) {
    std::vector<Path> files{open.file};
    std::ranges::copy(files_read_for(open.description, *open.scene), std::back_inserter(files));
    std::erase(files, open.description.shadow.technique->file);  // It reloads by itself, without the models.
    return files;
}

}  // namespace

Document::Document(const OpenScene& first, CallbackQueue& callbacks, Messages& messages)
    : messages_(messages), loader_(callbacks) {
    adopt(first);
}

void Document::open(const Path& file) {
    load(file, {}, false);
}

void Document::reload() {
    load(opened_.file, opened_.overrides, true);
}

void Document::reload_if_files_changed() {
    if (!loading() && watch_.poll()) reload();
}

void Document::load(const Path& file, const std::vector<std::string>& overrides, bool reloading) {
    const auto finish = [this, reloading](const OpenScene& scene) {
        const SceneDescription kept =
            reloading ? merge_edits(opened_.description, description(), scene.description) : scene.description;
        messages_.note(scene_topic,
                       fmt::format("{} {}", reloading ? "Reloaded" : "Opened", to_utf8(scene.file.filename())));
        adopt(scene);
        description() = kept;
        on_opened(reloading);
    };
    loader_.start(
        [file, overrides, finish](const TaskContext& context) {
            context.post([finish, scene = open_scene(file, overrides)] { finish(scene); });
        },
        messages_.error_handler(scene_topic));
}

void Document::adopt(const OpenScene& scene) {
    opened_ = edited_ = scene;
    loaded_models_ = scene.description.models;
    loaded_sky_ = scene.description.sky;
    watch_ = FileWatch(files_of(scene));
    messages_.warn(scene.warnings);
}

void Document::apply_edits() {
    if (loading()) return;
    const SkySettings& sky = description().sky;
    if (description().models != loaded_models_ || sky.image != loaded_sky_.image) {
        load_edited_files();
    } else if (sky != loaded_sky_) {
        edited_.sky.scale = sky.image.empty() ? load_sky(sky).scale : vec3(static_cast<float>(sky.intensity));
        loaded_sky_ = sky;
    }
}

void Document::load_edited_files() {
    const auto task = [this, models = description().models, sky = description().sky, loaded = loaded_models_,
                       old_scene = edited_.scene](const TaskContext& context) {
        Warnings already_reported;
        context.post([this, models, sky, scene = models == loaded ? old_scene : load_scene(models, already_reported),
                      new_sky = load_sky(sky)] {
            loaded_models_ = models;
            loaded_sky_ = sky;
            edited_.scene = scene;
            edited_.sky = new_sky;
            messages_.clear(scene_topic);
        });
    };
    loader_.start(task, [this](const std::string& message) {
        description().models = loaded_models_;
        description().sky = loaded_sky_;
        messages_.error(scene_topic, message);
    });
}

void Document::save_as(const Path& file, const Camera& camera) {
    if (lower_case_extension(file) != ".toml") fail("{}: a scene file's name ends in .toml", to_utf8(file));
    if (std::filesystem::exists(file)) fail("{}: already exists; choose a new name", to_utf8(file));
    write_file(file, scene_file_text(seen_from(description(), camera), std::filesystem::absolute(file).parent_path()));
    messages_.note("save", "Saved " + to_utf8(file));
}

}  // namespace gnomon::viewer
