/// Species, and plants in patches that go to the GPU once.
#ifndef VAST_FOLIAGE_PATCH_H
#define VAST_FOLIAGE_PATCH_H

#include <vast/space.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_MAX_LODS = 8, VAST_MAX_SPECIES = 4096, VAST_MAX_PATCH_PLANTS = 1 << 24 };

enum {
    VAST_SHAPE_DEFAULT = 0, ///< For a species, its `vast_prop_mesh` or else none. For a plant, its species'.
    VAST_SHAPE_CAPSULE = 1, ///< All within `radius_m` of the line from `a` to `b`. A sphere, if they are one point.
    VAST_SHAPE_BOX = 2,     ///< Between the opposite corners `a` and `b`, and as far as `radius_m` outside them.
    VAST_SHAPE_NONE = 3,
    VAST_SHAPE_TRIANGLES = 4 ///< Only for an obstacle: those of its `vast_prop_mesh`.
};

/// The solid part of a plant, in the metres and axes of its model.
typedef struct vast_shape {
    uint32_t kind;
    float radius_m;
    vast_vec3 a, b;
} vast_shape;

/// What the library knows of a model, however many parts it has.
typedef struct vast_species {
    uint64_t struct_size;
    vast_vec3 centre; ///< Of a sphere around the model at scale 1, in its own axes.
    float radius_m;
    float lod_m[VAST_MAX_LODS]; ///< Where each LOD ends, rising, then zeros. Default: one LOD, never too far.
    float fade_m;     ///< Each LOD gives way to the next, and the last to nothing, over this far before its end.
    float sway_m;     ///< The farthest that wind moves any point of the model at scale 1. Bounds allow for it.
    vast_shape shape; ///< Scaled with each plant.
    /// Nonzero for a thing that does not grow, such as a house or a boulder. Its `sway_m` must be zero. In a land it
    /// cannot be felled, and one that is placed clears the scattered plants and the grass from under it.
    uint64_t is_prop;
} vast_species;

/// The triangles of a prop, in the metres and axes of its model, which has +Y up. Both of their sides are solid.
typedef struct vast_prop_mesh {
    uint64_t struct_size;
    uint64_t species; ///< The index of one that `is_prop`.
    const vast_vec3 *vertices;
    size_t vertex_count;
    size_t vertex_stride;    ///< In bytes. Default: they are packed.
    const uint32_t *indices; ///< Three for each triangle of its finest LOD. Default: each three vertices make one.
    size_t index_count;
    const uint32_t *solid_indices; ///< What it collides as, unless the species has a `shape`. Default: `indices`.
    size_t solid_index_count;
    /// This many of `indices`, at their start, make triangles that nothing is seen through from either side. A land's
    /// eye hides what is behind the largest of them. Default: it hides nothing.
    uint64_t opaque_index_count;
} vast_prop_mesh;

/// The triangles of a model, in metres, with +Y up and its root at zero.
typedef struct vast_species_mesh {
    uint64_t struct_size;
    const vast_vec3 *vertices; ///< The sphere is centred on the box round them all.
    size_t vertex_count;
    size_t vertex_stride;    ///< In bytes. Default: they are packed.
    const uint32_t *indices; ///< Three for each triangle, of every LOD. Default: each three vertices make one.
    size_t index_count;
    const uint32_t *solid_indices; ///< The triangles that are not leaves, of one LOD. Default: all of them.
    size_t solid_index_count;
} vast_species_mesh;

/// Sets the sphere and the `shape` of a species, whose `struct_size` is set, and leaves the rest. A tree gets a capsule
/// for its trunk, a rock or a log gets a box, and a bush, or anything under 0.5 m, gets none. One that `is_prop` keeps
/// its `shape`. Threads: any.
VAST_API vast_result vast_species_from_mesh(const vast_species_mesh *mesh, vast_species *species, vast_error *error);

/// A plant as it is given.
typedef struct vast_placement {
    uint64_t id;   ///< With its home cell, names it for good.
    vast_vec3 pos; ///< Metres, in the patch's axes.
    vast_quat rotation;
    float scale;      ///< From 1/256 to 255. Zero reads as 1.
    uint32_t species; ///< An index into the foliage's species.
    uint32_t tag;     ///< 16 bits of your own, which reach the shader.
} vast_placement;

/// A plant as it is kept and drawn. docs/foliage.md gives the bits, and shaders/vast/plant.glsl decodes them.
typedef struct vast_plant {
    uint32_t words[4];
} vast_plant;

typedef struct vast_sphere {
    vast_vec3 centre;
    float radius;
} vast_sphere;

/// A table of species, and the patches to cull. All its patches are in one frame.
typedef struct vast_foliage vast_foliage;
/// Plants under one exact pose, sorted by species and then by subcell.
typedef struct vast_patch vast_patch;

typedef struct vast_foliage_desc {
    uint64_t struct_size;
    const vast_host *host;
    const vast_species *species; ///< Copied.
    size_t species_count;
    double group_m; ///< Patches are culled in cubes this wide, to a power of two. Best 8 patches wide. Default 2048.
    uint64_t prop_mesh_count;
    const vast_prop_mesh *prop_meshes; ///< Copied. At most one for each species, of up to 2^24 triangles.
} vast_foliage_desc;

/// A foliage with no patches. Threads: any.
VAST_API vast_result vast_foliage_create(const vast_foliage_desc *desc, vast_foliage **out, vast_error *error);
/// Destroys the patches that were added, too. Destroy the others first. Threads: changes `foliage`.
VAST_API void vast_foliage_destroy(vast_foliage *foliage);

// ---- Patches

typedef struct vast_patch_desc {
    uint64_t struct_size;
    vast_pos pos;
    vast_dquat rotation;
    const vast_placement *plants; ///< They may span 32 subcells in x and z, and 64 in y.
    size_t plant_count;
    double subcell_m;         ///< Positions are kept in steps of 1/65,536 of this. Default 32, for steps of 0.49 mm.
    const vast_shape *shapes; ///< One for each plant, which turns with it and is not scaled. Default: the species'.
} vast_patch_desc;

/// What a patch holds. The arrays last until it is edited or destroyed.
typedef struct vast_patch_info {
    uint64_t struct_size;     ///< Set by the caller.
    const vast_plant *plants; ///< Upload these.
    const uint64_t *ids;      ///< In the same order.
    size_t plant_count;
    size_t subcell_count;
    size_t bytes;  ///< All the memory that it takes.
    double step_m; ///< For `vast_plant_decode` in a shader.
    vast_pos pos;  ///< The pose that it was given.
    vast_dquat rotation;
    vast_dvec3 corner_m; ///< Of the corner that shaders measure plants from, in the axes that were given.
} vast_patch_info;

/// The plants of one species in one subcell, and a box around every species there, in metres from the patch's corner:
/// `vast_patch_matrix` places it.
typedef struct vast_subcell {
    vast_vec3 min, max;
    uint32_t first, count;
} vast_subcell;

/// Packs and sorts a plain array. Threads: any number at once, also while `foliage` is culled or changed.
VAST_API vast_result vast_patch_create(const vast_foliage *foliage, const vast_patch_desc *desc, vast_patch **out,
                                       vast_error *error);
/// Takes it out of the cull, if it was added, and frees it. Threads: changes `patch`, and its foliage if it was added.
VAST_API void vast_patch_destroy(vast_patch *patch);
/// Puts a patch that was created from this foliage into the cull. Its ranges carry `user`.
/// Threads: changes `foliage` and `patch`.
VAST_API vast_result vast_foliage_add(vast_foliage *foliage, vast_patch *patch, void *user, vast_error *error);

/// VAST_ERR_ARGUMENT if `struct_size` is not set. Threads: reads `patch`.
VAST_API vast_result vast_patch_describe(const vast_patch *patch, vast_patch_info *info);
/// The 4×4 matrix from decoded plant positions to view space. It is all that an origin shift changes.
/// Threads: reads `patch`.
VAST_API void vast_patch_matrix(const vast_patch *patch, const vast_origin *origin, float *matrix);
/// One plant as it was given, to the precision that it is kept in. VAST_ERR_NOT_FOUND past the end.
/// Threads: reads `patch`.
VAST_API vast_result vast_patch_get(const vast_patch *patch, size_t index, vast_placement *out);
/// Where one plant stands in the foliage's frame. `rotation` may be NULL. VAST_ERR_NOT_FOUND past the end.
/// Threads: reads `patch`.
VAST_API vast_result vast_patch_pose(const vast_patch *patch, size_t index, vast_pos *pos, vast_dquat *rotation);
/// VAST_ERR_NOT_FOUND past the last subcell. Threads: reads `patch`.
VAST_API vast_result vast_patch_subcell(const vast_patch *patch, size_t index, uint32_t species, vast_subcell *out);
/// Writes every plant's sphere in view space: the very floats that `vast_foliage_cull_plants` tests.
/// Threads: reads `patch`.
VAST_API void vast_patch_spheres(const vast_patch *patch, const vast_origin *origin, vast_sphere *spheres);

// ---- Edits
//
// An edit costs the same however many patches there are, and no other plant's id or pose changes.

/// What an edit did to a patch's array of plants.
typedef struct vast_patch_change {
    uint32_t index;        ///< Where the plant went in or came out. Those after it moved by one.
    uint32_t first, count; ///< Upload these plants again.
    uint32_t plant_count;  ///< How many there are now.
    uint32_t moved;        ///< Nonzero if `vast_patch_matrix` changed too, to take in a plant below the patch's corner.
    uint32_t reserved;
} vast_patch_change;

/// The index of the plant with this id, or VAST_ERR_NOT_FOUND. Threads: reads `patch`.
VAST_API vast_result vast_patch_find(const vast_patch *patch, uint64_t id, size_t *index);
/// Adds a plant with an id that the patch lacks, placed as in the patch's desc. `shape` and `change` may be NULL.
/// The patch may start empty, and grow to span 31 subcells in x and z and 63 in y.
/// Threads: changes `patch`, and its foliage if it was added.
VAST_API vast_result vast_patch_insert(vast_patch *patch, const vast_placement *plant, const vast_shape *shape,
                                       vast_patch_change *change, vast_error *error);
/// VAST_ERR_NOT_FOUND for an unknown id. `change` may be NULL. Does not allocate.
/// Threads: changes `patch`, and its foliage if it was added.
VAST_API vast_result vast_patch_remove(vast_patch *patch, uint64_t id, vast_patch_change *change, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
