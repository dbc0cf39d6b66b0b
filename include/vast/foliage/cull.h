/// The cull: ranges of plants for a camera and its shadow cascades.
#ifndef VAST_FOLIAGE_CULL_H
#define VAST_FOLIAGE_CULL_H

#include <vast/foliage/occlusion.h>
#include <vast/foliage/patch.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One camera's working memory and results.
typedef struct vast_eye vast_eye;

/// Plants of one species and LOD that lie together in one patch: one instanced draw for each part of that model.
typedef struct vast_range {
    const vast_patch *patch;
    void *user;
    uint32_t first, count;
    uint16_t species, lod;
    /// 1, except in a cross-fade. There the finer LOD has a weight w, and the coarser has w − 1, which is negative: the
    /// magnitudes sum to 1. `vast_fade_keeps` in shaders/vast/plant.glsl gives each pixel to exactly one of them.
    float fade;
} vast_range;

/// Lasts until the eye's next cull, or the foliage's next change. Patches come nearest first, and each one's ranges are
/// together.
typedef struct vast_visible {
    const vast_range *ranges;
    size_t range_count;
    const uint32_t *indices; ///< NULL: ranges count through their patch's plants. Otherwise, through this list of them.
    size_t plant_count;
    uint64_t reserved[2];
} vast_visible;

/// The plants of one species and LOD: one instanced draw for each part of that model.
typedef struct vast_plant_group {
    uint32_t species, lod;
    vast_visible plants; ///< Nearest patch first.
} vast_plant_group;

/// An eye may cull any foliage. Threads: any.
VAST_API vast_result vast_eye_create(const vast_host *host, vast_eye **out, vast_error *error);
/// Frees the lists that it gave, too. Threads: changes `eye`.
VAST_API void vast_eye_destroy(vast_eye *eye);

/// Lists the subcells within the planes and the draw distance, each at the LOD of its nearest point.
/// May keep a hidden plant, never drops a visible one. Allocates only when the eye sees more than ever before.
/// Threads: changes `eye`, reads `foliage`.
VAST_API vast_result vast_foliage_cull(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                                       vast_visible *visible, vast_error *error);
/// The same, down to single plants: exactly those whose sphere is within every plane and the draw distance.
/// Threads: changes `eye`, reads `foliage`.
VAST_API vast_result vast_foliage_cull_plants(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                                              vast_visible *visible, vast_error *error);

// ---- Instances, for renderers that take a matrix for each

/// Where instances are written. The parts may be interleaved in one buffer, and need no alignment.
typedef struct vast_instances {
    uint64_t struct_size;
    /// From the model to view space, in floats. `count` is the room for instances. The default layout is three.js's
    /// and Unity's, and VAST_ARRAY_ROWS | VAST_ARRAY_3X4 is that of Godot's MultiMesh.
    vast_array matrices;
    uint64_t axes;      ///< The VAST_AXES_* of the matrices and the models, if view space is kept in vast's own.
    float *tags;        ///< Each plant's `tag`, from 0 to 65,535. Default: not written.
    size_t tag_stride;  ///< In bytes. Default: they are packed.
    float *fades;       ///< The `fade` of each plant's range. Default: not written.
    size_t fade_stride; ///< In bytes. Default: they are packed.
} vast_instances;

/// Writes the `plant_count` instances of a list, or of a group's `plants`, range after range. VAST_ERR_LIMIT if there
/// is no room for them. The same bits on every machine. Does not allocate. Threads: reads the foliage and the eye.
VAST_API vast_result vast_visible_instances(const vast_visible *visible, const vast_origin *origin,
                                            const vast_instances *out, vast_error *error);
/// Writes 16 floats, model to view, for each plant of one range. Threads: reads the foliage and the eye.
VAST_API void vast_visible_matrices(const vast_visible *visible, size_t range, const vast_origin *origin,
                                    float *matrices);

// ---- A whole frame

enum { VAST_MAX_CASCADES = 8, VAST_MAX_CULL_JOBS = 64 };

/// Where the plants that cast into one shadow map may be.
typedef struct vast_cascade {
    const vast_plane *planes; ///< In the camera's view space. Normals of any length.
    size_t plane_count;       ///< Up to VAST_MAX_PLANES.
    uint64_t reserved[2];
} vast_cascade;

/// Writes up to VAST_MAX_PLANES round all that can throw a shadow into the space within `planes`, such as a slice of
/// the view, and returns how many. `to_light` points at a distant light. The arrays must not overlap. Threads: any.
VAST_API size_t vast_cascade_planes(const vast_plane *planes, size_t plane_count, const vast_vec3 *to_light,
                                    vast_plane *casters);

enum {
    VAST_CULL_SINGLE_PLANTS = 1, ///< Every list is exact, as from `vast_foliage_cull_plants`.
    VAST_CULL_LIST_OCCLUDED = 2  ///< For a debug view: fill `occluded`.
};

typedef struct vast_cull_desc {
    uint64_t struct_size;
    vast_eye *eye;
    const vast_camera *camera;
    const vast_cascade *cascades;
    size_t cascade_count;            ///< Up to VAST_MAX_CASCADES.
    const vast_occlusion *occlusion; ///< Drawn for this camera. What it hides still casts shadows.
    /// Distances are measured from a point that the eye keeps, and that the camera drags on a lead this long. So a
    /// camera that sways by less changes no LOD and no weight. Default: from the camera itself.
    double hysteresis_m;
    uint32_t flags; ///< VAST_CULL_*.
    uint32_t jobs;  ///< A lone cull is shared out in this many, up to VAST_MAX_CULL_JOBS. It pays for slow culls.
} vast_cull_desc;

/// A plant has the same LOD and fade in every list, so a shadow fades with its plant.
typedef struct vast_passes {
    vast_visible camera;
    vast_visible cascades[VAST_MAX_CASCADES];
    vast_visible occluded; ///< What `camera` would hold too, without the occlusion.
    uint64_t reserved[8];
} vast_passes;

/// Does `count` culls, each in one walk and with an eye of its own, and writes as many `passes`. They run on the
/// `parallel_for` of the foliage's host, and give the same lists on any number of threads and jobs.
/// Threads: reads `foliage` and each occlusion, changes each eye.
VAST_API vast_result vast_foliage_cull_passes(const vast_foliage *foliage, const vast_cull_desc *culls, size_t count,
                                              vast_passes *passes, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
