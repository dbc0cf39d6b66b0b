/// A small depth buffer on the CPU, which never hides what can be seen.
///
/// A pixel hides only if triangles cover all of it, so a slit stays open however small the buffer is. Triangles join
/// where they share two corners. Along any other seam there is an open line, so weld meshes and avoid T-junctions.
#ifndef VAST_FOLIAGE_OCCLUSION_H
#define VAST_FOLIAGE_OCCLUSION_H

#include <vast/space.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One camera's buffer.
typedef struct vast_occlusion vast_occlusion;

typedef struct vast_occlusion_desc {
    uint64_t struct_size;
    const vast_host *host;
    uint32_t width, height; ///< Up to 4,096. They need not have the screen's shape. Default 256 by 144.
} vast_occlusion_desc;

/// Which triangles are drawn, by how they wind with clip space's x to the right and its y up.
enum { VAST_FACES_BOTH = 0, VAST_FACES_COUNTER_CLOCKWISE = 1, VAST_FACES_CLOCKWISE = 2 };

/// Triangles that nothing is seen through. They must lie on or within what is drawn.
typedef struct vast_occluder {
    uint64_t struct_size;
    const float *matrix; ///< 4×4, from the vertices to view space. Default: they are in view space.
    const vast_vec3 *vertices;
    size_t vertex_count;
    size_t vertex_stride;    ///< In bytes. Default: they are packed.
    const uint32_t *indices; ///< Three for each triangle. Default: each three vertices make one.
    size_t index_count;
    uint64_t faces; ///< VAST_FACES_*. If the renderer culls back faces, so must this.
} vast_occluder;

/// It hides nothing until it is drawn. Threads: any.
VAST_API vast_result vast_occlusion_create(const vast_occlusion_desc *desc, vast_occlusion **out, vast_error *error);
/// No cull may be using it. Threads: changes `occlusion`.
VAST_API void vast_occlusion_destroy(vast_occlusion *occlusion);
/// Clears the buffer and draws the occluders, in any order. `view_projection` takes view space to clip space, whose
/// `depth_range` is a VAST_DEPTH_*. It must be a perspective: nothing is hidden from a parallel one. Keeps no pointer,
/// and allocates only for more triangles than ever before. Threads: changes `occlusion`.
VAST_API vast_result vast_occlusion_draw(vast_occlusion *occlusion, const float *view_projection, uint32_t depth_range,
                                         const vast_occluder *occluders, size_t count, vast_error *error);
/// Nonzero if no part of a box can be seen, for the host's own objects. `matrix` takes it to view space, or is NULL.
/// Threads: reads `occlusion`.
VAST_API int vast_occlusion_hides(const vast_occlusion *occlusion, const float *matrix, const vast_vec3 *min,
                                  const vast_vec3 *max);

#ifdef __cplusplus
}
#endif
#endif
