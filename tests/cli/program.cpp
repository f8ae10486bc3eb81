#include "program.h"

#include <cstdlib>

#include "core/format.h"
#include "core/image_io.h"

namespace gnomon::test {
namespace {

std::string shell_word(const std::string& text) {
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string(R"('"'"')") : std::string(1, letter);
    return word + "'";
}

}  // namespace

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Words set(const Words& assignments) {
    Words words;
    for (const std::string& assignment : assignments) words = words + Words{"--set", assignment};
    return words;
}

std::string case_scene(const std::string& name) {
    return to_utf8(source_folder() / "tests/data/cases" / (name + ".toml"));
}

Outcome Program::run_shell(const std::string& command) const {
    const std::string line = fmt::format(
        "cd {0} && unset DISPLAY WAYLAND_DISPLAY && export GNOMON_GL_DEBUG=1 XDG_CACHE_HOME={1}/cache "
        "XDG_RUNTIME_DIR={1} PATH={2}:\"$PATH\" "
        "MESA_SHADER_CACHE_DIR={2}/tests/shader-cache && {3} >{1}/output 2>{1}/errors; echo $? >{1}/status",
        shell_word(to_utf8(folder.path())), shell_word(to_utf8(scratch_.path())), shell_word(to_utf8(build_folder())),
        command);
    EXPECT_EQ(std::system(line.c_str()), 0);
    return {std::stoi(read_file(scratch_ / "status")), read_file(scratch_ / "output"), read_file(scratch_ / "errors")};
}

Outcome Program::run(const Words& arguments) const {
    std::string command = "gnomon";
    for (const std::string& argument : arguments) command.append(" ").append(shell_word(argument));
    return run_shell(command);
}

nlohmann::json Program::succeed(const Words& arguments) const {
    const Outcome outcome = run(arguments + Words{"--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    EXPECT_THAT(outcome.errors, testing::Not(testing::HasSubstr("OpenGL:")));
    return nlohmann::json::parse(outcome.output);
}

void Program::expect_refusal(const Words& arguments, int status, const std::string& cause) const {
    const Outcome outcome = run(arguments);
    SCOPED_TRACE(testing::PrintToString(arguments));
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.errors, testing::HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 1) << outcome.errors;
    EXPECT_EQ(outcome.output, "");
}

Image<vec4> Program::picture(const std::string& name) const {
    return read_float_image(folder / name);
}

double Program::difference(const std::string& first, const std::string& second) const {
    return succeed({"diff", first, second}).at("error");
}

}  // namespace gnomon::test
