// Indoors, most pages lie wholly behind a roof or a wall, and would all hold the same texels. A coarse drawing of the
// large static casters finds them, so that they are neither drawn nor stored.
#pragma once

#include <optional>
#include <unordered_map>

#include "render/shadows/light_depth.h"
#include "render/shadows/pages/page_grid.h"

namespace gnomon {

class Umbra {
public:
    struct Request {
        PassContext& context;
        GpuScene& scene;
        const PageGrid& grid;
        const LightSpace& light;
        const LightDepth& depth;  // To draw in.
        bool occlusion_culling = false;
    };

    /// Those of the pages that are not wholly in the umbra, in their order. The answer for a page does not depend on
    /// the others, or on earlier calls. It waits for the GPU if some page lies in a column that has not been surveyed.
    std::vector<Page> outside(const Request& request, std::span<const Page> pages);

private:
    struct Inputs {
        PageGrid grid;
        Bounds bounds;
        double penumbra = 0;
        int static_version = 0;
        bool operator==(const Inputs&) const = default;
    };

    void survey(const Request& request, std::span<const Page> columns);

    std::optional<Inputs> inputs_;
    /// By column, named by its page at z = 0: the light-space depth past which no light gets anywhere in it.
    std::unordered_map<Page, double, PageHash> light_ends_;
};

}  // namespace gnomon
