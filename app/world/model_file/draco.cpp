#include "world/model_file/draco.h"

#include <draco/compression/decode.h>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

draco_mesh *draco_unpack(const void *data, size_t size) {
    // A damaged count can make it ask for more memory than there is.
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(data), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return result.ok() ? new draco_mesh{std::move(result).value()} : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void draco_destroy(draco_mesh *mesh) {
    delete mesh;
}

size_t draco_vertex_count(const draco_mesh *mesh) {
    return mesh->decoded->num_points();
}

size_t draco_index_count(const draco_mesh *mesh) {
    return 3 * static_cast<size_t>(mesh->decoded->num_faces());
}

void draco_indices(const draco_mesh *mesh, float *out) {
    for (draco::FaceIndex face(0); face < mesh->decoded->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->decoded->face(face))
            *out++ = static_cast<float>(corner.value());
}

bool draco_attribute(const draco_mesh *mesh, uint32_t id, size_t width, float *out) {
    int index = mesh->decoded->GetAttributeIdByUniqueId(id);
    if (index < 0)
        return false;
    draco::PointAttribute *attribute = mesh->decoded->attribute(index);
    attribute->set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->decoded->num_points(); ++point, out += width) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, static_cast<int8_t>(width), out))
            return false;
    }
    return true;
}
