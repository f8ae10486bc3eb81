#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/core/varint_encoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <cstring>
#include <map>
#include <nlohmann/json.hpp>

#include "core/parallel.h"
#include "io/gltf/compression.h"
#include "io/gltf/gl_numbers.h"
#include "io/gltf/gltf_accessor.h"
#include "scene/model/model_limits.h"

namespace gnomon::gltf {
namespace {

/// The data of one accessor, and the members of its JSON that describe it. These replace the file's, which some
/// exporters leave as they were before Draco merged, split and rounded the vertices.
struct DecodedAccessor {  // NOLINT(bugprone-exception-escape): a false alarm about the JSON's constructor
    std::string bytes;
    size_t stride = 0;  // 0 for indices.
    nlohmann::json members;
};

struct DecodedPrimitive {  // NOLINT(bugprone-exception-escape): as above
    DecodedAccessor indices;
    std::map<std::string, DecodedAccessor> attributes;
};

template <typename Stored>
DecodedAccessor copy_attribute(const draco::PointAttribute& attribute, uint32_t points) {
    constexpr std::array types{"SCALAR", "VEC2", "VEC3", "VEC4"};
    const size_t components = attribute.num_components();
    const size_t stride = (components * sizeof(Stored) + 3) / 4 * 4;  // glTF aligns attributes to 4 bytes.
    std::string bytes(points * stride, '\0');
    std::vector<Stored> low(components, std::numeric_limits<Stored>::max());
    std::vector<Stored> high(components, std::numeric_limits<Stored>::lowest());
    for (uint32_t point = 0; point < points; ++point) {
        std::array<Stored, types.size()> value{};
        std::memcpy(value.data(), attribute.GetAddressOfMappedIndex(draco::PointIndex(point)),
                    components * sizeof(Stored));
        std::memcpy(&bytes[point * stride], value.data(), stride);
        for (size_t index = 0; index < components; ++index) {
            low[index] = std::min(low[index], value[index]);
            high[index] = std::max(high[index], value[index]);
        }
    }
    nlohmann::json members{{"componentType", component_type<Stored>},
                           {"type", types[components - 1]},
                           {"count", points},
                           {"min", low},
                           {"max", high}};
    if (std::is_floating_point_v<Stored> || attribute.normalized()) members["normalized"] = std::is_integral_v<Stored>;
    return {std::move(bytes), stride, std::move(members)};
}

/// Whether every point has a value that glTF can hold.
bool is_whole(const draco::PointAttribute& attribute, uint32_t points) {
    if (attribute.num_components() < 1 || attribute.num_components() > 4 || attribute.buffer() == nullptr) return false;
    if (!attribute.is_mapping_identity() && attribute.indices_map_size() < points) return false;
    const int64_t value_bytes = attribute.num_components() * draco::DataTypeLength(attribute.data_type());
    for (uint32_t point = 0; point < points; ++point) {
        const int64_t start = attribute.GetBytePos(attribute.mapped_index(draco::PointIndex(point)));
        if (start + value_bytes > static_cast<int64_t>(attribute.buffer()->data_size())) return false;
    }
    return true;
}

/// One compressed primitive.
class DracoStream {
public:
    DracoStream(const File& file, size_t mesh, size_t primitive) : file_(file), mesh_(mesh), primitive_(primitive) {
        const JsonValue source = file["meshes"].element(mesh)["primitives"].element(primitive);
        bytes_ = file.buffer_view_bytes(source.extension(draco_extension)["bufferView"].index());
        ids_ = source.extension(draco_extension)["attributes"];
        read_counts();
        // Draco allocates for all triangles before it reads one. Even a flat, regular grid takes more than this.
        constexpr size_t max_triangles_per_byte = 10'000;
        if (triangles_ > max_triangles_per_byte * bytes_.size()) {
            refuse(fmt::format("claims {} triangles, more than its {} bytes can hold", triangles_, bytes_.size()));
        }
    }

    size_t triangles() const { return triangles_; }
    nlohmann::json& primitive_in(File& file) const { return file.json()["meshes"][mesh_]["primitives"][primitive_]; }

    DecodedPrimitive decode() const {
        const std::unique_ptr<draco::Mesh> mesh = decode_mesh();
        DecodedPrimitive decoded;
        decoded.indices.members = {{"componentType", component_type<uint32_t>},
                                   {"type", "SCALAR"},
                                   {"count", 3 * (mesh->num_faces() - empty_faces_)}};
        for (uint32_t face = empty_faces_; face < mesh->num_faces(); ++face) {
            for (const draco::PointIndex& corner : mesh->face(draco::FaceIndex(face))) {
                const uint32_t index = corner.value();
                decoded.indices.bytes.append(reinterpret_cast<const char*>(&index), sizeof(index));
            }
        }
        for (const std::string& name : ids_.keys()) decoded.attributes[name] = attribute_of(*mesh, name);
        return decoded;
    }

private:
    static constexpr size_t spare_points_per_byte = 64;  // No face need use a point, but each takes memory.

    draco::DecoderBuffer from_start() const {
        draco::DecoderBuffer buffer;
        const std::string_view bytes = padded_.empty() ? bytes_ : padded_;
        buffer.Init(bytes.data(), bytes.size());
        return buffer;
    }

    /// The first fields of the connectivity, as the Draco Bitstream Specification has them.
    void read_counts() {
        constexpr std::pair<int, int> oldest(2, 0);  // The first that glTF used.
        constexpr std::pair<int, int> all_varints(2, 2);
        constexpr std::pair<int, int> newest(draco::kDracoMeshBitstreamVersionMajor,
                                             draco::kDracoMeshBitstreamVersionMinor);
        draco::DecoderBuffer buffer = from_start();
        draco::DracoHeader header{};
        require(draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok());
        if (header.encoder_type != draco::TRIANGULAR_MESH) refuse("is not a mesh of triangles");
        const std::pair<int, int> version(header.version_major, header.version_minor);
        if (version < oldest || version > newest) {
            refuse(fmt::format("is in version {}.{} of the codec; versions {}.{} to {}.{} can be read", version.first,
                               version.second, oldest.first, oldest.second, newest.first, newest.second));
        }
        if ((header.flags & METADATA_FLAG_MASK) != 0) {
            draco::GeometryMetadata skipped;
            require(draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &skipped));
        }
        if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING) {
            const size_t counts_start = buffer.decoded_size();
            require(version < all_varints ? buffer.Decode(&triangles_) : draco::DecodeVarint(&triangles_, &buffer));
            if (version >= all_varints) pad_for_spare_points(buffer, counts_start);
            return;
        }
        buffer.Advance(1);  // Edgebreaker's kind of traversal. One or two counts of vertices follow, then the faces'.
        for (int left = version < all_varints ? 3 : 2; left > 0; --left)
            require(draco::DecodeVarint(&triangles_, &buffer));
    }

    /// Draco 1.5.5 refuses more points than the faces have corners, so empty faces are put before the real ones.
    void pad_for_spare_points(draco::DecoderBuffer& buffer, size_t counts_start) {
        uint32_t points = 0;
        uint8_t has_plain_indices = 0;
        require(draco::DecodeVarint(&points, &buffer) && buffer.Decode(&has_plain_indices));
        if (points <= 3 * triangles() || has_plain_indices == 0) return;
        require(points <= spare_points_per_byte * bytes_.size());
        empty_faces_ = points / 3 + 1 - triangles_;
        const size_t zero_bytes = points < 1U << 8 ? 1 : points < 1U << 16 ? 2 : points < 1U << 21 ? 1 : 4;
        draco::EncoderBuffer counts;
        draco::EncodeVarint(triangles_ + empty_faces_, &counts);
        draco::EncodeVarint(points, &counts);
        counts.Encode(has_plain_indices);
        padded_.append(bytes_, 0, counts_start).append(counts.data(), counts.size());
        padded_.append(3 * zero_bytes * empty_faces_, '\0').append(bytes_.substr(buffer.decoded_size()));
    }

    std::unique_ptr<draco::Mesh> decode_mesh() const {
        draco::DecoderBuffer buffer = from_start();
        auto mesh = std::make_unique<draco::Mesh>();
        require(draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get()).ok());
        require(mesh->num_points() <= 3 * triangles() + spare_points_per_byte * bytes_.size());
        return mesh;
    }

    DecodedAccessor attribute_of(const draco::Mesh& mesh, const std::string& name) const {
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(ids_[name].index());
        if (attribute == nullptr) refuse(fmt::format("has no attribute for {}", excerpt(name)));
        const uint32_t points = mesh.num_points();
        require(is_whole(*attribute, points));
        switch (attribute->data_type()) {
            case draco::DT_INT8:
                return copy_attribute<int8_t>(*attribute, points);
            case draco::DT_UINT8:
                return copy_attribute<uint8_t>(*attribute, points);
            case draco::DT_INT16:
                return copy_attribute<int16_t>(*attribute, points);
            case draco::DT_UINT16:
                return copy_attribute<uint16_t>(*attribute, points);
            case draco::DT_INT32:
                return copy_attribute<int32_t>(*attribute, points);
            case draco::DT_UINT32:
                return copy_attribute<uint32_t>(*attribute, points);
            case draco::DT_FLOAT32:
                return copy_attribute<float>(*attribute, points);
            default:
                refuse(fmt::format("holds {} in a type that glTF lacks", excerpt(name)));
        }
    }

    void require(bool is_sound) const {
        if (!is_sound) refuse("is damaged");
    }
    [[noreturn]] void refuse(std::string_view cause) const {
        fail("{}: the Draco data of mesh {} {}", file_.name(), mesh_, cause);
    }

    const File& file_;
    size_t mesh_;
    size_t primitive_;
    std::string_view bytes_;
    JsonValue ids_;  // Of the attributes in the stream, by their glTF names.
    uint32_t triangles_ = 0;
    uint32_t empty_faces_ = 0;
    std::string padded_;  // If there are any: the stream with them.
};

/// Gives decoded data to the accessors of primitives.
class AccessorFiller {
public:
    explicit AccessorFiller(File& file) : file_(file) {}

    /// `index` is the primitive's reference. It gets a new accessor if it has none, or one that is already filled.
    void fill(nlohmann::json& index, DecodedAccessor decoded) {
        const int old = JsonValue(index).index();
        nlohmann::json accessor = nlohmann::json::object();
        if (old >= 0) {
            accessor_size(file_, old);  // Checks that there is such an object.
            accessor = file_.json()["accessors"][old];
        }
        for (const char* key : {"byteOffset", "sparse", "min", "max"}) accessor.erase(key);
        accessor.update(decoded.members);
        nlohmann::json view{{"byteLength", decoded.bytes.size()}};
        if (decoded.stride > 0) view["byteStride"] = decoded.stride;
        view["buffer"] = file_.add_buffer(std::move(decoded.bytes));
        accessor["bufferView"] = file_.append("bufferViews", std::move(view));
        if (old >= 0 && filled_.insert(old).second) {
            file_.json()["accessors"][old] = std::move(accessor);
        } else {
            index = file_.append("accessors", std::move(accessor));
        }
    }

private:
    File& file_;
    std::set<int> filled_;
};

}  // namespace

void expand_draco(File& file) {
    std::vector<DracoStream> streams;
    size_t triangles = 0;
    for (size_t mesh = 0; mesh < file["meshes"].size(); ++mesh) {
        const JsonValue primitives = file["meshes"].element(mesh)["primitives"];
        for (size_t index = 0; index < primitives.size(); ++index) {
            const JsonValue primitive = primitives.element(index);
            if (!primitive.extension(draco_extension).is_object() || !primitive["attributes"].is_object()) continue;
            triangles += streams.emplace_back(file, mesh, index).triangles();
            if (triangles > limits::triangles) {
                fail("{}: its Draco data is over the limit of {} triangles", file.name(), limits::triangles);
            }
        }
    }
    std::vector<DecodedPrimitive> decoded(streams.size());
    parallel_for(streams.size(), [&](size_t index) { decoded[index] = streams[index].decode(); });

    AccessorFiller filler(file);
    for (size_t index = 0; index < streams.size(); ++index) {
        nlohmann::json& primitive = streams[index].primitive_in(file);
        filler.fill(primitive["indices"], std::move(decoded[index].indices));
        for (auto& [name, data] : decoded[index].attributes)
            filler.fill(primitive["attributes"][name], std::move(data));
        primitive.erase("mode");  // Draco turns a strip into a list.
        erase_extension(primitive, draco_extension);
    }
    file.drop_extension(draco_extension);
}

}  // namespace gnomon::gltf
