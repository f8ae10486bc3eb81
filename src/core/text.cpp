#include "core/text.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "core/error.h"

namespace gnomon {

std::string_view text_of(std::string_view bytes, std::string_view name) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
    bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
    if (bytes.find('\0') != std::string_view::npos)
        fail("{}: is UTF-16 or binary, not UTF-8 text; save it as UTF-8", name);
    return bytes;
}

std::string read_text(const Path& path) {
    return std::string(text_of(read_file(path), to_utf8(path)));
}

std::string_view trimmed(std::string_view text) {
    const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string folded(std::string_view name) {
    utf8proc_uint8_t* mapped = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &mapped,
                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owned(mapped, std::free);
    return length < 0 ? std::string(name) : std::string(mapped, mapped + length);
}

Utf8Character first_character(std::string_view bytes) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), &code);
    return length > 0 ? Utf8Character{static_cast<char32_t>(code), static_cast<size_t>(length)} : Utf8Character();
}

bool is_utf8(std::string_view bytes) {
    return utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()), std::ssize(bytes), nullptr, 0,
                              UTF8PROC_STABLE) >= 0;
}

}  // namespace gnomon
