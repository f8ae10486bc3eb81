#include "measure/judge.h"

#include <array>

#include "measure/mean.h"
#include "measure/truth.h"

namespace gnomon {
namespace {

Image<vec4> mirrored(Image<vec4> picture) {
    for (int y = 0; y < picture.height; ++y) std::reverse(&picture.at(0, y), &picture.at(0, y) + picture.width);
    return picture;
}

Image<vec4> half_turned(Image<vec4> picture) {
    std::ranges::reverse(picture.pixels);
    return picture;
}

Image<vec4> inverted(Image<vec4> picture) {
    for (vec4& pixel : picture.pixels) pixel = 1.0F - pixel;
    return picture;
}

struct Mistake {
    Image<vec4> (*undo)(Image<vec4>);
    std::string_view phrase;
};

constexpr std::array mistakes{Mistake{upside_down, "flipped upside down (--flip undoes that)"},
                              Mistake{mirrored, "flipped left to right"}, Mistake{half_turned, "flipped both ways"},
                              Mistake{inverted, "inverted, with white for shadow"}};

/// An edge that is too sharp or too soft is as often too bright as too dark. Encoding lifts all of it, 0.5 to 0.74.
/// So does a bias that shrinks the shadow, but that also turns some of the edge white, which encoding cannot.
bool penumbra_is_lifted(const Image<vec4>& picture, const Image<vec4>& reference) {
    constexpr int min_pixels = 16;
    constexpr double min_lift = 10;         // Percent. Encoded pictures measure 10 to 30, and linear ones under 3.
    constexpr double shrinking_weight = 3;  // Roughly how much more shrinking lifts the greys than it whitens.
    const auto is_grey = [](float value) { return value > 0.02F && value < 0.98F; };
    Mean as_given, decoded, whitened;
    int pixels = 0;
    for (size_t index = 0; index < picture.pixels.size(); ++index) {
        const float value = picture.pixels[index].g;
        const vec4& truth = reference.pixels[index];
        if (truth.a == 0 || !is_grey(truth.g)) continue;
        whitened.add(value == 0 || value == 1 ? value - truth.g : 0);
        if (!is_grey(value)) continue;
        as_given.add(value - truth.g);
        decoded.add(linear_from_srgb(value) - truth.g);
        ++pixels;
    }
    const double lift = as_given.percent() - shrinking_weight * std::max(whitened.percent(), 0.0);
    return pixels >= min_pixels && lift > min_lift && as_given.percent() > std::abs(decoded.percent());
}

/// Visibility is white in the open, whatever a technique does to its edges. A shaded picture is not.
bool lit_parts_are_not_white(const Image<vec4>& picture, const Image<vec4>& reference) {
    constexpr double min_white_share = 0.1;
    Mean white;
    for (size_t index = 0; index < picture.pixels.size(); ++index) {
        const vec4& truth = reference.pixels[index];
        if (truth.a > 0 && truth.g == 1) white.add(glm::distance(vec3(picture.pixels[index]), vec3(1)) < 0.05F);
    }
    return white.value().value_or(1) < min_white_share;
}

}  // namespace

Image<vec4> upside_down(Image<vec4> picture) {
    return mirrored(half_turned(std::move(picture)));
}

Image<vec4> decoded_from_srgb(Image<vec4> picture) {
    for (vec4& pixel : picture.pixels)
        pixel = {linear_from_srgb(pixel.r), linear_from_srgb(pixel.g), linear_from_srgb(pixel.b), pixel.a};
    return picture;
}

Judgement judge_picture(const Image<vec4>& picture, const Image<vec4>& reference,
                        const std::optional<PixelRect>& crop) {
    const auto judged_part = [&](Image<vec4> whole) {
        return cropped(std::move(whole), picture.size() == reference.size() ? std::nullopt : crop);
    };
    Image<vec4> likeliest = judged_part(picture);
    Judgement result{difference(likeliest, reference)};

    // A mistake is named only if undoing it takes much of the error away, which chance seldom does.
    constexpr double max_share_left = 0.6;
    double error = result.difference.score.error;
    double to_beat = max_share_left * error;
    for (const Mistake& mistake : mistakes) {
        Image<vec4> undone = judged_part(mistake.undo(picture));
        const double left = difference(undone, reference).score.error;
        if (left >= to_beat) continue;
        error = to_beat = left;
        likeliest = std::move(undone);
        result.warnings = {fmt::format("looks {}: put right, its error is {:.2f}%", mistake.phrase, left)};
    }

    if (lit_parts_are_not_white(likeliest, reference)) {
        result.warnings.emplace_back("is not white where the light reaches: it must hold visibility, with no shading");
    } else if (penumbra_is_lifted(likeliest, reference)) {
        const double left = difference(decoded_from_srgb(likeliest), reference).score.error;
        if (left < error) {
            result.warnings.push_back(
                fmt::format("looks gamma-encoded (--srgb undoes that), unless a bias has shrunk its shadows: decoded, "
                            "its error is {:.2f}%",
                            left));
        }
    }
    return result;
}

Judgement judge_picture(const Image<vec4>& picture, const Frame& frame, const std::optional<PixelRect>& crop,
                        const Progress& progress) {
    const Light* light = shown_light(frame);
    if (light == nullptr) fail("light: there is nothing to score, since the scene has no light");
    if (!light->cast_shadows) fail("light.{}.cast_shadows: there is nothing to score, since it is off", light->name);
    const Truth truth =
        cropped(TruthTracer(frame.scene, frame.time).trace(frame, {.progress = progress, .region = crop}), crop);
    if (!judges_any(truth)) fail("camera: there is nothing to score, since it sees no surface turned to the light");
    return judge_picture(picture, marked_reference(truth), crop);
}

}  // namespace gnomon
