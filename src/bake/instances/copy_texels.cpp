#include "bake/instances/copy_texels.h"

#include "core/bilinear.h"

namespace gnomon::bake {
namespace {

/// A point this close to a texel's centre, in texels, counts as on it. That allows for the rounding of the UVs.
constexpr float on_centre = 1.0F / 32;

vec2 nearest_centre(const vec2& point) {
    return glm::floor(point) + 0.5F;
}

/// Other layers hold numbers of lamps, or values that belong to those numbers, so they take the nearest texel.
bool can_interpolate(const BakedLayer& layer) {
    return belongs_to_shadowmask(layer.name) || layer.name == direction_name;
}

glm::mat2 edges_of(const FlatTriangle& triangle) {
    return {triangle[1] - triangle[0], triangle[2] - triangle[0]};
}

}  // namespace

TexelCopier::TexelCopier(const BakedLighting& source, const Pages& pages)
    : source_(source), size_(pages), pages_(pages.count, Image<vec4>(pages.size)) {
    for (const auto& layer : source.layers) {
        layers_.push_back({layer->name, layer->channels, layer->density});
        layers_.back().bytes.resize(pages.stored_cells() * layer->density * layer->density * layer->channels);
    }
}

void TexelCopier::write(const ivec2& texel, int page, const vec2& point, const glm::mat2& source_from_target) {
    const Image<vec4>& light = source_.pages[page];
    pages_[texel.y / size_.size.y].at(texel.x, texel.y % size_.size.y) =
        bilinear_at(point, light.size(), [&](const ivec2& at) { return light.at(at.x, at.y); });
    for (size_t index = 0; index < layers_.size(); ++index) {
        const BakedLayer& from = *source_.layers[index];
        const int density = from.density;
        const ivec2 size = density * light.size();
        const bool interpolates = can_interpolate(from);
        for (int part = 0; part < density * density; ++part) {
            const ivec2 within(part % density, part / density);
            const vec2 step = source_from_target * ((vec2(within) + 0.5F) / static_cast<float>(density) - 0.5F);
            vec2 fine = (point + glm::clamp(step, -0.5F, 0.5F)) * static_cast<float>(density);
            if (!interpolates) fine = nearest_centre(fine);
            const ivec2 target = density * texel + within;
            uint8_t* bytes =
                &layers_[index]
                     .bytes[(static_cast<size_t>(target.y) * density * size_.size.x + target.x) * from.channels];
            for (int channel = 0; channel < from.channels; ++channel) {
                const float value = bilinear_at(fine, size, [&](const ivec2& at) {
                    return static_cast<float>(
                        from.bytes[((static_cast<size_t>(page) * size.y + at.y) * size.x + at.x) * from.channels +
                                   channel]);
                });
                bytes[channel] = static_cast<uint8_t>(std::lround(value));
            }
        }
    }
}

void TexelCopier::copy(const SourceChart& chart, const ivec2& corner) {
    for (const TexelSpan& span : chart.flat.footprint) {
        for (ivec2 texel(span.first, span.y); texel.x <= span.last; ++texel.x)
            write(corner + texel, chart.page, vec2(chart.corner + texel) + 0.5F, glm::mat2(1));
    }
}

void TexelCopier::resample(const Tile& tile, std::span<const FlatTriangle> shared, const Faces& own,
                           const ivec2& corner) {
    for (const TileTexel& texel : tile.texels) {
        const FlatTriangle source = texels_of(own[texel.face], source_.layout->page_size);
        const glm::mat2 edges = edges_of(shared[texel.face]) * static_cast<float>(tile.scale);
        constexpr float min_area = 1e-12F;  // Keeps the inverse finite.
        const glm::mat2 source_from_target =
            std::abs(glm::determinant(edges)) > min_area ? edges_of(source) * glm::inverse(edges) : glm::mat2(0);
        const vec2 on_face = point_in(source, {texel.weights.y, texel.weights.z});
        const vec2 offset = source_from_target * texel.offset;
        // A chart owns the texels within two of its faces. Interpolation reads one further than the point.
        vec2 point = nearest_centre(on_face + offset);
        if (glm::any(glm::greaterThan(glm::abs(on_face + offset - point), vec2(on_centre))) ||
            glm::any(glm::greaterThan(glm::abs(point - on_face), vec2(filter_radius)))) {
            point = on_face + glm::clamp(offset, -1.0F, 1.0F);
        }
        write(corner + texel.position, own[texel.face].page, point, source_from_target);
    }
}

BakedLighting TexelCopier::finish() && {
    BakedLighting lighting = source_;
    lighting.layout = std::make_shared<const AtlasLayout>(AtlasLayout{size_.size, size_.count});
    lighting.pages = std::move(pages_);
    lighting.layers.clear();
    for (BakedLayer& layer : layers_) lighting.layers.push_back(std::make_shared<const BakedLayer>(std::move(layer)));
    return lighting;
}

}  // namespace gnomon::bake
