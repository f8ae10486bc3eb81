#include "render/shadows/pages/umbra.h"

#include <algorithm>
#include <map>

namespace gnomon {
namespace {

// A survey's texel is this many of a page's wide, so with four samples it has one on every row and column of the
// page's texels. A hole that passes between them all is under two texels wide.
int survey_scale(const ShadowFormat& format) {
    return format.samples >= 4 ? 4 : 2;
}

// A level on which a hole can light texels that are farther away than this is not surveyed.
constexpr int widest_reach = glsl::tile_size;

// Columns that are remembered, before all are forgotten. It is several pictures' worth.
constexpr size_t most_columns = 1 << 17;

// For the rounding of depth in the rasteriser and in the buffer, as a share of its range.
constexpr double depth_rounding = 1e-5;

/// In metres: how far to the side of a hole the technique lets its light fall, beside the blur.
double penumbra_of(const Umbra::Request& request) {
    return request.grid.format.technique->soft ? request.light.widest_penumbra : 0;
}

Page column_of(Page page) {
    page.z = 0;
    return page;
}

/// The views that survey one level. Each covers a square of columns, and a border for the outermost.
class SurveyGrid {
public:
    SurveyGrid(const Umbra::Request& request, int level)
        : request_(request),
          level_(level),
          scale_(survey_scale(request.grid.format)),
          stride_(static_cast<int>(request.grid.uniforms.stride)),
          // One more of the survey's texels allows for the gaps between its samples.
          reach_(request.grid.format.margin() + scale_ + penumbra_of(request) / request.grid.texel_size(level)) {}

    bool is_possible() const { return reach_ <= widest_reach; }

    /// The first column of the view that holds this one. Views are centred on the origin.
    Page view_name(const Page& column) const {
        const int across = (scale_ * request_.grid.format.resolution - 2 * border) / stride_;
        const auto first = [across](int index) {
            const int half = across / 2;
            return static_cast<int>(std::floor(static_cast<double>(index + half) / across)) * across - half;
        };
        Page name = column;
        name.x = first(column.x);
        name.y = first(column.y);
        return name;
    }

    ShadowView view(const Page& name) const {
        const double texel = request_.grid.texel_size(level_);
        const double near_z = request_.light.bounds.min.z - 2 * scale_ * texel;
        return {.light_from_scene = request_.grid.light_from_scene,
                .corner = texel * (dvec2(name.x, name.y) * static_cast<double>(stride_) - dvec2(border)),
                .texel_size = scale_ * texel,
                .resolution = request_.grid.format.resolution,
                .near_z = near_z,
                .far_z = request_.light.bounds.max.z + texel,
                .receiver_near_z = near_z,
                .casters = Casters::occluders};
    }

    /// The texels of its view whose casters can change a column: the lowest, and one past the highest.
    ivec4 rectangle(const Page& column) const {
        const Page name = view_name(column);
        const dvec2 low = ivec2(column.x - name.x, column.y - name.y) * stride_ + border;
        const double scale = scale_;
        return {ivec2(glm::floor((low - reach_) / scale)), ivec2(glm::ceil((low + (stride_ + reach_)) / scale))};
    }

private:
    static constexpr int border = widest_reach;

    const Umbra::Request& request_;
    int level_;
    int scale_;
    int stride_;
    double reach_;  // In a page's texels: how far outside a column a hole can light it.
};

/// The buffers of all views' rectangles and results, and where one view's begin.
struct SurveyBuffers {
    const gl::Buffer& rectangles;
    const gl::Buffer& results;
    int first = 0;
};

/// Draws the view over the rectangles, and finds the greatest depth in each.
void reduce_view(const Umbra::Request& request, const ShadowView& view, std::span<const ivec4> rectangles,
                 const SurveyBuffers& buffers) {
    PassContext& context = request.context;
    const ViewJob job{context, request.scene, request.grid.format, view, 0, request.occlusion_culling};
    TileSet tiles({view.resolution});
    for (const ivec4& box : rectangles) tiles.add_box({box.x, box.y}, {box.z - 1, box.w - 1});
    request.depth.clear(0, tiles.bounds(job.margin()));
    for (const TileSet& part : tiles.compact_parts()) request.depth.draw(job, request.scene.statics, part);
    gl::unbind_framebuffer();

    request.depth.texture().bind(glsl::light_depth_unit, context.samplers.get(gl::unfiltered));
    context.programs.use({{"shadows/greatest_depth.comp"}, job.format.variant().defines()});
    const int count = static_cast<int>(rectangles.size());
    buffers.rectangles.bind(GL_SHADER_STORAGE_BUFFER, glsl::tiles_buffer);
    buffers.results.bind(GL_SHADER_STORAGE_BUFFER, glsl::result_buffer);
    glUniform2i(0, buffers.first, count);
    glDispatchCompute(groups_for(count, glsl::depth_blocks_per_group), 1, 1);
}

}  // namespace

std::vector<Page> Umbra::outside(const Request& request, std::span<const Page> pages) {
    const PageGrid& grid = request.grid;
    // Pages of raw depth are too deep to lie behind anything.
    if (grid.format.holds_raw_depth()) return {pages.begin(), pages.end()};

    const Inputs inputs{grid, request.light.bounds, penumbra_of(request), request.scene.statics.version()};
    if (inputs != inputs_ || light_ends_.size() > most_columns) light_ends_.clear();
    inputs_ = inputs;

    std::vector<Page> unknown;
    for (const Page& page : pages) {
        if (!page.dynamic_only && light_ends_.try_emplace(column_of(page), infinity).second)
            unknown.push_back(column_of(page));
    }
    survey(request, unknown);

    std::vector<Page> kept;
    std::ranges::copy_if(pages, std::back_inserter(kept), [&](const Page& page) {
        return page.dynamic_only || light_ends_.at(column_of(page)) >= grid.box_near_z(page);
    });
    return kept;
}

void Umbra::survey(const Request& request, std::span<const Page> columns) {
    const auto grid_of = [&](const Page& page) { return SurveyGrid(request, page.level); };
    std::map<Page, std::vector<Page>> views;
    for (const Page& column : columns) {
        if (grid_of(column).is_possible()) views[grid_of(column).view_name(column)].push_back(column);
    }
    if (views.empty()) return;

    const gl::PassTimer::Scope scope(request.context.timer, "umbra");
    std::vector<ivec4> rectangles;
    for (const auto& [name, members] : views) {
        for (const Page& column : members) rectangles.push_back(grid_of(name).rectangle(column));
    }
    std::vector<float> greatest(rectangles.size());
    gl::Buffer questions("surveyed columns");
    gl::Buffer answers("surveyed depths");
    questions.upload(rectangles);
    answers.upload(greatest);
    size_t first = 0;
    for (const auto& [name, members] : views) {
        reduce_view(request, grid_of(name).view(name), std::span(rectangles).subspan(first, members.size()),
                    {questions, answers, static_cast<int>(first)});
        first += members.size();
    }
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(answers.id(), 0, static_cast<GLsizeiptr>(answers.bytes()), greatest.data());

    auto answer = greatest.begin();
    for (const auto& [name, members] : views) {
        const ShadowView view = grid_of(name).view(name);
        for (const Page& column : members) {
            const float depth = *answer++;
            if (depth < 1) light_ends_[column] = std::lerp(view.near_z, view.far_z, depth + depth_rounding);
        }
    }
}

}  // namespace gnomon
