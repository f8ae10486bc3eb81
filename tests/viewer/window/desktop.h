// Runs the real program on a virtual X screen, and drives it with the mouse, the keys and screenshots.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/image.h"
#include "support/folders.h"

namespace gnomon::test {

/// Polls until `done` holds. The limit of two minutes only ends a test that hangs: no test waits for a time.
bool eventually(const std::function<bool()>& done);

/// A shell command that is terminated when the object is destroyed.
class Process {
public:
    explicit Process(const std::string& command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// None while it runs; 128 plus the signal's number if one ended it.
    std::optional<int> exit_status();

    /// From now on, it can allocate only this many more bytes.
    void limit_memory(size_t headroom) const;

private:
    pid_t id_ = 0;
    std::optional<int> status_;
};

struct Region {
    ivec2 corner;
    ivec2 size;
};

class Desktop {
public:
    /// Programs run in `folder`, which also holds their bake cache.
    explicit Desktop(const TempFolder& folder);

    /// Starts `gnomon ARGUMENTS`, whose standard error becomes the log.
    void launch(const std::string& arguments);
    std::optional<int> exit_status() { return program_ ? program_->exit_status() : std::nullopt; }

    void limit_memory(size_t headroom) const {
        if (program_) program_->limit_memory(headroom);
    }

    /// Runs `gnomon ARGUMENTS` to its end, with no display, and returns its exit status.
    int run_without_display(const std::string& arguments) const;

    void xdotool(const std::string& arguments) const;
    void click(ivec2 place, int button = 1) const;
    void drag(ivec2 from, ivec2 to) const;

    /// Drops a file of the folder on the window, as a file manager does.
    static bool can_drop();
    void drop(const std::string& name, ivec2 place) const;

    bool has_window_titled(const std::string& pattern) const;

    /// Waits for the text to appear in the log, after what was last waited for.
    bool logs(const std::string& text);
    std::string log() const;

    Image<Rgba8> screenshot(const Region& region) const;

private:
    std::string in_folder() const;

    const TempFolder& folder_;
    Process server_;
    std::string display_;
    std::optional<Process> program_;
    size_t log_read_ = 0;
};

/// The share of pixels that differ clearly between two pictures of one size.
double changed_fraction(const Image<Rgba8>& first, const Image<Rgba8>& second);

}  // namespace gnomon::test
