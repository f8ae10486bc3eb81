#include "trace/duplicates.h"

#include <algorithm>
#include <array>
#include <bit>

#include "trace/sampling.h"

namespace gnomon {
namespace {

/// All that decides whether a triangle stops a ray.
struct TriangleKey {
    std::array<uvec3, 3> corners{};  // Their bits, from the least corner on.
    bool casts_shadows = false;
    bool double_sided = false;
    // The rest matters only where light may pass.
    int material = -1;
    std::array<vec4, 3> uvs{};
    std::array<vec4, 3> colors{};

    bool operator==(const TriangleKey&) const = default;

    uint32_t hash() const {
        uint32_t bits = material;
        for (const uvec3& corner : corners) bits = mix_bits(mix_bits(mix_bits(bits + corner.x) + corner.y) + corner.z);
        return material < 0 ? bits : mix_bits(bits + glm::floatBitsToUint(uvs[0].x + pi * uvs[0].y + 0.0F));
    }
};

TriangleKey key_of(const Mesh& mesh, const Material& material, uint32_t triangle) {
    const uvec3 vertices = mesh.triangles[triangle];
    const auto bits = [&](int corner) {
        const uvec3 position = glm::floatBitsToUint(mesh.positions[vertices[corner % 3]] + 0.0F);  // -0 becomes 0.
        return std::array{position.x, position.y, position.z};
    };
    const int first = std::min({0, 1, 2}, [&](int one, int other) { return bits(one) < bits(other); });
    const bool is_opaque = shadow_opacity(material).is_solid() && !material.is_glass();
    TriangleKey key{.casts_shadows = mesh.casts_shadows,
                    .double_sided = material.double_sided,
                    .material = is_opaque ? -1 : mesh.material};
    for (int corner = 0; corner < 3; ++corner) {
        key.corners[corner] = std::bit_cast<uvec3>(bits(first + corner));
        if (is_opaque) continue;
        const uint32_t vertex = vertices[(first + corner) % 3];
        key.uvs[corner] = {mesh.uvs.empty() ? vec2(0) : mesh.uvs[vertex],
                           mesh.second_uvs.empty() ? vec2(0) : mesh.second_uvs[vertex]};
        key.colors[corner] = mesh.colors.empty() ? vec4(1) : mesh.colors[vertex];
    }
    return key;
}

}  // namespace

std::vector<std::vector<uint32_t>> find_duplicate_triangles(std::span<const Mesh* const> meshes,
                                                            std::span<const Material> materials) {
    struct Slot {
        int32_t mesh = -1;
        uint32_t triangle = 0;
        uint32_t hash = 0;
    };
    const auto key_at = [&](int32_t mesh, uint32_t triangle) {
        return key_of(*meshes[mesh], materials[meshes[mesh]->material], triangle);
    };
    size_t total = 0;
    for (const Mesh* mesh : meshes) total += mesh != nullptr ? mesh->triangles.size() : 0;
    std::vector<Slot> slots(total + total / 2 + 1);  // An open-addressing hash table.
    std::vector<std::vector<uint32_t>> duplicates(meshes.size());
    for (int32_t mesh = 0; mesh < std::ssize(meshes); ++mesh) {
        for (uint32_t triangle = 0; meshes[mesh] != nullptr && triangle < meshes[mesh]->triangles.size(); ++triangle) {
            const TriangleKey key = key_at(mesh, triangle);
            const uint32_t hash = key.hash();
            const auto holds_another = [&](const Slot& slot) {
                return slot.mesh >= 0 && (slot.hash != hash || key_at(slot.mesh, slot.triangle) != key);
            };
            size_t index = hash % slots.size();
            while (holds_another(slots[index])) index = (index + 1) % slots.size();
            if (slots[index].mesh >= 0) {
                duplicates[mesh].push_back(triangle);
            } else {
                slots[index] = {mesh, triangle, hash};
            }
        }
    }
    return duplicates;
}

}  // namespace gnomon
