#include "settings/techniques.h"

#include <algorithm>
#include <tuple>

#include "core/embedded_shaders.h"
#include "core/error.h"
#include "settings/technique_file.h"

namespace gnomon {
namespace {

std::vector<Technique> embedded_techniques() {
    std::vector<Technique> all;
    for (const EmbeddedShader& shader : embedded_shaders()) {
        const Path name(shader.name);
        if (name.parent_path() == "techniques") all.push_back(parse_technique(to_utf8(name.stem()), {}, shader.text));
    }
    std::ranges::stable_sort(all, {}, &Technique::order);
    return all;
}

}  // namespace

// Built-in techniques last as long as the program, so the pointer owns nothing.
TechniqueRef::TechniqueRef(const char* name) : technique_(std::shared_ptr<void>(), &technique_named(name)) {}

TechniqueRef::TechniqueRef(const std::string& name) : TechniqueRef(name.c_str()) {}

TechniqueRef::TechniqueRef(Technique technique) : technique_(std::make_shared<const Technique>(std::move(technique))) {}

std::strong_ordering TechniqueRef::operator<=>(const TechniqueRef& other) const {
    if (technique_ == other.technique_) return std::strong_ordering::equal;
    const auto identity = [](const Technique& technique) {
        return std::tie(technique.name, technique.hash, technique.file.native());
    };
    return identity(**this) <=> identity(*other);
}

bool TechniqueRef::operator==(const TechniqueRef& other) const {
    return std::is_eq(*this <=> other);
}

std::span<const Technique> techniques() {
    static const std::vector<Technique> all = embedded_techniques();
    return all;
}

const Technique& technique_named(std::string_view name) {
    const std::span<const Technique> all = techniques();
    const auto found = std::ranges::find(all, name, &Technique::name);
    if (found == all.end()) fail("shadow.technique: there is no technique \"{}\"", name);
    return *found;
}

std::string technique_key(const Technique& technique) {
    return technique.file.empty() ? technique.name : to_utf8(technique.file);
}

std::string source_name(const Technique& technique) {
    return technique.file.empty() ? fmt::format("techniques/{}.glsl", technique.name) : to_utf8(technique.file);
}

bool is_same_source(const Technique& first, const Technique& second) {
    return first.name == second.name && first.file == second.file;
}

const Parameter* find_parameter(const Technique& technique, std::string_view name) {
    const auto found = std::ranges::find(technique.parameters, name, &Parameter::name);
    return found != technique.parameters.end() ? &*found : nullptr;
}

Biases biases_of(const ShadowSettings& shadow) {
    const Biases& own = shadow.technique->biases;
    Biases biases{shadow.depth_bias.value_or(own.depth_bias), shadow.normal_bias.value_or(own.normal_bias),
                  shadow.moment_bias.value_or(own.moment_bias), shadow.bleed.value_or(own.bleed), shadow.parameters};
    biases.parameters.insert(own.parameters.begin(), own.parameters.end());
    return biases;
}

void set_technique(ShadowSettings& shadow, const TechniqueRef& technique) {
    const TechniqueRef old = shadow.technique;
    shadow.technique = technique;
    if (is_same_source(*old, *technique)) return;
    shadow.technique_has_changed = {};
    // One that neither has may be meant for a technique that is set later. `check_description` refuses it if not.
    std::erase_if(shadow.parameters, [&](const auto& entry) {
        const bool was_its_own = !old->problem.empty() || find_parameter(*old, entry.first) != nullptr;
        return was_its_own && find_parameter(*technique, entry.first) == nullptr;
    });
}

ShadowSettings with_technique(ShadowSettings shadow, const TechniqueRef& technique) {
    const Parameters before = std::exchange(shadow.parameters, {});
    if (is_same_source(*shadow.technique, *technique)) {
        for (const auto& [name, value] : before) {
            const Parameter* parameter = find_parameter(*technique, name);
            if (parameter == nullptr) continue;
            shadow.parameters[name] =
                std::clamp(parameter->is_integer ? std::round(value) : value, parameter->min, parameter->max);
        }
    } else {
        shadow.depth_bias = shadow.normal_bias = shadow.moment_bias = shadow.bleed = std::nullopt;
    }
    set_technique(shadow, technique);
    return shadow;
}

bool technique_uses_key(const Technique& technique, std::string_view key) {
    // A user's file may get its filter from an include.
    const auto mentions = [&](const char* word) {
        return !technique.file.empty() || technique.text.find(word) != std::string::npos;
    };
    const bool has_moments = technique.storage != MapStorage::depth;
    const bool is_blurred = has_moments && technique.storage != MapStorage::summed_area;
    if (key == "moment_bias") return technique.biases.moment_bias > 0;
    if (key == "bleed") return technique.biases.bleed > 0;
    if (key == "samples") return has_moments;
    if (key == "kernel") return is_blurred;
    if (key == "anisotropy") return is_blurred && technique.linear_texels;
    if (key == "blur") return has_moments ? !technique.soft : mentions("BLUR_TAPS");
    if (key == "pcss_taps") return !has_moments && mentions("PCSS_TAPS");
    return true;
}

}  // namespace gnomon
