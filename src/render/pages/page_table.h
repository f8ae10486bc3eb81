// The two hash tables that the CPU and the shaders exchange: see shaders/pages/page_table.glsl.
#pragma once

#include <functional>

#include "render/pages/page_map.h"
#include "render/pass_context.h"

namespace gnomon {

/// An upper bound on what both tables take for each page.
inline constexpr size_t table_bytes_per_page = 512;

/// Passes whose shaders ask for pages. Either stage may be empty.
struct Marking {
    std::function<void()> coarse;
    std::function<void()> fine;
};

struct Requests {
    PageMap coarse;
    PageMap fine;
};

class PageRequests {
public:
    /// Runs the stages in turn, and waits once for both their lists. If a list overflows, they run again.
    Requests collect(const Marking& marking);

    /// Runs a fine stage that asks for no more than the last did, and leaves its list bound and unread.
    void repeat(const std::function<void()>& mark) { run({.fine = mark}); }

private:
    /// Returns the words that it has put into the buffer.
    std::vector<int> run(const Marking& marking);

    gl::Buffer buffer_{"page requests"};
    std::array<int, 2> bits_{12, 12};  // A stage's list has 2^bits entries.
};

class PageTable {
public:
    void upload(const PageMap& slots);
    void bind() const { texture_.bind_as_image(glsl::page_table_image, GL_READ_ONLY); }

    /// By the list of requests that is bound: see shaders/pages/revise_table.comp.
    void revise(gl::Programs& programs, bool is_coarse) const;

    size_t bytes() const { return texture_.bytes(); }

private:
    gl::Texture texture_;
};

}  // namespace gnomon
