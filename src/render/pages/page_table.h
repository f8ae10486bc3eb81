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

private:
    std::array<int, 2> bits_{12, 12};  // A stage's list has 2^bits entries.
};

class PageTable {
public:
    void upload(const PageMap& slots);
    void bind() const { texture_.bind_as_image(glsl::page_table_image, GL_READ_ONLY); }

    /// Hides the pages that are not in the list of requests which is bound, until the next upload.
    void hide_unasked(gl::Programs& programs) const;

    size_t bytes() const { return texture_.bytes(); }

private:
    gl::Texture texture_;
};

}  // namespace gnomon
