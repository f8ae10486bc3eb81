// Compiles and links each distinct program in a folder that Mesa's MESA_SHADER_CAPTURE_PATH has filled.
#include <set>
#include <sstream>

#include "gl/headless_context.h"
#include "gl/programs.h"

namespace {

using namespace gnomon;

/// A capture has a heading for each stage, followed by its source.
void link(const std::string& capture) {
    const std::map<std::string, std::string> headings{
        {"[vertex shader]", "a.vert"}, {"[fragment shader]", "a.frag"}, {"[compute shader]", "a.comp"}};
    gl::ShaderFiles files;
    gl::ProgramKey key;
    std::istringstream lines(capture);
    for (std::string line; std::getline(lines, line);) {
        if (const auto heading = headings.find(line); heading != headings.end()) {
            key.stages.push_back(heading->second);
        } else if (!key.stages.empty() && !line.starts_with("#version")) {
            files[key.stages.back()].append(line).push_back('\n');
        }
    }
    const gl::Handle program = gl::build_program(files, key);
    gl::finish();
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 2) fail("usage: link_programs FOLDER");
        const std::shared_ptr<void> context = gl::open_headless_context({});
        std::set<std::string> captures;
        for (const auto& entry : std::filesystem::directory_iterator(argv[1])) captures.insert(read_file(entry));
        for (const std::string& capture : captures) link(capture);
        fmt::print("linked {} programs on {}\n", captures.size(), gl::device().renderer);
        return 0;
    } catch (const std::exception& error) {
        std::puts(error.what());
        return 1;
    }
}
