#include "core/ktx2.h"

#include "core/error.h"
#include "core/image_io.h"

#ifdef GNOMON_HAS_BASISU
#include <basisu_transcoder.h>

#include <mutex>
#endif

namespace gnomon {

bool is_ktx2(std::string_view bytes) {
    return bytes.starts_with("\xabKTX 20\xbb");
}

#ifdef GNOMON_HAS_BASISU

namespace {

ivec2 open_ktx2(basist::ktx2_transcoder& transcoder, std::string_view bytes, std::string_view name) {
    static std::once_flag once;
    std::call_once(once, basist::basisu_transcoder_init);
    if (!transcoder.init(bytes.data(), static_cast<uint32_t>(bytes.size())))
        fail("{}: the KTX2 image is damaged, or is neither ETC1S nor UASTC", name);
    check_image_size(transcoder.get_width(), transcoder.get_height(), name);
    return {transcoder.get_width(), transcoder.get_height()};
}

}  // namespace

bool can_decode_ktx2() {
    return true;
}

ivec2 ktx2_size(std::string_view bytes, std::string_view name) {
    basist::ktx2_transcoder transcoder;
    return open_ktx2(transcoder, bytes, name);
}

Image<Rgba8> decode_ktx2(std::string_view bytes, std::string_view name) {
    basist::ktx2_transcoder transcoder;
    Image<Rgba8> image(open_ktx2(transcoder, bytes, name));
    if (!transcoder.start_transcoding() ||
        !transcoder.transcode_image_level(0, 0, 0, image.pixels.data(), static_cast<uint32_t>(image.pixels.size()),
                                          basist::transcoder_texture_format::cTFRGBA32))
        fail("{}: the image is damaged or cut short", name);
    return image;
}

#else

bool can_decode_ktx2() {
    return false;
}

ivec2 ktx2_size(std::string_view /*bytes*/, std::string_view name) {
    fail("{}: is KTX2, which this build cannot decode; convert it to PNG with `ktx extract`", name);
}

Image<Rgba8> decode_ktx2(std::string_view bytes, std::string_view name) {
    return Image<Rgba8>(ktx2_size(bytes, name));
}

#endif

}  // namespace gnomon
