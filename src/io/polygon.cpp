#include "io/polygon.h"

#include <algorithm>

namespace gnomon {
namespace {

/// Twice the triangle's signed area: positive if it runs anticlockwise.
double signed_area(const dvec2& a, const dvec2& b, const dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Projects the polygon along the axis nearest its normal, mirrored if need be so that it runs anticlockwise.
std::vector<dvec2> projected(std::span<const dvec3> corners) {
    const dvec3 normal = polygon_normal(corners);
    const dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : (size.y > size.z ? 1 : 2);
    std::vector<dvec2> points;
    for (const dvec3& corner : corners) {
        const dvec3 offset = corner - corners.front();
        points.emplace_back(offset[(axis + 1) % 3],
                            normal[axis] < 0 ? -offset[(axis + 2) % 3] : offset[(axis + 2) % 3]);
    }
    return points;
}

/// Ear clipping. Only a corner that is not convex can lie within an ear, so only those are tested.
class EarClipper {
public:
    explicit EarClipper(std::span<const dvec3> corners) : points_(projected(corners)), clipped_(corners.size()) {
        const auto count = static_cast<unsigned>(corners.size());
        for (unsigned index = 0; index < count; ++index) {
            before_.push_back((index + count - 1) % count);
            after_.push_back((index + 1) % count);
        }
        for (unsigned index = 0; index < count; ++index) {
            if (!is_convex(index)) concave_.push_back(index);
        }
    }

    void clip_into(std::vector<uvec3>& triangles) {
        unsigned corner = 1;
        bool has_ears = true;  // A self-intersecting polygon runs out of ears. The rest becomes a fan.
        for (size_t left = points_.size(), misses = 0; left >= 3;) {
            const unsigned next = after_[corner];
            if (left == 3 || !has_ears || is_ear(corner)) {
                triangles.emplace_back(before_[corner], corner, next);
                after_[before_[corner]] = next;
                before_[next] = before_[corner];
                clipped_[corner] = true;
                --left;
                misses = 0;
            } else {
                has_ears = ++misses < left;
            }
            corner = next;
        }
    }

private:
    bool is_convex(unsigned corner) const {
        return signed_area(points_[before_[corner]], points_[corner], points_[after_[corner]]) > 0;
    }

    bool is_ear(unsigned corner) const {
        const dvec2& a = points_[before_[corner]];
        const dvec2& b = points_[corner];
        const dvec2& c = points_[after_[corner]];
        return is_convex(corner) && std::ranges::none_of(concave_, [&](unsigned other) {
                   const dvec2& p = points_[other];
                   return !clipped_[other] && signed_area(c, a, p) >= 0 && signed_area(a, b, p) >= 0 &&
                          signed_area(b, c, p) >= 0 && p != a && p != b && p != c;
               });
    }

    std::vector<dvec2> points_;
    std::vector<bool> clipped_;
    std::vector<unsigned> before_, after_, concave_;
};

}  // namespace

dvec3 polygon_normal(std::span<const dvec3> corners) {
    dvec3 sum(0);
    for (size_t index = 2; index < corners.size(); ++index) {
        sum += glm::cross(corners[index - 1] - corners[0], corners[index] - corners[0]);
    }
    return sum;
}

void triangulate(std::span<const dvec3> corners, std::vector<uvec3>& triangles) {
    triangles.clear();
    if (corners.size() == 3) {
        triangles.emplace_back(0, 1, 2);
    } else {
        EarClipper(corners).clip_into(triangles);
    }
}

}  // namespace gnomon
