#include "io/engine/baked_data.h"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "core/image_io.h"
#include "core/parallel.h"
#include "io/gltf/gl_numbers.h"
#include "io/lightmaps/srgb_page.h"

namespace gnomon::engine {
namespace {

/// Three 9-bit mantissas and a shared 5-bit exponent: RGB9_E5 (OpenGL 4.5, section 8.5.2).
uint32_t shared_exponent_texel(const vec3& light) {
    constexpr int mantissa_bits = 9;
    constexpr int exponent_bias = 15;
    constexpr float largest = 65408;
    const vec3 clamped = glm::clamp(light, 0.0F, largest);
    const float brightest = std::max({clamped.r, clamped.g, clamped.b});
    if (!(brightest > 0)) return 0;
    int exponent = std::max(std::ilogb(brightest) + 1, -exponent_bias);
    if (std::round(std::ldexp(brightest, mantissa_bits - exponent)) == 1 << mantissa_bits) ++exponent;
    const uvec3 mantissas(glm::round(clamped * std::ldexp(1.0F, mantissa_bits - exponent)));
    return mantissas.r | mantissas.g << mantissa_bits | mantissas.b << 2 * mantissa_bits |
           static_cast<uint32_t>(exponent + exponent_bias) << 3 * mantissa_bits;
}

std::vector<std::byte> zlib_stream(std::span<const std::byte> bytes) {
    constexpr int level = 3;  // Higher ones take several times as long, for a few percent.
    uLongf size = compressBound(static_cast<uLong>(bytes.size()));
    std::vector<std::byte> stream(size);
    if (compress2(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                  static_cast<uLong>(bytes.size()), level) != Z_OK) {
        fail("a layer of {} bytes cannot be compressed", bytes.size());
    }
    stream.resize(size);
    return stream;
}

/// The brightest 0.1% of the texels clip, so that one lamp does not take the 8 bits' precision from all the rest.
float white_of(const std::vector<Image<vec4>>& pages) {
    std::vector<float> peaks;
    for (const Image<vec4>& page : pages) {
        for (const vec4& texel : page.pixels) {
            if (const float peak = std::max({texel.r, texel.g, texel.b}); peak > 0) peaks.push_back(peak);
        }
    }
    if (peaks.empty()) return 1;
    constexpr int one_clips_in = 1000;
    const auto level = peaks.end() - 1 - std::ssize(peaks) / one_clips_in;
    std::ranges::nth_element(peaks, level);
    return *level;
}

Json probes_json(SceneDocument& document, const ProbeGrid& probes, const dvec3& scene_origin) {
    return {{"min", json_of(scene_origin + dvec3(probes.bounds.min))},
            {"max", json_of(scene_origin + dvec3(probes.bounds.max))},
            {"size", json_of(probes.size)},
            {"bufferView", document.add_view(zlib_stream(std::as_bytes(std::span(probes.cubes))))}};
}

}  // namespace

void add_lightmap_textures(SceneDocument& document, const BakedLighting& lighting) {
    if (lighting.pages.empty()) return;
    document.lightmap_intensity = white_of(lighting.pages);
    // The gutters are too narrow for mipmaps.
    const int sampler = document.add("samplers", {{"magFilter", gltf::filter_linear},
                                                  {"minFilter", gltf::filter_linear},
                                                  {"wrapS", gltf::wrap_clamp},
                                                  {"wrapT", gltf::wrap_clamp}});
    for (const Image<vec4>& page : lighting.pages) {
        const std::string png = encode_png(srgb_page(page, document.lightmap_intensity), Channels::rgb);
        const int view = document.add_view(std::as_bytes(std::span(png)));
        const std::string name = fmt::format("lightmap-{}", document.lightmap_textures.size());
        const int image = document.add("images", {{"name", name}, {"bufferView", view}, {"mimeType", "image/png"}});
        document.lightmap_textures.push_back(document.add("textures", {{"source", image}, {"sampler", sampler}}));
    }
}

void add_sky_image(SceneDocument& document, const Image<vec4>& picture) {
    if (picture.empty()) return;
    std::vector<uint32_t> texels(picture.pixels.size());
    std::ranges::transform(picture.pixels, texels.begin(),
                           [](const vec4& pixel) { return shared_exponent_texel(pixel); });
    const int view = document.add_view(zlib_stream(std::as_bytes(std::span(texels))));
    document.extend(document.root, baked_light_extension)["skyImage"] = {{"size", json_of(picture.size())},
                                                                         {"bufferView", view}};
}

void add_baked_data(SceneDocument& document, const BakedLighting& lighting, const dvec3& scene_origin) {
    struct Layer {
        std::string_view name;
        const char* format;
        int density;
        std::span<const std::byte> bytes;
    };
    std::vector<uint32_t> irradiance;
    std::vector<uint8_t> mask;
    for (const Image<vec4>& page : lighting.pages) {
        for (const vec4& texel : page.pixels) {
            irradiance.push_back(shared_exponent_texel(texel));
            mask.push_back(static_cast<uint8_t>(std::lround(std::clamp(texel.a, 0.0F, 1.0F) * UINT8_MAX)));
        }
    }
    std::vector<Layer> layers;
    if (!irradiance.empty()) layers.push_back({"irradiance", "rgb9e5", 1, std::as_bytes(std::span(irradiance))});
    if (!mask.empty() && lighting.has_mask) layers.push_back({"shadowmask", "r8", 1, std::as_bytes(std::span(mask))});
    for (const auto& layer : lighting.layers) {
        constexpr std::array formats{"r8", "rg8", "rgb8", "rgba8"};
        layers.push_back(
            {layer->name, formats[layer->channels - 1], layer->density, std::as_bytes(std::span(layer->bytes))});
    }
    std::vector<std::vector<std::byte>> streams(layers.size());
    parallel_for(layers.size(), [&](size_t index) { streams[index] = zlib_stream(layers[index].bytes); });

    Json json{{"pageSize", json_of(lighting.layout->page_size)},
              {"pages", lighting.pages.size()},
              {"layers", Json::object()}};
    for (size_t index = 0; index < layers.size(); ++index) {
        json["layers"][std::string(layers[index].name)] = {{"format", layers[index].format},
                                                           {"density", layers[index].density},
                                                           {"bufferView", document.add_view(streams[index])}};
    }
    if (!lighting.probes.cubes.empty()) json["probes"] = probes_json(document, lighting.probes, scene_origin);
    document.extend(document.root, baked_light_extension).update(json);
}

}  // namespace gnomon::engine
