// Every key of the scene file, declared once. The file, --set, the panel and the reference page all read this.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <variant>

#include "settings/description.h"

namespace gnomon {

/// One of a list of words.
struct Choice {
    std::vector<std::string_view> names;
    std::function<size_t()> get;
    std::function<void(size_t)> set;
};

/// A number whose default follows from other settings.
struct OptionalNumber {
    std::optional<double>* value;
    std::optional<double> automatic;  // What applies while unset, where that is one known number.
    double initial = 1;               // Otherwise, where the panel starts it.
};

/// A built-in technique's name, or a file's path. It is set with `set_technique`.
struct TechniqueField {
    ShadowSettings* shadow;
};

using Field = std::variant<bool*, int*, double*, OptionalNumber, dvec3*, ivec2*, std::string*, Path*, Choice,
                           std::vector<PathKey>*, std::vector<Part>*, TechniqueField, Parameters*>;

struct Range {
    double min = -1e12;
    double max = 1e12;
};

/// What a value must be besides in range.
enum class Rule {
    none,
    whole,
    odd,
    direction,  // Not the zero vector.
    scale,      // No component is zero; one number stands for all three.
};

/// A key bound to the field of one particular table. Bind a default-made table to learn the defaults.
struct Setting {
    std::string_view key;
    Field field;
    std::string_view unit;  // Empty for words, switches and plain factors.
    std::string_view help;
    Range range;                  // Values outside are refused.
    std::optional<Range> slider;  // What the panel offers; none for a free drag.
    bool logarithmic = false;
    bool is_color = false;
    Rule rule = Rule::none;
    std::string_view limits;   // For the reference page, where `range` is not all that is enforced.
    bool* is_named = nullptr;  // For a key that says something even at its default: whether it has been given.
};

/// All that a `part` can set.
struct PartValues {
    bool visible = true;
    bool cast_shadows = true;
    dvec3 color{1};
    double roughness = 1;
    double metalness = 0;
    bool operator==(const PartValues&) const = default;
};

std::vector<Setting> settings_of(ModelPlacement& model);
std::vector<Setting> settings_of(PartValues& part);
std::vector<Setting> settings_of(Light& light);
std::vector<Setting> settings_of(SkySettings& sky);
std::vector<Setting> settings_of(FogSettings& fog);
std::vector<Setting> settings_of(Camera& camera);
std::vector<Setting> settings_of(ShadowSettings& shadow);
std::vector<Setting> settings_of(ShadowmaskSettings& shadowmask);
std::vector<Setting> settings_of(BakeSettings& bake);
std::vector<Setting> settings_of(RenderSettings& render);
std::vector<Setting> settings_of(CaptureSettings& capture);

/// One table of a description, with its keys bound.
struct Table {
    std::string_view kind;        // "shadow", "light", ...
    std::optional<size_t> index;  // Set for the elements of [[model]], [[light]] and [[camera]].
    std::string name;             // An element's.
    std::vector<Setting> settings;
    std::function<void(std::string_view key)> on_read;  // If set, it is told of each key that a file or --set names.
};

/// In the order of a scene file.
std::vector<Table> tables_of(SceneDescription& description);

/// The defaults, with one model, one light and one camera, so that it has every kind of table.
SceneDescription description_with_every_table();

/// Leaves a list of tables with `count` default elements. Returns false if `kind` is no list.
bool reset_list(SceneDescription& description, std::string_view kind, size_t count);

/// Appends a default element to the models, the lights or the cameras.
void add_element(SceneDescription& description, std::string_view kind, const std::string& name);

/// The value as a scene file in `folder` has it. Without a folder, paths stay absolute.
std::string value_text(const Setting& setting, const Path& folder = {});

/// Whether two tables agree on a key: on its value, and where that matters, on whether it is named.
bool has_same_value(const Setting& first, const Setting& second);

/// An empty path, list of keys or table of parameters, or a number left automatic.
bool is_unset(const Setting& setting);

/// The words for the values of View, MaskMode and ToneCurve, in the enumerations' order.
std::span<const std::string_view> view_names();
std::span<const std::string_view> mask_mode_names();
std::span<const std::string_view> tone_curve_names();

}  // namespace gnomon
