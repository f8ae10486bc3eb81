#include "workflow/sweep/contact_sheet.h"

#include <stb_easy_font.h>

#include <algorithm>
#include <array>

#include "core/format.h"
#include "core/image_io.h"

namespace gnomon {
namespace {

// In pixels.
constexpr int max_thumbnail_side = 480;
constexpr int min_cell_width = 440;  // Holds a line of figures.
constexpr int cell_gap = 16;
constexpr int font_scale = 2;
constexpr int caption_line = 12 * font_scale;

constexpr int max_grid_side = 16;  // Pictures.

/// The font has only ASCII. A line that is too long loses its start, since values differ at their ends.
std::string printable_line(std::string_view text, int width) {
    std::string line;
    for (const char letter : text) {
        const bool continues_character = (letter & 0xC0) == 0x80;
        if (!continues_character) line += letter >= ' ' && letter <= '~' ? letter : '?';
    }
    if (std::ssize(line) > width) line.erase(0, line.size() - width);  // No letter is narrower than a pixel.
    while (font_scale * stb_easy_font_width(line.data()) > width) line.replace(0, 4, "...");
    return line;
}

void draw_line(Image<Rgba8>& sheet, ivec2 corner, std::string line, uint8_t grey) {
    using Quad = std::array<vec4, 4>;  // Its corners, clockwise from the top left, in x and y.
    constexpr size_t max_quads_per_letter = 16;
    std::vector<Quad> quads(max_quads_per_letter * line.size());
    quads.resize(
        stb_easy_font_print(0, 0, line.data(), nullptr, quads.data(), static_cast<int>(sizeof(Quad) * quads.size())));
    for (const Quad& quad : quads) {
        const ivec2 from = corner + font_scale * ivec2(quad[0].x, quad[0].y);
        const ivec2 to = glm::min(corner + font_scale * ivec2(quad[2].x, quad[2].y), sheet.size());
        for (int y = from.y; y < to.y; ++y) {
            for (int x = from.x; x < to.x; ++x) sheet.at(x, y) = Rgba8(grey);
        }
    }
}

std::vector<std::string> caption_of(const Sweep& result, size_t index) {
    const SweepRow& row = result.rows[index];
    std::vector<std::string> lines;
    for (size_t key = 0; key < row.values.size(); ++key)
        lines.push_back(result.variations[key].key + " = " + row.values[key]);
    lines.push_back(row.score ? fmt::format("error {:.2f}%  leak {:.2f}%  acne {:.2f}%", row.score->error,
                                            row.score->leak, row.score->acne)
                              : "no pixel is judged");
    lines.push_back(
        fmt::format("{:.1f} ms  {:.1f} MB  picture {}", row.frame_ms, static_cast<double>(row.bytes) / 1e6, index));
    return lines;
}

int sheet_columns(const Sweep& result) {
    const auto count = static_cast<int>(result.rows.size());
    const auto across = static_cast<int>(result.variations.back().values.size());
    if (result.variations.size() > 1 && across <= max_grid_side && count / across <= max_grid_side) return across;
    return count <= 3 ? count : static_cast<int>(std::ceil(std::sqrt(count)));
}

}  // namespace

Image<Rgba8> thumbnail_of(const Image<vec4>& picture) {
    const int side = std::max(picture.width, picture.height);
    const int shrink = (side + max_thumbnail_side - 1) / max_thumbnail_side;
    const int enlarge = std::max(max_thumbnail_side / side, 1);
    Image<vec4> thumbnail(glm::max(picture.size() * enlarge / shrink, 1));
    for (int y = 0; y < thumbnail.height; ++y) {
        for (int x = 0; x < thumbnail.width; ++x) {
            const ivec2 from = ivec2(x, y) * shrink / enlarge;
            const ivec2 to = glm::min(from + shrink, picture.size());
            vec4& mean = thumbnail.at(x, y) = vec4(0);
            for (int row = from.y; row < to.y; ++row) {
                for (int column = from.x; column < to.x; ++column) mean += picture.at(column, row);
            }
            mean /= static_cast<float>((to.x - from.x) * (to.y - from.y));
        }
    }
    return to_bytes(thumbnail);
}

Image<Rgba8> contact_sheet(const Sweep& result, std::span<const Image<Rgba8>> thumbnails) {
    ivec2 room(min_cell_width, 0);
    for (const Image<Rgba8>& thumbnail : thumbnails) room = glm::max(room, thumbnail.size());
    const ivec2 pitch = room + cell_gap + ivec2(0, caption_line * std::ssize(caption_of(result, 0)) + cell_gap / 2);
    const int columns = sheet_columns(result);
    const ivec2 cells(columns, (std::ssize(thumbnails) + columns - 1) / columns);
    constexpr uint8_t paper = 32;  // Dark, since pictures of visibility are mostly white.
    Image<Rgba8> sheet(cells * pitch + cell_gap, Rgba8(paper));

    for (size_t index = 0; index < thumbnails.size(); ++index) {
        const Image<Rgba8>& thumbnail = thumbnails[index];
        ivec2 corner = ivec2(index % columns, index / columns) * pitch + cell_gap;
        for (int y = 0; y < thumbnail.height; ++y)
            std::copy_n(&thumbnail.at(0, y), thumbnail.width, &sheet.at(corner.x, corner.y + y));
        corner.y += room.y + cell_gap / 2;
        const std::vector<std::string> lines = caption_of(result, index);
        for (size_t line = 0; line < lines.size(); ++line, corner.y += caption_line)
            draw_line(sheet, corner, printable_line(lines[line], room.x), line < result.variations.size() ? 255 : 176);
    }
    return sheet;
}

}  // namespace gnomon
