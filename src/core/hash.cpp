#include "core/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/format.h"

namespace gnomon {

Hash& Hash::add_bytes(std::span<const std::byte> bytes) {
    const XXH128_hash_t part = XXH3_128bits(bytes.data(), bytes.size());
    const std::array<uint64_t, 4> chained{state_[0], state_[1], part.low64, part.high64};
    const XXH128_hash_t next = XXH3_128bits(chained.data(), sizeof(chained));
    state_ = {next.low64, next.high64};
    return *this;
}

std::string Hash::hex() const {
    return fmt::format("{:016x}{:016x}", state_[1], state_[0]);
}

}  // namespace gnomon
