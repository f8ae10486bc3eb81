// The two hash tables that the CPU and the shaders exchange: see shaders/pages/page_table.glsl.
#pragma once

#include <functional>
#include <map>

#include "render/pages/page_grid.h"

namespace gnomon {

/// For each page: in a request, the bits that say what pixels need of it; in the table, its slot.
using PageMap = std::map<Page, int>;

/// An upper bound on what both tables take for each page.
inline constexpr size_t table_bytes_per_page = 512;

class PageRequests {
public:
    /// Runs `mark`, whose shaders ask for pages, and waits for their list. If the list overflows, it runs again.
    PageMap collect(const std::function<void()>& mark);
    size_t bytes() const { return buffer_.bytes(); }

private:
    gl::Buffer buffer_{"page requests"};
    int bits_ = 12;
};

class PageTable {
public:
    void upload(const PageMap& slots);
    void bind() const { texture_.bind_as_image(glsl::page_table_image, GL_READ_ONLY); }
    size_t bytes() const { return texture_.bytes(); }

private:
    gl::Texture texture_;
};

}  // namespace gnomon
