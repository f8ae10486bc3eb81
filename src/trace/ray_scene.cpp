#include "trace/ray_scene.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "trace/duplicates.h"
#include "trace/embree_api.h"
#include "trace/instancing.h"
#include "trace/sampling.h"
#include "trace/texture_lookup.h"

namespace gnomon {

struct TracedMesh {
    const Mesh* mesh;
    const Material* material;
    ShadowOpacity shadow;
    mat3 shape_from_scene{1};  // For directions. Embree gives an instance's normals in the space of its shape.

    bool stops_every_ray() const {
        return mesh->casts_shadows && material->double_sided && shadow.is_solid() && !material->is_glass();
    }
    bool tints_light() const { return mesh->casts_shadows && material->is_glass(); }
    bool casts_from(uint32_t triangle) const { return casts_shadow(*mesh, triangle); }
    float opacity_at(uint32_t triangle, const vec2& barycentric) const {
        return gnomon::opacity_at(shadow, *material, *mesh, triangle, barycentric);
    }
    bool has_hole_at(uint32_t triangle, const vec2& barycentric) const {
        return gnomon::opacity_at(shadow.as_cut_out(), *material, *mesh, triangle, barycentric) <= 0;
    }
};

namespace {

// The width of AVX. Wider packets are no faster, even with AVX-512.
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
    float opacity() const { return surface().opacity_at(triangle(), barycentric()); }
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
    const RayKind kind = candidate.query().kind;
    if (kind == RayKind::camera)
        return (surface.material->double_sided || !candidate.from_behind()) && !surface.shadow.is_faint() &&
               !candidate.in_hole();
    if (!surface.casts_from(candidate.triangle())) return false;
    if (kind == RayKind::solid) return !candidate.in_hole();
    if (kind == RayKind::any_caster) return candidate.opacity() > 0;
    const float stop_chance =
        surface.material->is_glass()
            ? glass_at(*surface.material, *surface.mesh, candidate.triangle(), candidate.barycentric()).stop_chance
            : candidate.opacity();
    return stop_chance >= 1 || (stop_chance > 0 && candidate.chance() < stop_chance);
}

bool blocks_all_light(const Candidate& candidate) {
    const TracedMesh& surface = candidate.surface();
    if (surface.material->is_glass() || !surface.casts_from(candidate.triangle())) return false;
    const float opacity = candidate.opacity();
    if (opacity >= 1 - darkest_share) return true;
    if (opacity > 0)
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
    result.hit.geomID = result.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    return result;
}

struct Packet {
    RTCRayHit8 lanes;
    alignas(64) std::array<int, packet_size> valid;

    explicit Packet(std::span<const Ray> rays) {
        RTCRay8& out = lanes.ray;
        for (size_t lane = 0; lane < packet_size; ++lane) {
            const Ray& ray = rays[std::min(lane, rays.size() - 1)];
            out.org_x[lane] = ray.origin.x;
            out.org_y[lane] = ray.origin.y;
            out.org_z[lane] = ray.origin.z;
            out.dir_x[lane] = ray.direction.x;
            out.dir_y[lane] = ray.direction.y;
            out.dir_z[lane] = ray.direction.z;
            out.tfar[lane] = ray.max_distance;
        }
        for (unsigned lane = 0; lane < packet_size; ++lane) {
            valid[lane] = lane < static_cast<unsigned>(rays.size()) ? -1 : 0;
            out.tnear[lane] = out.time[lane] = 0;
            out.mask[lane] = ~0U;
            out.id[lane] = lane;
            out.flags[lane] = 0;
            lanes.hit.geomID[lane] = lanes.hit.instID[0][lane] = RTC_INVALID_GEOMETRY_ID;
        }
    }

    RTCHit hit(size_t lane) const {
        const RTCHit8& in = lanes.hit;
        RTCHit result{};
        result.geomID = in.geomID[lane];
        if (result.geomID == RTC_INVALID_GEOMETRY_ID) return result;
        result.Ng_x = in.Ng_x[lane];
        result.Ng_y = in.Ng_y[lane];
        result.Ng_z = in.Ng_z[lane];
        result.u = in.u[lane];
        result.v = in.v[lane];
        result.primID = in.primID[lane];
        result.instID[0] = in.instID[0][lane];
        return result;
    }
};

/// Both an instance and a plain geometry have their mesh's index as their ID.
unsigned mesh_of(const RTCHit& hit) {
    return hit.instID[0] != RTC_INVALID_GEOMETRY_ID ? hit.instID[0] : hit.geomID;
}

using SceneHandle = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;
using GeometryHandle = std::unique_ptr<RTCGeometryTy, decltype(&rtcReleaseGeometry)>;

}  // namespace

struct RayScene::Accelerator {
    // On some processors Embree would choose 4-wide nodes to keep their clock up, and take a third longer.
    std::unique_ptr<RTCDeviceTy, decltype(&rtcReleaseDevice)> device{rtcNewDevice("frequency_level=simd256"),
                                                                     rtcReleaseDevice};
    SceneHandle scene{nullptr, rtcReleaseScene};
    std::vector<TracedMesh> surfaces;

    void check() const {
        const RTCError error = rtcGetDeviceError(device.get());
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) fail("Embree cannot build the scene: error {}", static_cast<int>(error));
    }

    SceneHandle new_scene(Traversal traversal) const {
        SceneHandle made(rtcNewScene(device.get()), rtcReleaseScene);
        if (traversal == Traversal::watertight) {
            rtcSetSceneFlags(made.get(), RTC_SCENE_FLAG_ROBUST);
        } else {
            rtcSetSceneBuildQuality(made.get(), RTC_BUILD_QUALITY_HIGH);
        }
        return made;
    }

    /// The triangles of a surface but those `left_out`, over these positions.
    GeometryHandle new_triangles(TracedMesh& surface, std::span<const vec3> positions,
                                 std::span<const uint32_t> left_out) const {
        const std::vector<uvec3>& triangles = surface.mesh->triangles;
        GeometryHandle geometry(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
        // A copy, since Embree reads past the last position. It ignores triangles that use the NaN added at the end.
        auto* vertices = static_cast<vec3*>(rtcSetNewGeometryBuffer(
            geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), positions.size() + 1));
        check();
        *std::ranges::copy(positions, vertices).out = vec3(std::numeric_limits<float>::quiet_NaN());
        if (left_out.empty()) {
            rtcSetSharedGeometryBuffer(geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, triangles.data(), 0,
                                       sizeof(uvec3), triangles.size());
        } else {
            auto* indices = static_cast<uvec3*>(rtcSetNewGeometryBuffer(
                geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(uvec3), triangles.size()));
            check();
            std::ranges::copy(triangles, indices);
            for (const uint32_t triangle : left_out) indices[triangle] = uvec3(positions.size());
        }
        if (!surface.stops_every_ray()) {
            rtcSetGeometryUserData(geometry.get(), &surface);
            rtcSetGeometryIntersectFilterFunction(geometry.get(), filter<is_hit>);
            rtcSetGeometryOccludedFilterFunction(geometry.get(), filter<blocks_all_light>);
        }
        rtcCommitGeometry(geometry.get());
        return geometry;
    }

    void attach_instances(const InstancedShape& shape, Traversal traversal) {
        const SceneHandle shared = new_scene(traversal);
        rtcAttachGeometry(shared.get(), new_triangles(surfaces[shape.copies.front().mesh], shape.positions, {}).get());
        rtcCommitScene(shared.get());
        for (const auto& [mesh, scene_from_shape] : shape.copies) {
            const GeometryHandle instance(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE), rtcReleaseGeometry);
            check();
            rtcSetGeometryInstancedScene(instance.get(), shared.get());
            rtcSetGeometryTransform(instance.get(), 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, &scene_from_shape);
            rtcCommitGeometry(instance.get());
            rtcAttachGeometryByID(scene.get(), instance.get(), mesh);
            surfaces[mesh].shape_from_scene = glm::inverse(dmat3(scene_from_shape));
        }
    }

    void build(std::span<const Material> materials, std::span<const InstancedShape> shapes, Traversal traversal) {
        check();
        scene = new_scene(traversal);
        std::vector<const Mesh*> plain(surfaces.size());
        std::ranges::transform(surfaces, plain.begin(), &TracedMesh::mesh);
        for (const InstancedShape& shape : shapes) {
            attach_instances(shape, traversal);
            for (const InstancedShape::Copy& copy : shape.copies) plain[copy.mesh] = nullptr;
            for (const int mesh : shape.hidden) plain[mesh] = nullptr;
        }
        const std::vector<std::vector<uint32_t>> duplicates = find_duplicate_triangles(plain, materials);
        for (unsigned index = 0; index < plain.size(); ++index) {
            if (plain[index] == nullptr || duplicates[index].size() == plain[index]->triangles.size()) continue;
            const GeometryHandle geometry = new_triangles(surfaces[index], plain[index]->positions, duplicates[index]);
            rtcAttachGeometryByID(scene.get(), geometry.get(), index);
        }
        rtcCommitScene(scene.get());
        check();
    }

    Hit hit_of(const Ray& ray, const RTCHit& hit, float distance) const {
        if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
        const unsigned mesh = mesh_of(hit);
        const vec3 direction =
            hit.instID[0] == RTC_INVALID_GEOMETRY_ID ? ray.direction : surfaces[mesh].shape_from_scene * ray.direction;
        const bool back = glm::dot(vec3(hit.Ng_x, hit.Ng_y, hit.Ng_z), direction) > 0;
        return {static_cast<int>(mesh), hit.primID, {hit.u, hit.v}, distance, back};
    }

    /// Calls `visit(surface, hit)` for the casters along the ray, in order, for as long as it returns true. A filter
    /// callback would count a surface twice where the ray hits an edge between two of its triangles.
    template <typename Visit>
    void step_through(const Ray& ray, const Visit& visit) const {
        constexpr float step = 1 + 1e-5F;  // Restarts past the rounding error of the last hit.
        Query query(RayKind::any_caster);
        for (float start = 0;;) {
            RTCRayHit traced = to_embree(ray);
            traced.ray.tnear = start;
            embree::intersect(scene.get(), query.context, traced);
            if (traced.hit.geomID == RTC_INVALID_GEOMETRY_ID || !visit(surfaces[mesh_of(traced.hit)], traced.hit))
                return;
            start = std::nextafter(std::max(start, traced.ray.tfar) * step, infinity);
        }
    }
};

RayScene::RayScene(std::vector<const Mesh*> meshes, std::span<const Material> materials, Traversal traversal)
    : RayScene(std::move(meshes), materials, nullptr, traversal) {}

RayScene::RayScene(std::vector<const Mesh*> meshes, const Scene& scene, Traversal traversal)
    : RayScene(std::move(meshes), scene.materials, &scene, traversal) {}

RayScene::RayScene(std::vector<const Mesh*> meshes, std::span<const Material> materials, const Scene* scene,
                   Traversal traversal)
    : meshes_(std::move(meshes)), accelerator_(std::make_unique<Accelerator>()) {
    for (const Mesh* mesh : meshes_) {
        const Material& material = materials[mesh->material];
        const TracedMesh surface{mesh, &material, shadow_opacity(material)};
        accelerator_->surfaces.push_back(surface);
        if (!surface.tints_light()) continue;
        if (!glass_) glass_ = std::make_unique<Accelerator>();
        glass_->surfaces.push_back(surface);
    }
    accelerator_->build(materials,
                        scene != nullptr ? find_instanced_shapes(*scene, meshes_) : std::vector<InstancedShape>(),
                        traversal);
    if (glass_) glass_->build(materials, {}, Traversal::watertight);
}

RayScene::~RayScene() = default;

Hit RayScene::closest_hit(const Ray& ray, RayKind kind) const {
    Query query(kind);
    RTCRayHit traced = to_embree(ray);
    embree::intersect(accelerator_->scene.get(), query.context, traced);
    return accelerator_->hit_of(ray, traced.hit, traced.ray.tfar);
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
    accelerator_->step_through(ray, [&](const TracedMesh& surface, const RTCHit& hit) {
        if (!surface.material->is_glass()) share *= 1 - surface.opacity_at(hit.primID, {hit.u, hit.v});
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
        for (size_t lane = 0; lane < part.size(); ++lane)
            hits[first + lane] = accelerator_->hit_of(part[lane], packet.hit(lane), packet.lanes.ray.tfar[lane]);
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
