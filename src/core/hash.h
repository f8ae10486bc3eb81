#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gnomon {

/// A running 128-bit XXH3 hash. Values are read as raw bytes, so their types must have no padding.
class Hash {
public:
    Hash& add_bytes(std::span<const std::byte> bytes);
    Hash& add(std::string_view text) { return add_bytes(std::as_bytes(std::span(text))); }

    template <typename T>
    requires std::is_trivially_copyable_v<T> Hash& add(const T& value) {
        return add_bytes(std::as_bytes(std::span(&value, 1)));
    }

    template <typename T>
    Hash& add(const std::vector<T>& values) {
        return add_bytes(std::as_bytes(std::span(values)));
    }

    std::string hex() const;
    bool operator==(const Hash&) const = default;

private:
    std::array<uint64_t, 2> state_{};
};

}  // namespace gnomon
