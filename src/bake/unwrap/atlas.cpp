#include "bake/unwrap/atlas.h"

#include "bake/memory.h"
#include "bake/unwrap/budget.h"
#include "bake/unwrap/own_charts.h"

namespace gnomon::bake {
namespace {

float longest_edge(const Atlas& atlas) {
    return static_cast<float>(atlas.page_limit - chart_margin);
}

/// What the models' own UVs leave of `max_texels`.
size_t texels_to_generate(const Atlas& atlas, const BakeSettings& settings) {
    return settings.max_texels - atlas.own.texels;
}

ChartedGeometry make_charts(const UnwrapInput& input, const ProgressScope& scope) {
    ChartedGeometry charted{std::make_shared<const Geometry>(input.scene)};
    charted.charts = grow_charts(*charted.geometry, input.settings.texels_per_metre, scope.part(0, 0.4));
    charted.back_side = add_back_charts(*charted.geometry, input.lamps, charted.charts, scope.part(0.4, 1));
    for (Chart& chart : charted.charts) {
        constexpr float bounce_only_density = 0.5F;  // These texels are never drawn, and bounced light is smooth.
        if (chart.bounce_only) chart.density *= bounce_only_density;
        if (chart.back) continue;  // A model's own UVs are for its fronts alone.
        std::erase_if(chart.triangles, [&](uint32_t triangle) {
            return uses_own_uvs(*input.scene, charted.geometry->mesh_index(triangle));
        });
    }
    std::erase_if(charted.charts, [](const Chart& chart) { return chart.triangles.empty(); });
    return charted;
}

float greatest_density(const ChartedGeometry& charted) {
    float density = 0;
    for (const Chart& chart : charted.charts) density = std::max(density, chart.density);
    return density;
}

/// Flattens the charts into the atlas. Returns the number of covered texels.
size_t adopt(const ChartedGeometry& charted, Atlas& atlas, const ProgressScope& scope) {
    atlas.geometry = charted.geometry;
    atlas.back_side = charted.back_side;
    atlas.charts = flatten_charts(*atlas.geometry, charted.charts, atlas.page_limit, scope.part(0, 0.5));
    scope.part(0.5, 1).for_each(atlas.charts.size(),
                                [&](size_t index) { trace_footprint(*atlas.geometry, atlas.charts[index]); });
    size_t covered = 0;
    for (const FlatChart& chart : atlas.charts) covered += chart.covered;
    return covered;
}

/// Returns false if that takes more than `max_texels`.
bool adopt_at_full_density(const ChartedGeometry& whole, const UnwrapInput& input, Atlas& atlas,
                           const ProgressScope& scope) {
    const size_t budget = texels_to_generate(atlas, input.settings);
    const float longest = longest_edge(atlas) / greatest_density(whole);
    const auto too_long = [longest](const vec3& /*middle*/, float length) { return length > longest; };
    const std::optional<ChartedGeometry> cut = split_long_edges(whole, too_long, budget);
    return cut && adopt(*cut, atlas, scope) <= budget;
}

void adopt_within_budget(const ChartedGeometry& whole, const UnwrapInput& input, Atlas& atlas,
                         const ProgressScope& scope) {
    constexpr int max_attempts = 8;
    const BakeSettings& settings = input.settings;
    const auto allowed = static_cast<int>(texels_to_generate(atlas, settings));
    const DetailField detail(
        find_features(*whole.geometry, input.to_sun, input.lamps, 1 / greatest_density(whole), scope.part(0, 0.5)));
    const Budget budget(whole, detail, longest_edge(atlas), allowed, scope.part(0.5, 0.7));

    constexpr double first_margin = 0.92;  // Aims under the limit, so that one attempt usually does.
    constexpr double retry_margin = 0.97;
    // The estimate ignores the charts' outlines, so each attempt corrects the target by what was really covered.
    double target = first_margin * allowed;
    ChartedGeometry reduced;
    double covered = infinity;
    for (int attempt = 0; attempt < max_attempts && covered > allowed; ++attempt) {
        reduced = budget.reduce_to(target);
        covered = static_cast<double>(adopt(reduced, atlas, scope.part(attempt == 0 ? 0.7 : 1, 1)));
        target = retry_margin * std::min(target, estimate_texels(reduced)) * allowed / covered;
    }
    if (covered > allowed) {
        fail("bake.max_texels: {} is too few, since the scene's {} charts need a texel each", settings.max_texels,
             atlas.charts.size());
    }
    atlas.follows_sun = true;
    atlas.warnings.push_back(
        fmt::format("bake.max_texels is {}, so the density goes down, first far from shadow edges: {}",
                    settings.max_texels, describe_losses(whole, reduced)));
}

/// One black chart, shared by all back faces that lie inside solids.
FlatChart black_chart() {
    FlatChart chart;
    for (int y = 0; y < chart.size.y; ++y) chart.footprint.push_back({y, 0, chart.size.x - 1});
    return chart;
}

void place_faces(Atlas& atlas) {
    const Geometry& geometry = *atlas.geometry;
    auto faces = std::make_shared<StoredFaces>();
    faces->fronts.resize(geometry.triangle_count());
    faces->back_charts.resize(geometry.triangle_count(), -1);
    for (const FlatChart& chart : atlas.charts) atlas.first_cells.push_back(atlas.cell(chart, {0, 0}));
    parallel_for(atlas.charts.size(), [&](size_t index) {
        const FlatChart& chart = atlas.charts[index];
        for (const uint32_t triangle : chart.triangles) {
            if (chart.back) {
                faces->back_charts[triangle] = static_cast<int32_t>(index);
            } else {
                faces->fronts[triangle] = {chart.project(geometry, triangle), static_cast<int32_t>(index)};
            }
        }
    });
    atlas.faces = std::move(faces);
}

FacePlacement placement(const Atlas& atlas, Face face) {
    if (face.chart < 0) {
        face.chart = static_cast<int32_t>(atlas.charts.size()) - 1;
        face.corners.fill(vec2(chart_start));
    }
    const ivec2 corner = atlas.charts[face.chart].corner;
    const ivec2 size = atlas.pages.size;
    FacePlacement placed{.page = corner.y / size.y, .chart = face.chart};
    for (int index = 0; index < 3; ++index) {
        placed.uvs[index] = (face.corners[index] + vec2(corner.x, corner.y % size.y)) / vec2(size);
    }
    return placed;
}

void pack_and_place(Atlas& atlas, const BakeSettings& settings, const ProgressScope& scope) {
    std::ranges::move(make_own_charts(*atlas.geometry, atlas.own.squares), std::back_inserter(atlas.charts));
    if (!std::ranges::all_of(atlas.charts, &Chart::bounce_only)) atlas.charts.push_back(black_chart());
    // A chart of a model's own UVs may be as large as a page, and has its gutter here too.
    const int largest_page = settings.max_atlas_size + (atlas.own.squares.empty() ? 0 : 2 * own_gutter);
    atlas.pages = pack_charts(atlas.charts, largest_page, scope);
    place_faces(atlas);
}

}  // namespace

Atlas unwrap(const UnwrapInput& input, const ProgressScope& scope) {
    const BakeSettings& settings = input.settings;
    const ChartedGeometry whole = make_charts(input, scope.part(0, 0.4));
    const double asked = estimate_texels(whole);
    OwnUvPlan plan = plan_own_uvs(*whole.geometry, settings, asked);
    Atlas atlas{.warnings = std::move(plan.warnings), .page_limit = plan.page_limit, .own = std::move(plan.own)};
    require_memory(std::min<double>(asked + atlas.own.texels, settings.max_texels), whole.geometry->triangle_count());

    constexpr double max_overestimate = 1.5;  // An estimate this far over the limit is not worth checking.
    if (asked > max_overestimate * texels_to_generate(atlas, settings) ||
        !adopt_at_full_density(whole, input, atlas, scope.part(0.4, 0.5))) {
        adopt_within_budget(whole, input, atlas, scope.part(0.5, 0.8));
    }
    pack_and_place(atlas, settings, scope.part(0.8, 1));
    return atlas;
}

AtlasLayout make_layout(const Atlas& atlas) {
    const Geometry& geometry = *atlas.geometry;
    AtlasLayout layout{atlas.pages.count > 0 ? atlas.pages.size : ivec2(0), atlas.pages.count};
    layout.meshes.resize(geometry.mesh_count());
    parallel_for(geometry.mesh_count(), [&](size_t index) {
        const uint32_t first = geometry.first_triangle(index);
        const uint32_t count = geometry.first_triangle(index + 1) - first;
        if (count == 0 || atlas.charts[atlas.face(first, false).chart].bounce_only) return;
        const auto side = [&](bool back) {
            std::vector<FacePlacement> placed(count);
            for (uint32_t face = 0; face < count; ++face)
                placed[face] = placement(atlas, atlas.face(first + face, back));
            return placed;
        };
        layout.meshes[index] = {geometry.cut(index), side(false)};
        if (geometry.material(first).double_sided) layout.meshes[index].back = side(true);
    });
    return layout;
}

std::optional<Atlas> cut_at_walls(const Atlas& atlas, std::span<const ThinWall> walls, const BakeSettings& settings,
                                  const ProgressScope& scope) {
    if (walls.empty()) return std::nullopt;
    // The generated charts come first, then those of the models' own UVs, and the black one last.
    const auto end = std::find_if(atlas.charts.begin(), atlas.charts.end() - 1,
                                  [](const FlatChart& chart) { return chart.own.has_value(); });
    ChartedGeometry whole{atlas.geometry, {atlas.charts.begin(), end}, atlas.back_side};
    Atlas fresh{
        .follows_sun = atlas.follows_sun, .warnings = atlas.warnings, .page_limit = atlas.page_limit, .own = atlas.own};
    // The strips add texels. Slightly larger ones everywhere show less than the dark bands that uncut walls leave.
    constexpr double least_scale = 0.7, retry_margin = 0.98;
    const auto allowed = static_cast<double>(texels_to_generate(atlas, settings));
    double scale = 1;
    while (true) {
        const ProgressScope part = scope.part(scale == 1 ? 0 : 0.5, 0.5);
        const auto covered =
            static_cast<double>(adopt(separate_wall_strips(whole, walls, part.part(0, 0)), fresh, part));
        if (covered <= allowed) break;
        const double step = retry_margin * std::sqrt(allowed / covered);
        scale *= step;
        if (scale < least_scale) return std::nullopt;
        for (Chart& chart : whole.charts) chart.density *= static_cast<float>(step);
    }
    if (scale < 1 && !atlas.follows_sun) {
        fresh.warnings.push_back(fmt::format("bake.max_texels is {}, so the density goes down to {:.0f}%",
                                             settings.max_texels, 100 * scale));
    }
    pack_and_place(fresh, settings, scope.part(0.5, 1));
    return fresh;
}

}  // namespace gnomon::bake
