#include "workflow/data_uri.h"

#include <algorithm>
#include <cstdint>

#include "core/format.h"

namespace gnomon {

std::string data_uri(std::string_view media_type, std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text = fmt::format("data:{};base64,", media_type);
    for (size_t start = 0; start < bytes.size(); start += 3) {
        const size_t count = std::min<size_t>(bytes.size() - start, 3);
        uint32_t bits = 0;
        for (size_t byte = 0; byte < count; ++byte)
            bits |= static_cast<uint8_t>(bytes[start + byte]) << (16 - 8 * byte);
        for (size_t digit = 0; digit < 4; ++digit) text += digit <= count ? digits[bits >> (18 - 6 * digit) & 63] : '=';
    }
    return text;
}

}  // namespace gnomon
