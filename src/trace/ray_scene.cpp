#include "trace/ray_scene.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "trace/embree_api.h"
#include "trace/sampling.h"
#include "trace/texture_lookup.h"

namespace gnomon {

struct TracedMesh {
    const Mesh* mesh;
    const Material* material;
    ShadowOpacity shadow;

    bool stops_every_ray() const {
        return mesh->casts_shadows && material->double_sided && shadow.cutoff == 0 && shadow.opacity >= 1 &&
               !material->is_glass();
    }
    bool tints_light() const { return mesh->casts_shadows && material->is_glass(); }
    bool has_hole_at(uint32_t triangle, const vec2& barycentric) const {
        return shadow.cutoff > 0 && cutout_alpha_at(*material, *mesh, triangle, barycentric) < shadow.cutoff;
    }
};

namespace {

// The width of AVX. Without AVX-512, Embree traces wider packets one ray at a time.
constexpr size_t packet_size = 8;

constexpr float darkest_share = 1e-4F;  // Less light counts as none.

/// State for the filter callbacks. Embree passes them a pointer to `context`, which must be the first member.
struct Query {
    embree::Context context{};
    RayKind kind;
    uint32_t met_translucent = 0;  // A bit for each ray of a shadow packet that passed a translucent surface.

    explicit Query(RayKind ray_kind) : kind(ray_kind) { embree::initialise(context); }
};

/// A candidate hit of one ray, as Embree passes it to a filter callback.
struct Candidate {
    const RTCFilterFunctionNArguments& call;
    unsigned lane;

    const TracedMesh& surface() const { return *static_cast<const TracedMesh*>(call.geometryUserPtr); }
    Query& query() const { return *reinterpret_cast<Query*>(call.context); }
    uint32_t triangle() const { return RTCHitN_primID(call.hit, call.N, lane); }
    vec2 barycentric() const { return {RTCHitN_u(call.hit, call.N, lane), RTCHitN_v(call.hit, call.N, lane)}; }
    bool in_hole() const { return surface().has_hole_at(triangle(), barycentric()); }
    bool from_behind() const {
        return RTCHitN_Ng_x(call.hit, call.N, lane) * RTCRayN_dir_x(call.ray, call.N, lane) +
                   RTCHitN_Ng_y(call.hit, call.N, lane) * RTCRayN_dir_y(call.ray, call.N, lane) +
                   RTCHitN_Ng_z(call.hit, call.N, lane) * RTCRayN_dir_z(call.ray, call.N, lane) >
               0;
    }
    float chance() const {
        const uvec3 bits = glm::floatBitsToUint(vec3(barycentric(), RTCRayN_tfar(call.ray, call.N, lane)));
        return unit_float(mix_bits(bits.x ^ mix_bits(bits.y ^ mix_bits(bits.z))));
    }
};

bool is_hit(const Candidate& candidate) {
    const TracedMesh& surface = candidate.surface();
    if (surface.shadow.opacity <= 0) return false;
    const RayKind kind = candidate.query().kind;
    if (kind == RayKind::camera) {
        if (!surface.material->double_sided && candidate.from_behind()) return false;
    } else if (!surface.mesh->casts_shadows) {
        return false;
    }
    if (kind == RayKind::light && surface.material->is_glass()) {
        return candidate.chance() <
               glass_at(*surface.material, *surface.mesh, candidate.triangle(), candidate.barycentric()).stop_chance;
    }
    if (kind == RayKind::light && surface.shadow.opacity < 1 && candidate.chance() >= surface.shadow.opacity) {
        return false;
    }
    return !candidate.in_hole();
}

bool blocks_all_light(const Candidate& candidate) {
    const TracedMesh& surface = candidate.surface();
    if (surface.material->is_glass()) return false;
    if (!surface.mesh->casts_shadows || surface.shadow.opacity <= 0 || candidate.in_hole()) return false;
    if (surface.shadow.opacity >= 1) return true;
    candidate.query().met_translucent |= 1U << RTCRayN_id(candidate.call.ray, candidate.call.N, candidate.lane);
    return false;
}

template <bool (*Accepts)(const Candidate&)>
void filter(const RTCFilterFunctionNArguments* call) {
    for (unsigned lane = 0; lane < call->N; ++lane) {
        if (call->valid[lane] != 0 && !Accepts({*call, lane})) call->valid[lane] = 0;
    }
}

RTCRayHit to_embree(const Ray& ray) {
    RTCRayHit result{};
    result.ray = {.org_x = ray.origin.x,
                  .org_y = ray.origin.y,
                  .org_z = ray.origin.z,
                  .dir_x = ray.direction.x,
                  .dir_y = ray.direction.y,
                  .dir_z = ray.direction.z,
                  .tfar = ray.max_distance,
                  .mask = ~0U};
    result.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    return result;
}

struct Packet {
    RTCRayHit8 lanes;
    alignas(64) std::array<int, packet_size> valid;

    explicit Packet(std::span<const Ray> rays) {
        RTCRay8& out = lanes.ray;
        for (size_t lane = 0; lane < packet_size; ++lane) {
            const Ray& ray = rays[std::min(lane, rays.size() - 1)];
            valid[lane] = lane < rays.size() ? -1 : 0;
            out.org_x[lane] = ray.origin.x;
            out.org_y[lane] = ray.origin.y;
            out.org_z[lane] = ray.origin.z;
            out.dir_x[lane] = ray.direction.x;
            out.dir_y[lane] = ray.direction.y;
            out.dir_z[lane] = ray.direction.z;
            out.tnear[lane] = out.time[lane] = 0;
            out.tfar[lane] = ray.max_distance;
            out.mask[lane] = ~0U;
            out.id[lane] = lane;
            out.flags[lane] = 0;
            lanes.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
        }
    }

    Hit hit(size_t lane, const Ray& ray) const {
        const RTCHit8& in = lanes.hit;
        if (in.geomID[lane] == RTC_INVALID_GEOMETRY_ID) return {};
        return {static_cast<int>(in.geomID[lane]),
                in.primID[lane],
                {in.u[lane], in.v[lane]},
                lanes.ray.tfar[lane],
                glm::dot(vec3(in.Ng_x[lane], in.Ng_y[lane], in.Ng_z[lane]), ray.direction) > 0};
    }
};

}  // namespace

struct RayScene::Accelerator {
    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{rtcNewDevice(nullptr), rtcReleaseDevice};
    std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene{nullptr, rtcReleaseScene};
    std::vector<TracedMesh> surfaces;

    void check() const {
        const RTCError error = rtcGetDeviceError(device.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) fail("Embree cannot build the scene: error {}", static_cast<int>(error));
    }

    void attach(unsigned index) {
        TracedMesh& surface = surfaces[index];
        const Mesh& mesh = *surface.mesh;
        if (mesh.triangles.empty()) return;
        const std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)> geometry(
            rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
        // A copy, since Embree reads past the last position.
        void* positions = rtcSetNewGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                  sizeof(vec3), mesh.positions.size());
        check();
        std::ranges::copy(mesh.positions, static_cast<vec3*>(positions));
        rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                                   sizeof(uvec3), mesh.triangles.size());
        if (!surface.stops_every_ray()) {
            rtcSetGeometryUserData(geometry.get(), &surface);
            rtcSetGeometryIntersectFilterFunction(geometry.get(), filter<is_hit>);
            rtcSetGeometryOccludedFilterFunction(geometry.get(), filter<blocks_all_light>);
        }
        rtcCommitGeometry(geometry.get());
        rtcAttachGeometryByID(scene.get(), geometry.get(), index);
    }

    void build(Traversal traversal) {
        check();
        scene.reset(rtcNewScene(device.get()));
        if (traversal == Traversal::watertight) {
            rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
        } else {
            rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_HIGH);
        }
        for (unsigned index = 0; index < surfaces.size(); ++index) attach(index);
        rtcCommitScene(scene.get());
        check();
    }

    /// Calls `visit(surface, hit)` for the casters along the ray, in order, for as long as it returns true. A filter
    /// callback would count a surface twice where the ray hits an edge between two of its triangles.
    template <typename Visit>
    void step_through(const Ray& ray, const Visit& visit) const {
        constexpr float step = 1 + 1e-5F;  // Restarts past the rounding error of the last hit.
        Query query(RayKind::solid);
        for (float start = 0;;) {
            RTCRayHit traced = to_embree(ray);
            traced.ray.tnear = start;
            embree::intersect(scene.get(), query.context, traced);
            if (traced.hit.geomID == RTC_INVALID_GEOMETRY_ID || !visit(surfaces[traced.hit.geomID], traced.hit)) return;
            start = std::nextafter(std::max(start, traced.ray.tfar) * step, infinity);
        }
    }
};

RayScene::RayScene(std::vector<const Mesh*> meshes, std::span<const Material> materials, Traversal traversal)
    : meshes_(std::move(meshes)), accelerator_(std::make_unique<Accelerator>()) {
    for (const Mesh* mesh : meshes_) {
        const Material& material = materials[mesh->material];
        const TracedMesh surface{mesh, &material, shadow_opacity(material)};
        accelerator_->surfaces.push_back(surface);
        if (!surface.tints_light()) continue;
        if (!glass_) glass_ = std::make_unique<Accelerator>();
        glass_->surfaces.push_back(surface);
    }
    accelerator_->build(traversal);
    if (glass_) glass_->build(Traversal::watertight);
}

RayScene::~RayScene() = default;

Hit RayScene::closest_hit(const Ray& ray, RayKind kind) const {
    Query query(kind);
    RTCRayHit traced = to_embree(ray);
    embree::intersect(accelerator_->scene.get(), query.context, traced);
    const RTCHit& hit = traced.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    const bool back = glm::dot(vec3(hit.Ng_x, hit.Ng_y, hit.Ng_z), ray.direction) > 0;
    return {static_cast<int>(hit.geomID), hit.primID, {hit.u, hit.v}, traced.ray.tfar, back};
}

float RayScene::transmittance(const Ray& ray) const {
    Query query(RayKind::light);
    RTCRayHit traced = to_embree(ray);
    embree::occlude(accelerator_->scene.get(), query.context, traced.ray);
    if (traced.ray.tfar < 0) return 0;
    return query.met_translucent != 0 ? transmittance_of_translucent(ray) : 1;
}

float RayScene::transmittance_of_translucent(const Ray& ray) const {
    float share = 1;
    accelerator_->step_through(ray, [&](const TracedMesh& surface, const RTCHit& /*hit*/) {
        if (!surface.material->is_glass()) share *= 1 - surface.shadow.opacity;
        return share > darkest_share;
    });
    return share > darkest_share ? share : 0;
}

vec3 RayScene::through_glass(const Ray& ray, bool over_chance) const {
    vec3 share(1);
    glass_->step_through(ray, [&](const TracedMesh& surface, const RTCHit& hit) {
        const GlassPoint glass = glass_at(*surface.material, *surface.mesh, hit.primID, {hit.u, hit.v});
        share *= glass.transmittance;
        if (over_chance && glass.stop_chance < 1) share /= 1 - glass.stop_chance;
        return std::max({share.r, share.g, share.b}) > darkest_share;
    });
    return share;
}

void RayScene::closest_hits(std::span<const Ray> rays, RayKind kind, std::span<Hit> hits) const {
    Query query(kind);
    for (size_t first = 0; first < rays.size(); first += packet_size) {
        const auto part = rays.subspan(first, std::min(packet_size, rays.size() - first));
        Packet packet(part);
        embree::intersect(accelerator_->scene.get(), query.context, packet.valid.data(), packet.lanes);
        for (size_t lane = 0; lane < part.size(); ++lane) hits[first + lane] = packet.hit(lane, part[lane]);
    }
}

void RayScene::transmittances(std::span<const Ray> rays, std::span<float> shares) const {
    for (size_t first = 0; first < rays.size(); first += packet_size) {
        const auto part = rays.subspan(first, std::min(packet_size, rays.size() - first));
        Query query(RayKind::light);
        Packet packet(part);
        embree::occlude(accelerator_->scene.get(), query.context, packet.valid.data(), packet.lanes.ray);
        for (size_t lane = 0; lane < part.size(); ++lane) {
            float& share = shares[first + lane];
            share = packet.lanes.ray.tfar[lane] < 0 ? 0 : 1;
            if (share > 0 && (query.met_translucent >> lane & 1U) != 0)
                share = transmittance_of_translucent(part[lane]);
        }
    }
}

std::vector<const Mesh*> mesh_pointers(std::span<const Mesh> first, std::span<const Mesh> second) {
    std::vector<const Mesh*> pointers;
    for (const std::span<const Mesh> list : {first, second}) {
        for (const Mesh& mesh : list) pointers.push_back(&mesh);
    }
    return pointers;
}

}  // namespace gnomon
