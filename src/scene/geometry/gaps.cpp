// A line just outside an edge is free for a stretch wherever that edge is the side of an opening. From each such
// stretch, a few sections tell whether there is a way through, with a rim all round it and a wall round the rim.
#include "scene/geometry/gaps.h"

#include <algorithm>
#include <optional>

namespace gnomon {
namespace {

constexpr double most_elongated = 50;  // An opening's length over its width. A longer one is a crack.
constexpr double deepest_rim = 16;     // How far before or behind an opening its other sides may lie, in widths.

/// Asks about the space round one edge.
class GapSearch {
public:
    /// Surfaces within `slack` of each other count as touching.
    GapSearch(const Sections& sections, double slack, double widest, int64_t steps)
        : sections_(sections), slack_(slack), widest_(widest), all_steps_(steps), steps_(steps) {}

    /// The free stretches of the plane's x axis that have surfaces at both ends, and lie beside 0 to `length`.
    std::vector<dvec2> free_stretches(const dvec3& origin, const dvec3& along, const dvec3& up, double length) {
        constexpr double deepest = 1.0 / 32, overhang = 0.75;  // Of the length.
        constexpr double touching = 16;                        // In slacks.
        double depth = std::max(std::min(deepest * length, widest_), touching * slack_);
        const double beyond = std::min(overhang * length, widest_);
        cut({origin, along, up, {-beyond, -depth}, {length + beyond, depth}});
        std::vector<dvec2> stretches;
        // A surface at some depth may be a side of the opening, or the floor on which its light falls.
        for (; lines_.size() > 1 && depth >= 2 * slack_ && steps_ >= 0; depth /= deepest_rim) {
            const double shallow = std::min(depth, touching * slack_);
            for (const dvec2& depths : {dvec2(-depth, depth), dvec2(-shallow, depth), dvec2(-depth, shallow)})
                add_stretches(depths, length, stretches);
        }
        std::ranges::sort(stretches, {}, [](const dvec2& stretch) { return std::pair(stretch.x, stretch.y); });
        const auto is_alike = [](const dvec2& first, const dvec2& second) {
            return glm::distance(first, second) < (first.y - first.x) / 2;
        };
        stretches.erase(std::unique(stretches.begin(), stretches.end(), is_alike), stretches.end());
        return stretches;
    }

    /// The opening, as seen along `axis`, that has a side of this length through `side` and lies towards `across`.
    std::optional<Bounds> opening(const dvec3& side, double length, const dvec3& across, const dvec3& axis) {
        if (length > widest_ || steps_ < 0) return {};
        const double inset = std::max(length / most_elongated, narrowest() / 2);
        const dvec3 start = side + inset * across;
        dvec2 depths = free_part(start, axis, across, deepest_rim * length);
        if (std::min(-depths.x, depths.y) < 2 * inset) return {};
        const std::optional<double> far_side = distance_across(start, across, axis, depths, length);
        if (!far_side) return {};
        const double breadth = inset + *far_side, width = std::max(length, breadth);
        if (width > widest_ || breadth < narrowest() || width > most_elongated * std::min(length, breadth)) return {};
        const dvec3 centre = side + breadth / 2 * across;
        depths = free_part(centre, axis, across, deepest_rim * width);
        if (std::min(-depths.x, depths.y) < std::min(length, breadth) / 2) return {};
        const dmat3 axes(across, glm::cross(axis, across), axis);
        std::optional<Bounds> rim = rim_round(centre, axes, depths, width);
        if (!rim || !is_in_wall(centre, axes, depths, width) || !leads_through(centre, axes, width) || steps_ < 0)
            return {};
        for (const double end : {-length / 2, length / 2}) rim->add(vec3(side + end * axes[1]));
        return rim;
    }

    int64_t steps_taken() const { return all_steps_ - steps_; }

private:
    static constexpr int spokes = 8;

    /// Askew, since pieces tend to meet at right angles.
    static dvec3 spoke(const dmat3& axes, int index) {
        const double angle = 2 * pi * (index + 0.3) / spokes;
        return std::cos(angle) * axes[0] + std::sin(angle) * axes[1];
    }

    double narrowest() const { return 4 * slack_; }

    void cut(const SectionPlane& plane) { sections_.cut(plane, lines_, steps_); }

    /// The stretches of x that `lines_` leave free between two depths.
    void add_stretches(const dvec2& depths, double length, std::vector<dvec2>& stretches) {
        covered_.clear();
        for (const SectionLine& line : lines_) {
            const dvec2 extent = line.extent_between(depths.x, depths.y);
            if (extent.x <= extent.y) covered_.push_back(extent);
        }
        std::ranges::sort(covered_, {}, [](const dvec2& extent) { return extent.x; });
        const double least = std::max(narrowest(), std::max(-depths.x, depths.y) / deepest_rim / 2);
        double end = covered_.empty() ? 0 : covered_.front().y;
        for (const dvec2& extent : covered_) {
            const double width = extent.x - end, beside = std::min(extent.x, length) - std::max(end, 0.0);
            if (width > least && width < widest_ && beside > narrowest() / 2) stretches.emplace_back(end, extent.x);
            end = std::max(end, extent.y);
        }
    }

    /// The nearest x below and above 0 at which the plane meets a surface, or else its own ends.
    dvec2 nearest_surfaces(const SectionPlane& plane) {
        cut(plane);
        dvec2 free(plane.low.x, plane.high.x);
        for (const SectionLine& line : lines_) {
            const dvec2 extent = line.extent_between(plane.low.y, plane.high.y);
            if (extent.x <= 0) free.x = std::max(free.x, std::min(extent.y, 0.0));
            if (extent.y >= 0) free.y = std::min(free.y, std::max(extent.x, 0.0));
        }
        return free;
    }

    /// Most of the free part of a line, to both sides of a point. `up` is at right angles to it.
    dvec2 free_part(const dvec3& point, const dvec3& along, const dvec3& up, double reach) {
        constexpr double most = 0.9;
        return most * nearest_surfaces({point, along, up, {-reach, -slack_}, {reach, slack_}});
    }

    bool is_blocked(const dvec3& point, const dvec3& along, const dvec3& up, double from, double to) {
        cut({point, along, up, {from, -slack_}, {to, slack_}});
        return !lines_.empty();
    }

    /// A side of a round hole is far shorter than the hole is wide.
    std::optional<double> distance_across(const dvec3& start, const dvec3& across, const dvec3& axis,
                                          const dvec2& depths, double side) {
        for (const double sides : {2.0, 12.0, most_elongated}) {
            const double reach = std::min(sides * side, widest_);
            const double distance = nearest_surfaces({start, across, axis, {0, depths.x}, {reach, depths.y}}).y;
            if (distance < reach) return distance;
        }
        return {};
    }

    std::optional<Bounds> rim_round(const dvec3& centre, const dmat3& axes, const dvec2& depths, double width) {
        const double reach = 2 * width;
        Bounds rim;
        for (int index = -2; index < spokes / 2; ++index) {
            const dvec3 along = index < 0 ? axes[-1 - index] : spoke(axes, index);  // A slit is open along an axis.
            const dvec2 ends = nearest_surfaces({centre, along, axes[2], {-reach, depths.x}, {reach, depths.y}});
            if (ends.x <= -reach || ends.y >= reach) return {};
            for (const double end : {ends.x, ends.y}) rim.add(vec3(centre + end * along));
        }
        return rim;
    }

    /// Whether at least half of the detours round the opening are closed. If not, other light falls near its own.
    bool is_in_wall(const dvec3& centre, const dmat3& axes, const dvec2& depths, double width) {
        const double radius = 8 * width;
        const dvec3& axis = axes[2];
        for (int index = 0, open = 0; index - open < spokes / 2; ++index) {
            const dvec3 out = spoke(axes, index * 3);
            const bool is_closed = is_blocked(centre + radius * out, axis, out, depths.x, depths.y) ||
                                   is_blocked(centre + depths.x * axis, out, axis, 0, radius) ||
                                   is_blocked(centre + depths.y * axis, out, axis, 0, radius);
            if (!is_closed && ++open > spokes / 2) return false;
        }
        return true;
    }

    /// Whether the space widens at both ends, as that of a blind hole or inside a post does not.
    bool leads_through(const dvec3& centre, const dmat3& axes, double width) {
        constexpr double longest = 256, wider = 3;  // In widths.
        const dvec2 ends = free_part(centre, axes[2], axes[0], longest * width);
        return std::ranges::all_of(std::array{ends.x, ends.y}, [&](double end) {
            for (int index = 0; index < spokes; ++index) {
                if (!is_blocked(centre + end * axes[2], spoke(axes, index), axes[2], 0, wider * width)) return true;
            }
            return false;
        });
    }

    const Sections& sections_;
    double slack_, widest_;
    int64_t all_steps_, steps_;
    std::vector<SectionLine> lines_;
    std::vector<dvec2> covered_;
};

/// What rounding, in the file or to floats, may have moved an edge by.
double slack_of(const SectionPiece& piece, const OutlineEdge& edge, const dvec3& from, double length) {
    constexpr double least = 2.5e-6, of_place = 2.5e-7, of_length = 5e-6;
    const dmat3 linear(piece.scene_from_mesh);
    const double scale = std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
    return least + of_place * (glm::length(from) + piece.bounds.diagonal()) + of_length * length + scale * edge.bow;
}

}  // namespace

int64_t add_gaps_beside(const Sections& sections, const SectionPiece& piece, const OutlineEdge& edge,
                        const GapLimits& limits, std::vector<Bounds>& gaps) {
    constexpr int64_t steps_along = 400, steps_round = 8000;
    const dmat3 linear(piece.scene_from_mesh);
    const dvec3 from = piece.scene_from_mesh * dvec4(edge.from, 1), span = linear * (dvec3(edge.to) - dvec3(edge.from));
    const double length = glm::length(span), slack = slack_of(piece, edge, from, length);
    const dvec3 along = span / length;
    std::array<dvec3, 2> faces{};
    std::array<double, 2> widest{};
    for (int i = 0; i < 2; ++i) {
        faces[i] = linear * dvec3(edge.into_faces[i]);
        widest[i] = std::min(limits.widest, limits.widest_share * glm::length(faces[i]));
        faces[i] = glm::normalize(faces[i] - along * glm::dot(faces[i], along));
    }
    for (int i = 0; i < 2; ++i) {
        if (std::isnan(faces[i].x)) faces[i] = faces[1 - i];  // A scale of zero has flattened it.
    }
    const dvec3 out = -glm::normalize(faces[0] + faces[1]), up = glm::cross(along, out);
    if (std::isnan(up.x)) return 0;

    const double widest_of_both = std::max(widest[0], widest[1]);
    GapSearch line(sections, slack, widest_of_both, steps_along + limits.extra_steps);
    const std::vector<dvec2> stretches = line.free_stretches(from + slack * out, along, up, length);
    int64_t steps = line.steps_taken();

    // Light passes square to a sheet or a knife's edge. Otherwise either face may be the wall of a bore.
    constexpr double knife = 0.2;
    const bool is_thin = glm::dot(faces[0], faces[1]) > knife;
    for (int i = 0; i < (is_thin ? 1 : 2); ++i) {
        const dvec3 axis = is_thin ? up : faces[i], across = glm::normalize(out - axis * glm::dot(out, axis));
        GapSearch search(sections, slack, is_thin ? widest_of_both : widest[1 - i], steps_round + limits.extra_steps);
        for (const dvec2& stretch : stretches) {
            const dvec3 side = from + (stretch.x + stretch.y) / 2 * along;
            if (const auto gap = search.opening(side, stretch.y - stretch.x, across, axis)) gaps.push_back(*gap);
        }
        steps += search.steps_taken();
    }
    return steps;
}

}  // namespace gnomon
