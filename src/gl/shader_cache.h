// Mesa maps the index of its shader cache into memory as a sparse file. If the disk has no room for a page of it, the
// first touch of that page kills the process with SIGBUS.
#pragma once

namespace gnomon::gl {

/// Changes the environment, so call it before any thread or driver starts.
void disable_shader_cache_on_full_disk();

/// Gives the index all its blocks, so that the disk may fill up later. Call it once the driver has made the file.
void reserve_shader_cache_index();

}  // namespace gnomon::gl
