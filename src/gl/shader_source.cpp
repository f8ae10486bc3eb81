#include "gl/shader_source.h"

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <regex>
#include <set>
#include <sstream>

#include "core/error.h"
#include "gl/embedded_shaders.h"

namespace gnomon::gl {
namespace {

class Assembler {
public:
    Assembler(const ShaderFiles& files, const Defines& defines) : files_(files), defines_(defines) {}

    void add_line(std::string_view line, std::string origin) {
        source_.text.append(line).push_back('\n');
        source_.origins.push_back(std::move(origin));
    }

    void include(const std::string& name, const std::string& from) {
        if (!included_.insert(name).second) return;
        const auto file = files_.find(name);
        if (file == files_.end()) fail("{}: there is no shader file {}", from, name);
        constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
        std::istringstream lines(file->second.substr(file->second.starts_with(byte_order_mark) ? 3 : 0));
        int number = 0;
        for (std::string line; std::getline(lines, line);) {
            std::string origin = fmt::format("{}:{}", name, ++number);
            if (line.starts_with("#include")) {
                include(included_name(line), origin);
            } else {
                add_line(line, std::move(origin));
            }
        }
    }

    ShaderSource take() { return std::move(source_); }

private:
    std::string included_name(const std::string& line) const {
        std::string directive;
        std::string word;
        std::istringstream(line) >> directive >> std::quoted(word);
        const auto macro = defines_.values().find(word);
        return macro == defines_.values().end() ? word : macro->second;
    }

    const ShaderFiles& files_;
    const Defines& defines_;
    std::set<std::string> included_;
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
        return fmt::format("{}: {}", source.origins[0], log.substr(0, log.find('\n')));
    const size_t line = std::clamp<size_t>(std::stoul(match[1]), 1, source.origins.size());
    return fmt::format("{}: {}", source.origins[line - 1], match.str(2));
}

}  // namespace gnomon::gl
