#include "desktop.h"

#include <arpa/inet.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include "core/error.h"
#include "core/progress.h"

namespace gnomon::test {
namespace {

std::string quoted(const Path& path) {
    std::string result = "'";
    for (const char callback : to_utf8(path))
        result += callback == '\'' ? std::string("'\\''") : std::string(1, callback);
    return result + "'";
}

std::string text_of(const Path& file) {
    return std::filesystem::exists(file) ? read_file(file) : "";
}

int run(const std::string& command) {
    Process process(command);
    eventually([&] { return process.exit_status().has_value(); });
    return process.exit_status().value_or(-1);
}

}  // namespace

bool eventually(const std::function<bool()>& done) {
    for (const Stopwatch clock; clock.seconds() < 120; std::this_thread::sleep_for(std::chrono::milliseconds(40))) {
        if (done()) return true;
    }
    return false;
}

Process::Process(const std::string& command) {
    const std::array<const char*, 4> arguments{"sh", "-c", command.c_str(), nullptr};
    if (posix_spawnp(&id_, "sh", nullptr, nullptr, const_cast<char**>(arguments.data()), environ) != 0) {
        fail("cannot start: {}", command);
    }
}

Process::~Process() {
    if (status_) return;
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
}

std::optional<int> Process::exit_status() {
    if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_) {
        status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    }
    return status_;
}

void Process::limit_memory(size_t headroom) const {
    std::ifstream status(fmt::format("/proc/{}/status", id_));
    for (std::string word; status >> word && word != "VmData:";) {
    }
    size_t kibibytes = 0;
    status >> kibibytes;
    const rlimit limit{1024 * kibibytes + headroom, 1024 * kibibytes + headroom};
    if (!status || prlimit(id_, RLIMIT_DATA, &limit, nullptr) != 0) fail("cannot limit the program's memory");
}

// -r turns key repeat off: on a busy machine, a key can stay down long enough to repeat.
Desktop::Desktop(const TempFolder& folder)
    : folder_(folder),
      server_(in_folder() + "exec Xvfb -displayfd 1 -screen 0 900x700x24 -nolisten tcp -noreset -r -fbdir . >display") {
    eventually([&] { return text_of(folder_ / "display").ends_with('\n') || server_.exit_status(); });
    if (server_.exit_status()) fail("Xvfb did not start; the tests of the window need xvfb and xdotool");
    display_ = "DISPLAY=:" + std::to_string(std::stoi(text_of(folder_ / "display")));
}

std::string Desktop::in_folder() const {
    // The program must not find the user's own compositor. Xvfb draws in software, so the commands do too.
    return fmt::format(
        "cd {0} && export XDG_RUNTIME_DIR={0} XDG_CACHE_HOME={1} MESA_SHADER_CACHE_DIR={2} GNOMON_DEVICE=software "
        "GNOMON_LOG_IDLE=1 && unset WAYLAND_DISPLAY && ",
        quoted(folder_.path()), quoted(folder_ / "cache"), quoted(build_folder() / "shader-cache"));
}

void Desktop::launch(const std::string& arguments) {
    std::filesystem::remove(folder_ / "log");
    log_read_ = 0;
    program_.emplace(
        fmt::format("{}exec env {} {} {} 2>log", in_folder(), display_, quoted(build_folder() / "gnomon"), arguments));
}

int Desktop::run_without_display(const std::string& arguments) const {
    return run(
        fmt::format("{}exec env -u DISPLAY {} {} 2>>log", in_folder(), quoted(build_folder() / "gnomon"), arguments));
}

void Desktop::xdotool(const std::string& arguments) const {
    if (run(fmt::format("exec env {} xdotool {}", display_, arguments)) != 0) fail("xdotool {} failed", arguments);
}

void Desktop::click(ivec2 place, int button) const {
    xdotool(fmt::format("mousemove {} {} click {}", place.x, place.y, button));
}

void Desktop::drag(ivec2 from, ivec2 to) const {
    xdotool(fmt::format("mousemove {} {} mousedown 1 mousemove {} {} mouseup 1", from.x, from.y, to.x, to.y));
}

bool Desktop::can_drop() {
    return std::filesystem::exists(build_folder() / "tests/drop_files");
}

void Desktop::drop(const std::string& name, ivec2 place) const {
    xdotool(fmt::format("mousemove {} {}", place.x, place.y));
    const std::string command =
        fmt::format("exec env {} {} {} {} {}", display_, quoted(build_folder() / "tests/drop_files"), place.x, place.y,
                    quoted(folder_ / name));
    if (run(command) != 0) fail("cannot drop {}", name);
}

bool Desktop::has_window_titled(const std::string& pattern) const {
    return run(fmt::format("exec env {} xdotool search --name '{}' >/dev/null", display_, pattern)) == 0;
}

bool Desktop::logs(const std::string& text) {
    size_t found = std::string::npos;
    eventually([&] {
        const bool ended = exit_status().has_value();
        found = log().find(text, log_read_);
        return found != std::string::npos || ended;
    });
    if (found != std::string::npos) log_read_ = found + text.size();
    return found != std::string::npos;
}

std::string Desktop::log() const {
    return text_of(folder_ / "log");
}

/// Xvfb keeps its screen in an XWD file: a big-endian header, a colour table, and then rows of BGRX.
Image<Rgba8> Desktop::screenshot(const Region& region) const {
    const std::string file = read_file(folder_ / "Xvfb_screen0");
    const auto header = [&](size_t word) {
        uint32_t value = 0;
        std::memcpy(&value, &file[4 * word], sizeof value);
        return size_t{ntohl(value)};
    };
    const size_t first_row = header(0) + 12 * header(19);
    const size_t bytes_per_row = header(12);
    Image<Rgba8> image(region.size);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const char* pixel = &file.at(first_row + (region.corner.y + y) * bytes_per_row + 4 * (region.corner.x + x));
            image.at(x, y) = Rgba8(pixel[2], pixel[1], pixel[0], 255);
        }
    }
    return image;
}

double changed_fraction(const Image<Rgba8>& first, const Image<Rgba8>& second) {
    double changed = 0;
    for (size_t index = 0; index < first.pixels.size(); ++index) {
        const Rgba8 one = first.pixels[index];
        const Rgba8 other = second.pixels.at(index);
        changed += std::abs(one.r - other.r) + std::abs(one.g - other.g) + std::abs(one.b - other.b) > 24 ? 1 : 0;
    }
    return changed / static_cast<double>(first.pixels.size());
}

}  // namespace gnomon::test
