// Editing and loading. document_saving.cpp has the rest.
#include "viewer/files/document.h"

#include "io/load_sky.h"
#include "scene/light/resolve_lights.h"
#include "scene/model/model_instance.h"
#include "scene/model/parts.h"
#include "settings/scene_file.h"
#include "settings/techniques.h"
#include "viewer/editing/merge_edits.h"

namespace gnomon::viewer {
namespace {

const std::string scene_topic = "scene";

/// Empty for a model, and for a file that `open_scene` is going to refuse.
std::string scene_text_of(const Path& file) {
    std::error_code absent;
    return is_scene_file(file) && std::filesystem::file_size(file, absent) <= max_scene_file_bytes ? read_file(file)
                                                                                                   : "";
}

OpenScene editable(OpenScene open) {
    open.description = unresolved(std::move(open.description));
    return open;
}

}  // namespace

Document::Document(const OpenScene& first, CallbackQueue& callbacks, Messages& messages)
    : messages_(messages), loader_(callbacks) {
    const OpenScene scene = editable(first);
    adopt(scene, new_ids_for(scene.description), scene_text_of(scene.file));
    history_ = History(draft());
}

OpenScene Document::resolved() const {
    OpenScene open = edited_;
    resolve_lights(open.description, *open.scene, open.sky);
    std::string& shown = open.description.capture.light;  // It may be the sun of a sky that has been replaced.
    if (std::ranges::count(open.description.lights, shown, &Light::name) == 0) shown.clear();
    return open;
}

void Document::set_draft(Draft draft) {
    description() = std::move(draft.description);
    ids_ = std::move(draft.ids);
}

bool Document::has(ElementId id) const {
    return index_of(ids_.models, id) || index_of(ids_.lights, id) || index_of(ids_.cameras, id);
}

void Document::remove(ElementId id) {
    for_each_list([&](const auto& list) {
        const std::optional<size_t> index = index_of(ids_.*list.ids, id);
        if (!index) return;
        auto& elements = description().*list.elements;
        const bool is_light = list.kind == light_list.kind;
        if (!is_light && elements.size() == 1) fail("a scene needs a {}, and this is its last", list.kind);
        if (is_light && description().capture.light == elements[*index].name) description().capture.light.clear();
        elements.erase(elements.begin() + static_cast<ptrdiff_t>(*index));
        std::erase(ids_.*list.ids, id);
    });
}

void Document::use_technique(const TechniqueRef& technique) {
    ShadowSettings& shadow = description().shadow;
    left_techniques_[{shadow.technique->name, shadow.technique->file}] = shadow;
    if (const auto left = left_techniques_.find({technique->name, technique->file}); left != left_techniques_.end()) {
        const ShadowSettings& earlier = left->second;
        shadow.technique = earlier.technique;
        shadow.parameters = earlier.parameters;
        for (const auto bias : {&ShadowSettings::depth_bias, &ShadowSettings::normal_bias, &ShadowSettings::moment_bias,
                                &ShadowSettings::bleed})
            shadow.*bias = earlier.*bias;
    }
    shadow = with_technique(shadow, technique);
}

bool Document::has_open_step() const {
    return ids_ != history_.present().ids || !has_same_edits(history_.present().description, edited_.description);
}

void Document::end_step() {
    if (has_open_step()) history_.record(draft());
}

void Document::correct(const Callback& change) {
    const bool is_recorded = !has_open_step();
    change();
    if (is_recorded) history_.amend(draft());
}

void Document::undo() {
    end_step();
    history_.undo();
    restore_from_history();
}

void Document::redo() {
    end_step();
    history_.redo();
    restore_from_history();
}

void Document::restore_from_history() {
    set_draft({with_view_state(history_.present().description, description()), history_.present().ids});
}

void Document::open(const Path& file, const std::vector<std::string>& overrides) {
    load(file, overrides, false);
}

void Document::restore(DocumentState state) {
    loader_.cancel();
    DocumentState::operator=(std::move(state));
}

void Document::reload() {
    load(opened_.file, opened_.overrides, true);
}

void Document::reload_if_files_changed() {
    if (!loading() && watch_.poll()) reload();
}

void Document::load(const Path& file, const std::vector<std::string>& overrides, bool reloading) {
    const auto finish = [this, reloading, saves = saves_](const OpenScene& scene, const std::string& text) {
        if (reloading && saves != saves_) return reload();  // What it read is older than what has been saved.
        messages_.note(scene_topic,
                       fmt::format("{} {}", reloading ? "Reloaded" : "Opened", to_utf8(scene.file.filename())));
        if (reloading) {
            end_step();
            const Draft base{opened_.description, opened_ids_};
            const Draft theirs{scene.description, matching_ids(base, scene.description)};
            Draft merged = merge_edits(base, draft(), theirs);
            adopt(scene, theirs.ids, text);
            set_draft(std::move(merged));
            end_step();
        } else {
            adopt(scene, new_ids_for(scene.description), text);
            history_ = History(draft());
            left_techniques_.clear();
        }
        on_opened(reloading);
    };
    loader_.start(
        [file, overrides, finish](const TaskContext& context) {
            const std::string text = scene_text_of(file);  // First, so that a change in between counts as one on disk.
            context.post([finish, text, scene = editable(open_scene(file, overrides))] { finish(scene, text); });
        },
        messages_.error_handler(scene_topic));
}

void Document::adopt(const OpenScene& scene, const ElementIds& ids, std::string text) {
    opened_ = edited_ = scene;
    opened_ids_ = ids_ = ids;
    opened_text_ = std::move(text);
    loaded_models_ = scene.description.models;
    loaded_model_ids_ = ids.models;
    loaded_sky_ = scene.description.sky;
    model_files_.clear();
    reuse_models_of(*scene.scene);
    watch_ = FileWatch();
    watch_files_in_use();
    messages_.warn(scene.warnings);
}

void Document::watch_files_in_use() {
    std::vector<Path> files{edited_.file};
    std::ranges::copy(files_read_for(description(), *edited_.scene), std::back_inserter(files));
    std::erase(files, description().shadow.technique->file);  // It reloads by itself, without the models.
    if (files != watch_.paths()) watch_ = FileWatch(std::move(files));
}

bool Document::is_lone_model() const {
    const std::vector<ModelPlacement>& models = edited_.description.models;
    return is_model_file(opened_.file) && ids_.models.front() == opened_ids_.models.front() &&
           std::ranges::count(models, false, &ModelPlacement::ground) == 1;
}

/// Opens the model with its present turn and scale, and again with the override. Their difference is the edit.
void Document::refit_lone_model(const std::string& assignment, const Callback& then) {
    std::vector<std::string> overrides = opened_.overrides;
    ModelPlacement model = description().models.front();
    for (const Setting& setting : settings_of(model)) {
        if (setting.key == "rotation" || setting.key == "scale")
            overrides.push_back(fmt::format("model.0.{}={}", setting.key, value_text(setting)));
    }
    const auto finish = [this, then](const SceneDescription& before, const SceneDescription& after) {
        end_step();
        const Draft base{before, matching_ids(draft(), before)};
        set_draft(merge_edits(base, draft(), {after, matching_ids(base, after)}));
        end_step();
        then();
    };
    const auto task = [file = opened_.file, overrides, assignment, finish](const TaskContext& context) {
        std::vector<std::string> mended = overrides;
        mended.push_back(assignment);
        context.post([finish, before = unresolved(open_scene(file, overrides).description),
                      after = unresolved(open_scene(file, mended).description)] { finish(before, after); });
    };
    loader_.start(task, messages_.error_handler(scene_topic));
}

void Document::reuse_models_of(const Scene& scene) {
    for (const auto& instance : scene.model_instances)
        model_files_[instance->placement.file.lexically_normal()] = original_of(instance->model);
}

bool Document::is_loaded() const {
    return !loading() && edited_.description.models == loaded_models_ && edited_.description.sky == loaded_sky_;
}

void Document::apply_edits() {
    if (loading()) return;
    const SkySettings& sky = description().sky;
    if (description().models != loaded_models_ || sky.image != loaded_sky_.image) return load_edited_files();
    loaded_model_ids_ = ids_.models;
    if (sky != loaded_sky_) {
        edited_.sky = adjusted(edited_.sky, sky);
        loaded_sky_ = sky;
    }
}

void Document::load_edited_files() {
    const auto finish = [this, models = description().models, ids = ids_.models, settings = description().sky](
                            const std::shared_ptr<const Scene>& scene, const Sky& sky) {
        loaded_models_ = models;
        loaded_model_ids_ = ids;
        loaded_sky_ = settings;
        edited_.scene = scene;
        edited_.sky = sky;
        reuse_models_of(*scene);
        watch_files_in_use();
        messages_.clear(scene_topic);
    };
    const auto task = [finish, wanted = edited_, has_meshes = description().models == loaded_models_,
                       has_sky = description().sky == loaded_sky_, known = model_files_](const TaskContext& context) {
        Warnings already_reported;
        const SceneDescription& settings = wanted.description;
        context.post([finish, scene = has_meshes ? wanted.scene : load_scene(settings.models, already_reported, known),
                      sky = has_sky ? wanted.sky : load_sky(settings.sky)] { finish(scene, sky); });
    };
    loader_.start(task, [this](const std::string& message) {
        correct([&] {
            description().models = loaded_models_;
            ids_.models = loaded_model_ids_;
            description().sky = loaded_sky_;
        });
        messages_.error(scene_topic, message);
    });
}

}  // namespace gnomon::viewer
