#include "cli/commands/commands.h"
#include "cli/commands/json.h"
#include "core/format.h"
#include "settings/settings_table.h"
#include "settings/techniques.h"

namespace gnomon {
namespace {

constexpr std::string_view introduction = R"(# Settings

Every key of a [scene file](scene-file.md), which `--set KEY=VALUE` can also override. `gnomon settings` prints this page.
No number may be larger than 1e12 in size, and "above 0" means 1e-12 or more.
)";

std::string range_text(const Range& range) {
    const Range any;
    if (range.max < any.max) return fmt::format("{} to {}", range.min, range.max);
    if (range.min == any.min) return "";
    return range.min > 0 ? "above 0" : "0 or more";
}

std::string allowed_text(const Setting& setting) {
    if (const auto* choice = std::get_if<Choice>(&setting.field))
        return fmt::format("`{}`", fmt::join(choice->names, "`, `"));
    if (std::holds_alternative<TechniqueField>(setting.field)) {
        std::string names;
        for (const Technique& technique : techniques()) names += fmt::format("`{}`, ", technique.name);
        return names + "or [a file](techniques.md)";
    }
    if (std::holds_alternative<bool*>(setting.field)) return "`true`, `false`";
    return setting.limits.empty() ? range_text(setting.range) : std::string(setting.limits);
}

std::string default_text(const Setting& setting) {
    if (std::holds_alternative<OptionalNumber>(setting.field) || !is_unset(setting)) return value_text(setting);
    return "";
}

std::string techniques_table() {
    std::string text =
        "\n## Techniques\n\nA bias that is left out, or `\"auto\"`, takes the technique's own value.\n\n"
        "| Technique | What it is | `depth_bias` | `normal_bias` | `moment_bias` | `bleed` "
        "|\n|---|---|---|---|---|---|\n";
    const auto unless_unused = [](double value) { return value != 0 ? fmt::format("{}", value) : "unused"; };
    for (const Technique& technique : techniques()) {
        if (technique.storage == MapStorage::none) continue;
        const Biases& own = technique.biases;
        text += fmt::format("| `{}` | {} | {} | {} | {} | {} |\n", technique.name, technique.summary, own.depth_bias,
                            own.normal_bias, unless_unused(own.moment_bias), unless_unused(own.bleed));
    }
    return text;
}

}  // namespace

Exit run_settings(const Options& options) {
    SceneDescription defaults = description_with_every_table();
    std::string text(introduction);
    Json json;
    for (const Table& table : tables_of(defaults)) {
        text += table.index ? fmt::format("\n## `[[{}]]`\n", table.kind) : fmt::format("\n## `[{}]`\n", table.kind);
        text += "\n| Key | Default | Values | Unit | Meaning |\n|---|---|---|---|---|\n";
        for (const Setting& setting : table.settings) {
            const std::string value = default_text(setting);
            text += fmt::format("| `{}` | {} | {} | {} | {} |\n", setting.key, value.empty() ? "" : "`" + value + "`",
                                allowed_text(setting), setting.unit, setting.help);
            json[fmt::format("{}.{}", table.kind, setting.key)] = {
                {"default", value}, {"unit", setting.unit}, {"help", setting.help}};
        }
    }
    print_result(options, json, text + techniques_table());
    return Exit::done;
}

}  // namespace gnomon
