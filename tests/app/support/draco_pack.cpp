#include <cstring>
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

// Declared in model_files.h, which is C.
extern "C" void *draco_pack_triangles(const float (*corners)[5], size_t count, size_t *size) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(count / 3));
    int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    int uv = builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
    for (uint32_t i = 0; i < count; i += 3) {
        draco::FaceIndex face(i / 3);
        builder.SetAttributeValuesForFace(position, face, corners[i], corners[i + 1], corners[i + 2]);
        builder.SetAttributeValuesForFace(uv, face, corners[i] + 3, corners[i + 1] + 3, corners[i + 2] + 3);
    }
    draco::EncoderBuffer packed;
    if (!draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok())
        abort();
    *size = packed.size();
    return memcpy(malloc(packed.size()), packed.data(), packed.size());
}
