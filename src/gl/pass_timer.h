#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.h"

namespace gnomon::gl {

struct PassTime {
    std::string name;
    double milliseconds = 0;
};

/// Names passes for debuggers and, while it is enabled, times them in the way that the profile says.
class PassTimer {
public:
    /// Marks one pass for as long as it lives. Passes do not nest; those of one name add up.
    class Scope {
    public:
        Scope(PassTimer& timer, std::string_view name);
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        PassTimer& timer_;
        bool timed_;
        bool by_query_;
        Stopwatch clock_;
    };

    PassTimer() = default;
    ~PassTimer();
    PassTimer(const PassTimer&) = delete;
    PassTimer& operator=(const PassTimer&) = delete;

    void set_enabled(bool enabled) { enabled_ = enabled; }

    /// The passes since the last call, in the order they first ran. Waits for the GPU to finish them.
    std::vector<PassTime> collect();

private:
    struct Record {
        PassTime time;
        unsigned query = 0;
    };

    bool enabled_ = false;
    std::deque<Record> records_;
};

}  // namespace gnomon::gl
