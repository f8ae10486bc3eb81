#include "bake/finish/merge_imported.h"

#include <algorithm>
#include <set>
#include <utility>

#include "bake/finish/splines.h"
#include "bake/keys.h"
#include "core/image_io.h"
#include "core/parallel.h"

namespace gnomon::bake {
namespace {

constexpr int gutter = 2;  // The radius of a bicubic filter.

/// Copies an image into a page, and repeats its edge into the gutter as clamp-to-edge addressing would.
template <typename Convert>
void paste(Image<vec4>& page, const Image<vec4>& image, ivec2 corner, const Convert& convert) {
    const ivec2 first = glm::max(corner - gutter, 0);
    const ivec2 end = glm::min(corner + image.size() + gutter, page.size());
    for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
            const ivec2 source = glm::clamp(ivec2(x, y) - corner, ivec2(0), image.size() - 1);
            page.at(x, y) = convert(image.at(source.x, source.y));
        }
    }
}

/// The mask in a page's alpha, filtered as the renderer would, at a point given in texels.
uint8_t filtered_alpha(const Image<vec4>& page, const vec2& coord) {
    const float alpha = filter_mask(page.size(), coord, [&page](int x, int y) { return page.at(x, y).a; });
    return static_cast<uint8_t>(std::lround(alpha * UINT8_MAX));
}

int chart_count(const AtlasLayout& layout) {
    int count = 0;
    for (const MeshLayout& mesh : layout.meshes) {
        for (const std::vector<FacePlacement>* side : {&mesh.front, &mesh.back}) {
            for (const FacePlacement& face : *side) count = std::max(count, face.chart + 1);
        }
    }
    return count;
}

}  // namespace

MergedAtlas::MergedAtlas(std::shared_ptr<const AtlasLayout> own, std::shared_ptr<const ImportedLighting> imported)
    : own_(std::move(own)), imported_(std::move(imported)), tiles_(own_->pages, {own_->page_size}) {
    for (const Image<vec4>& image : imported_->images) tiles_.push_back({image.size()});
    AtlasLayout layout = *own_;
    pack(layout);
    const int own_charts = chart_count(*own_);
    for (size_t index = 0; index < layout.meshes.size(); ++index) {
        MeshLayout& mesh = layout.meshes[index];
        const bool is_imported = !imported_->meshes[index].front.empty();
        if (is_imported) mesh = imported_->meshes[index];
        for (std::vector<FacePlacement>* side : {&mesh.front, &mesh.back}) {
            for (FacePlacement& face : *side) {
                const Tile& tile = tiles_[face.page + (is_imported ? own_->pages : 0)];
                const vec2 page_size(layout.page_size);
                for (vec2& uv : face.uvs) uv = vec2(tile.corner) / page_size + uv * (vec2(tile.size) / page_size);
                face.page = tile.page;
                face.chart += is_imported ? own_charts : 0;
            }
        }
    }
    layout_ = std::make_shared<AtlasLayout>(std::move(layout));
}

/// Shelf packing, tallest first. A page is as large as the largest tile.
void MergedAtlas::pack(AtlasLayout& layout) {
    std::vector<Tile*> order;
    // With a page each, very many small tiles would exceed an array texture's layers.
    constexpr size_t many_tiles = 256;
    constexpr int shared_page_side = 2048;
    layout.page_size = ivec2(tiles_.size() > many_tiles ? shared_page_side : 0);
    layout.pages = 0;
    for (Tile& tile : tiles_) {
        order.push_back(&tile);
        layout.page_size = glm::max(layout.page_size, tile.size);
    }
    std::ranges::stable_sort(order, std::greater(), [](const Tile* tile) { return tile->size.y; });
    ivec2 cursor(0);
    int next_shelf = 0;
    for (Tile* tile : order) {
        if (cursor.x + tile->size.x > layout.page_size.x) cursor = {0, next_shelf};
        if (layout.pages == 0 || cursor.y + tile->size.y > layout.page_size.y) {
            ++layout.pages;
            cursor = {0, 0};
        }
        if (cursor.x == 0) next_shelf = cursor.y + tile->size.y + 2 * gutter;
        tile->corner = cursor;
        tile->page = layout.pages - 1;
        cursor.x += tile->size.x + 2 * gutter;
    }
}

/// A tile without the layer, or with a coarser one, gets the lightmap's alpha for the fine mask, even light for
/// the direction, and otherwise 1. A coarser tint is enlarged.
std::shared_ptr<const BakedLayer> MergedAtlas::repacked(const BakedLayers& sources,
                                                        const std::vector<Image<vec4>>& pages) const {
    if (sources.empty()) return nullptr;
    auto finest = std::ranges::max(sources, {}, [](const auto& source) { return source ? source->density : 0; });
    if (!finest) return nullptr;
    if (tiles_.size() == 1) return finest;
    const int density = finest->density;
    const size_t channels = finest->channels;
    const ivec2 size = density * layout_->page_size;
    if (std::max(size.x, size.y) > max_image_side) return nullptr;
    BakedLayer layer{finest->name, finest->channels, density};
    layer.bytes.assign(channels * size.x * size.y * layout_->pages,
                       layer.name == direction_name ? direction_zero : uint8_t{UINT8_MAX});
    for (int index = 0; index < std::ssize(tiles_); ++index) {
        const Tile& tile = tiles_[index];
        const BakedLayer* source = sources[index].get();
        if (source != nullptr && source->density != density && layer.name != shadowmask_tint_name) source = nullptr;
        if (source == nullptr && layer.name != fine_shadowmask_name) continue;
        const int coarser = source != nullptr ? density / source->density : 1;
        const ivec2 source_size = density / coarser * tile.size;
        const size_t source_row = index < own_->pages ? static_cast<size_t>(index) * source_size.y : 0;
        const ivec2 first = glm::max(density * tile.corner - gutter, 0);
        const ivec2 end = glm::min(density * (tile.corner + tile.size) + gutter, size);
        parallel_for(end.y - first.y, [&](size_t row) {
            const int y = first.y + static_cast<int>(row);
            uint8_t* target =
                &layer.bytes[((static_cast<size_t>(tile.page) * size.y + y) * size.x + first.x) * channels];
            for (int x = first.x; x < end.x; ++x, target += channels) {
                const ivec2 from =
                    glm::clamp((ivec2(x, y) - density * tile.corner) / coarser, ivec2(0), source_size - 1);
                if (source != nullptr) {
                    std::copy_n(&source->bytes[((source_row + from.y) * source_size.x + from.x) * channels], channels,
                                target);
                } else {
                    *target = filtered_alpha(pages[tile.page], (vec2(x, y) + 0.5F) / static_cast<float>(density));
                }
            }
        });
    }
    return std::make_shared<const BakedLayer>(std::move(layer));
}

void MergedAtlas::complete(BakedLighting& lighting, const BakeInput& input) const {
    const BakeSettings& settings = input.settings;
    const bool uses_mask = imported_->has_mask && settings.shadowmask && masked_sun(input.lights) != nullptr;
    const auto stored = [&](const vec3& light) { return settings.color ? light : vec3(luminance(light)); };

    std::vector<Image<vec4>> pages(layout_->pages, Image<vec4>(layout_->page_size, vec4(0, 0, 0, 1)));
    for (int index = 0; index < std::ssize(tiles_); ++index) {
        const Tile& tile = tiles_[index];
        if (index < own_->pages) {
            paste(pages[tile.page], lighting.pages[index], tile.corner, std::identity());
        } else {
            paste(pages[tile.page], imported_->images[index - own_->pages], tile.corner,
                  [&](const vec4& texel) { return vec4(stored(texel), uses_mask ? texel.a : 1); });
        }
    }
    std::set<std::string_view> names;
    const BakedLayers own_layers = std::exchange(lighting.layers, {});
    for (const auto& layer : own_layers) names.insert(layer->name);
    for (const BakedLayers& layers : imported_->layers) {
        for (const auto& layer : layers) names.insert(layer->name);
    }
    for (const std::string_view name : names) {
        BakedLayers sources(own_->pages, find_layer(own_layers, name));
        const bool is_switched_off = belongs_to_shadowmask(name) && !uses_mask;
        for (const BakedLayers& layers : imported_->layers)
            sources.push_back(is_switched_off ? nullptr : find_layer(layers, name));
        if (auto layer = repacked(sources, pages)) lighting.layers.push_back(std::move(layer));
    }
    lighting.layout = layout_;
    lighting.pages = std::move(pages);
    if (own_->pages == 0 && !imported_->images.empty()) {
        lighting.has_mask = false;
        lighting.mask_direction.reset();
    }
    lighting.has_mask |= uses_mask;
    if (uses_mask && settings.sun_direction != dvec3(0))
        lighting.mask_direction = glm::normalize(settings.sun_direction);
    if (!imported_->probes.cubes.empty()) {
        lighting.probes = imported_->probes;
        for (AmbientCube& cube : lighting.probes.cubes) std::ranges::transform(cube, cube.begin(), stored);
    }
}

}  // namespace gnomon::bake
