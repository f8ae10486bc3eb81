// Where a rectangle in space cuts the surfaces of a scene.
#pragma once

#include "scene/geometry/box_tree.h"

namespace gnomon {

struct SectionMesh {
    SectionMesh() = default;
    SectionMesh(std::vector<vec3> positions, std::vector<uvec3> corners);

    std::vector<vec3> points;
    std::vector<uvec3> triangles;
    BoxTree tree;
};

struct SectionPiece {
    const SectionMesh* mesh = nullptr;
    dmat4 scene_from_mesh{1};
    Bounds bounds;  // In scene space.
};

/// The points `origin + x * along + y * up`, for (x, y) from `low` to `high`. The axes are orthonormal.
struct SectionPlane {
    dvec3 origin, along, up;
    dvec2 low, high;
};

/// The line in which a triangle meets a SectionPlane, in its coordinates.
struct SectionLine {
    dvec2 from, to;

    /// The least and greatest x of its part between two values of y. Out of order if it has no such part.
    dvec2 extent_between(double low, double high) const;
};

class Sections {
public:
    explicit Sections(std::vector<SectionPiece> pieces);

    const std::vector<SectionPiece>& pieces() const { return pieces_; }

    /// Replaces `lines` by those that reach into the rectangle. Each box that is tested takes one of `steps`, and the
    /// list is incomplete if they fall below zero. So a heap of coincident surfaces cannot take quadratic time.
    void cut(const SectionPlane& plane, std::vector<SectionLine>& lines, int64_t& steps) const;

private:
    std::vector<SectionPiece> pieces_;
    std::vector<dmat4> inverses_;  // Of their matrices.
    BoxTree tree_;
};

}  // namespace gnomon
