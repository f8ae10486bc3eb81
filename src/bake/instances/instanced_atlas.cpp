#include "bake/instances/instanced_atlas.h"

#include <algorithm>

#include "bake/instances/copy_texels.h"
#include "bake/instances/lit_shapes.h"
#include "bake/unwrap/pack.h"

namespace gnomon::bake {
namespace {

/// The copies of one shape that share its UVs.
struct SharingCopies {
    std::vector<CopyKey> keys;
    std::vector<Faces> faces;  // Per copy, in the bake's atlas.
    std::optional<SharedLayout> layout;
    size_t first_chart = 0;  // Of its copies' tiles, among all that is packed.
};

class AtlasRepacker {
public:
    AtlasRepacker(const Scene& scene, const BakedLighting& lighting, int largest_page)
        : old_(lighting),
          largest_page_(std::max({largest_page, lighting.layout->page_size.x, lighting.layout->page_size.y})),
          shapes_(lit_shapes(scene, *lighting.layout)) {
        std::map<const void*, std::vector<CopyKey>> by_mesh;
        std::vector<const void*> order;  // Addresses would make the result differ from run to run.
        for (const auto& [key, shape] : shapes_) {
            const void* mesh = &shape_of(scene, key);
            if (by_mesh[mesh].empty()) order.push_back(mesh);
            by_mesh[mesh].push_back(key);
        }
        std::vector<SharingCopies> found(order.size());
        parallel_for(order.size(), [&](size_t index) {
            const std::vector<CopyKey>& keys = by_mesh.at(order[index]);
            if (keys.size() > 1) found[index] = try_sharing(keys, shape_of(scene, keys.front()));
        });
        for (size_t index = 0; index < order.size(); ++index) {
            const std::vector<CopyKey>& keys = by_mesh.at(order[index]);
            add_copies(keys, std::move(found[index]), shape_of(scene, keys.front()));
        }
    }

    InstancedLighting run() && {
        if (groups_.empty()) {
            result_.baked = old_;
            return std::move(result_);
        }
        const std::vector<SourceChart> kept = source_charts(own_faces_, old_.layout->page_size, filter_radius, true);
        std::vector<FlatChart> charts;
        charts.reserve(kept.size());
        for (const SourceChart& chart : kept) charts.push_back(chart.flat);
        for (SharingCopies& group : groups_) {
            group.first_chart = charts.size();
            for (size_t copy = 0; copy < group.keys.size(); ++copy) charts.push_back(group.layout->tile_of(copy).flat);
        }
        pages_ = pack_charts(charts, largest_page_, {Progress(), "packing"});
        TexelCopier copier(old_, pages_);
        parallel_for(kept.size(), [&](size_t index) {
            copier.copy(kept[index], charts[index].corner);
            move_chart(kept[index], old_.layout->page_size, charts[index].corner, pages_);
        });
        for (const SharingCopies& group : groups_) place(group, std::span(charts).subspan(group.first_chart), copier);
        result_.baked = std::move(copier).finish();
        return std::move(result_);
    }

private:
    SharingCopies try_sharing(const std::vector<CopyKey>& keys, const std::vector<Primitive>& primitives) const {
        SharingCopies group;
        for (const CopyKey& key : keys) {
            std::optional<Faces> faces = whole_faces(shapes_.at(key), primitives);
            if (!faces) continue;
            group.keys.push_back(key);
            group.faces.push_back(std::move(*faces));
        }
        if (group.keys.size() > 1) group.layout = share_layout(group.faces, old_.layout->page_size, largest_page_);
        if (!group.layout) return {};
        return group;
    }

    void add_copies(const std::vector<CopyKey>& keys, SharingCopies group, const std::vector<Primitive>& primitives) {
        if (group.layout) {
            for (const CopyKey& key : group.keys) result_.copies[key].shape = result_.shapes.size();
            LitShape& shape = result_.shapes.emplace_back(primitives.size());
            for (size_t index = 0; index < primitives.size(); ++index) {
                const auto has_backs = [&](const CopyKey& key) { return !shapes_.at(key)[index].back.empty(); };
                LitTriangles& lit = shape[index];
                for (uint32_t triangle = 0; triangle < primitives[index].mesh.triangles.size(); ++triangle)
                    lit.pieces.push_back({triangle});
                lit.front.resize(lit.pieces.size());
                if (std::ranges::any_of(group.keys, has_backs)) lit.back.resize(lit.pieces.size());
            }
            groups_.push_back(std::move(group));
        }
        for (const CopyKey& key : keys) {
            if (!result_.copies.try_emplace(key, LitCopy{result_.shapes.size(), {}, keys.size() > 1}).second) continue;
            // Moving a vector leaves its elements where they are, so these pointers last.
            for (LitTriangles& lit : result_.shapes.emplace_back(std::move(shapes_.at(key)))) {
                for (FacePlacement& face : lit.front) own_faces_.push_back(&face);
                for (FacePlacement& face : lit.back) own_faces_.push_back(&face);
            }
        }
    }

    /// The shape's own UVs are those of its largest copy, so a reader that knows only those lights that one rightly.
    void place(const SharingCopies& group, std::span<const FlatChart> tiles, TexelCopier& copier) {
        const SharedLayout& layout = *group.layout;
        const auto corner_of = [&](size_t copy) {
            return dvec2(tiles[copy].corner.x, tiles[copy].corner.y % pages_.size.y) / dvec2(pages_.size);
        };
        const auto page_of = [&](size_t copy) { return tiles[copy].corner.y / pages_.size.y; };
        parallel_for(group.keys.size(), [&](size_t copy) {
            const Tile& tile = layout.tile_of(copy);
            copier.resample(tile, layout.faces, group.faces[copy], tiles[copy].corner);
            result_.copies.at(group.keys[copy]).placement =
                AtlasPlacement{tile.scale, corner_of(copy) - tile.scale * corner_of(layout.largest), page_of(copy)};
        });
        const auto placed = [&](const FlatTriangle& texels) {
            FacePlacement face{.page = page_of(layout.largest)};
            for (int corner = 0; corner < 3; ++corner)
                face.uvs[corner] = corner_of(layout.largest) + dvec2(texels[corner]) / dvec2(pages_.size);
            return face;
        };
        size_t face = 0;
        for (LitTriangles& lit : result_.shapes[result_.copies.at(group.keys.front()).shape]) {
            for (size_t triangle = 0; triangle < lit.pieces.size(); ++triangle, face += 2) {
                lit.front[triangle] = placed(layout.faces[face]);
                if (!lit.back.empty()) lit.back[triangle] = placed(layout.faces[face + 1]);
            }
        }
    }

    const BakedLighting& old_;
    int largest_page_;
    std::map<CopyKey, LitShape> shapes_;  // In the bake's atlas.
    std::vector<SharingCopies> groups_;
    std::vector<FacePlacement*> own_faces_;  // Of the shapes in `result_` that are not shared.
    Pages pages_;
    InstancedLighting result_;
};

}  // namespace
}  // namespace gnomon::bake

gnomon::InstancedLighting gnomon::instanced_lighting(const Scene& scene, const BakedLighting& lighting,
                                                     int largest_page) {
    return bake::AtlasRepacker(scene, lighting, largest_page).run();
}
