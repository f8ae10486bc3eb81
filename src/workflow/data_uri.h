#pragma once

#include <string>
#include <string_view>

namespace gnomon {

/// An address that holds the bytes themselves, in base64, for a web page that needs no other file.
std::string data_uri(std::string_view media_type, std::string_view bytes);

}  // namespace gnomon
