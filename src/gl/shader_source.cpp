#include "gl/shader_source.h"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <regex>
#include <set>
#include <sstream>

#include "core/embedded_shaders.h"
#include "core/error.h"
#include "core/text.h"

namespace gnomon::gl {
namespace {

class Assembler {
public:
    Assembler(const ShaderFiles& files, const Defines& defines) : files_(files), defines_(defines) {}

    void add_line(std::string_view line, std::string origin) {
        source_.text.append(line).push_back('\n');
        source_.origins.push_back(std::move(origin));
    }

    /// `word` is a file's name or a macro.
    void include(const std::string& word, const std::string& from) {
        const auto macro = defines_.values().find(word);
        const std::string& name = macro == defines_.values().end() ? word : macro->second;
        if (!included_.insert(name).second) return;
        if (const auto attached = defines_.attached().find(name); attached != defines_.attached().end())
            return add_lines(attached->second.name, attached->second.text, true);
        const auto file = files_.find(name);
        if (file == files_.end()) fail("{}: there is no shader file {} among Gnomon's", from, name);
        add_lines(name, file->second, false);
    }

    ShaderSource take() { return std::move(source_); }

private:
    void add_lines(const std::string& name, const std::string& text, bool is_attached) {
        std::istringstream lines{std::string(text_of(text, name))};
        int number = 0;
        for (std::string line; std::getline(lines, line);) {
            std::string origin = fmt::format("{}{}:{}", is_attached ? "" : context_, name, ++number);
            if (const std::optional<std::string> word = included_word(line)) {
                if (is_attached) context_ = origin + ": in ";
                include(*word, origin);
            } else if (is_attached && without_indent(line).starts_with("#extension")) {
                // GLSL allows it only before any code, so it moves to just after the version.
                source_.text.insert(source_.text.find('\n') + 1, line + '\n');
                source_.origins.insert(source_.origins.begin() + 1, std::move(origin));
            } else {
                add_line(line, std::move(origin));
            }
        }
        if (is_attached && number > 0) context_ = name + ": in ";
    }

    static std::string_view without_indent(std::string_view line) {
        return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    }

    static std::optional<std::string> included_word(std::string_view line) {
        constexpr std::string_view directive = "#include";
        line = without_indent(line);
        if (!line.starts_with(directive)) return {};
        std::string word;
        std::istringstream(std::string(line.substr(directive.size()))) >> std::quoted(word, '"', '\0');
        std::ranges::replace(word, '\\', '/');
        return word;
    }

    const ShaderFiles& files_;
    const Defines& defines_;
    std::set<std::string> included_;
    std::string context_;  // Starts the origins of the lines that follow an attached file.
    ShaderSource source_;
};

}  // namespace

ShaderFiles read_shader_files(const std::optional<Path>& folder) {
    ShaderFiles files;
    if (!folder) {
        for (const EmbeddedShader& shader : embedded_shaders()) files[shader.name] = shader.text;
        return files;
    }
    std::error_code error;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*folder, error)) {
        if (entry.is_regular_file()) files[to_utf8(entry.path().lexically_relative(*folder))] = read_file(entry);
    }
    if (error) fail("{}: cannot read the shaders: {}", to_utf8(*folder), error.message());
    return files;
}

Defines& Defines::set(const std::string& name, std::string value) {
    values_[name] = std::move(value);
    return *this;
}

Defines& Defines::attach(const std::string& macro, AttachedFile file) {
    attached_[macro] = std::move(file);
    return *this;
}

Defines& Defines::select(std::string_view kind, std::string_view name) {
    std::string macro = fmt::format("{}_{}", kind, name);
    for (char& letter : macro) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return set(macro, 1);
}

ShaderSource assemble_shader(const ShaderFiles& files, const std::string& name, const Defines& defines) {
    Assembler assembler(files, defines);
    assembler.add_line("#version 450 core", name);
    for (const auto& [macro, value] : defines.values())
        assembler.add_line(fmt::format("#define {} {}", macro, value), name);
    assembler.include(name, "shaders");
    return assembler.take();
}

std::string first_error(const ShaderSource& source, const std::string& log) {
    // Mesa writes "0:12(5): error: text", NVIDIA "0(12) : error C1: text", AMD and Intel "ERROR: 0:12: text".
    static const std::regex located(R"((?:ERROR: 0:|0[:(])(\d{1,7})(?:\(\d+\)|\) )?: (?!warning)([^\r\n]*))");
    std::smatch match;
    if (!std::regex_search(log, match, located))
        return fmt::format("{}: {}", source.origins.back(), log.substr(0, log.find('\n')));
    const size_t line = std::clamp<size_t>(std::stoul(match[1]), 1, source.origins.size());
    return fmt::format("{}: {}", source.origins[line - 1], match.str(2));
}

}  // namespace gnomon::gl
