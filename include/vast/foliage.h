/// Plants in patches that go to the GPU once, a cull that gives ranges of them, and seeded scatter.
#ifndef VAST_FOLIAGE_H
#define VAST_FOLIAGE_H

#include <vast/space.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VAST_MAX_LODS = 8, VAST_MAX_SPECIES = 4096, VAST_MAX_PATCH_PLANTS = 1 << 24 };

/// What the cull knows of a model, however many parts it has.
typedef struct vast_species {
    uint64_t struct_size;
    vast_vec3 centre; ///< Of a sphere around the model at scale 1, in its own axes.
    float radius_m;
    float lod_m[VAST_MAX_LODS]; ///< Where each LOD ends, rising, then zeros. Default: one LOD, never too far.
} vast_species;

/// A plant as it is given.
typedef struct vast_placement {
    uint64_t id;   ///< With its home cell, names it for good.
    vast_vec3 pos; ///< Metres, in the patch's axes.
    vast_quat rotation;
    float scale;      ///< From 1/256 to 255. Zero reads as 1.
    uint32_t species; ///< An index into the foliage's species.
    uint32_t user;    ///< 16 bits that reach the shader.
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
} vast_foliage_desc;

VAST_API vast_result vast_foliage_create(const vast_foliage_desc *desc, vast_foliage **out, vast_error *error);
/// Destroys the patches that were added, too. Destroy the others first.
VAST_API void vast_foliage_destroy(vast_foliage *foliage);

// ---- Patches

typedef struct vast_patch_desc {
    uint64_t struct_size;
    vast_pos pos;
    vast_dquat rotation;
    const vast_placement *plants; ///< They may span 32 subcells in x and z, and 64 in y.
    size_t plant_count;
    double subcell_m; ///< Positions are kept in steps of 1/65,536 of this. Default 32, for steps of 0.49 mm.
} vast_patch_desc;

/// What a patch holds. The arrays last as long as the patch.
typedef struct vast_patch_info {
    uint64_t struct_size;     ///< Set by the caller.
    const vast_plant *plants; ///< Upload these.
    const uint64_t *ids;      ///< In the same order.
    size_t plant_count;
    size_t subcell_count;
    size_t bytes;  ///< All the memory that it takes.
    double step_m; ///< For `vast_plant_decode` in a shader.
} vast_patch_info;

/// The plants of one species in one subcell, and a box around every species there, in the patch's metres.
typedef struct vast_subcell {
    vast_vec3 min, max;
    uint32_t first, count;
} vast_subcell;

/// Packs and sorts a plain array. Threads: any number at once, also while the foliage is culled or changed.
VAST_API vast_result vast_patch_create(const vast_foliage *foliage, const vast_patch_desc *desc, vast_patch **out,
                                       vast_error *error);
/// Takes it out of the cull, if it was added, and frees it. Threads: changes the foliage only in that case.
VAST_API void vast_patch_destroy(vast_patch *patch);
/// Puts a patch that was created from this foliage into the cull. Its ranges carry `user`.
VAST_API vast_result vast_foliage_add(vast_foliage *foliage, vast_patch *patch, void *user, vast_error *error);

VAST_API void vast_patch_describe(const vast_patch *patch, vast_patch_info *info);
/// The 4×4 matrix from decoded plant positions to view space. It is all that an origin shift changes.
VAST_API void vast_patch_matrix(const vast_patch *patch, const vast_origin *origin, float *matrix);
/// One plant, decoded. `vast_patch_matrix` places it. VAST_ERR_NOT_FOUND past the end.
VAST_API vast_result vast_patch_plant(const vast_patch *patch, size_t index, vast_placement *out);
/// VAST_ERR_NOT_FOUND past the last subcell.
VAST_API vast_result vast_patch_subcell(const vast_patch *patch, size_t index, uint32_t species, vast_subcell *out);
/// Writes every plant's sphere in view space: the very floats that `vast_foliage_cull_plants` tests.
VAST_API void vast_patch_spheres(const vast_patch *patch, const vast_origin *origin, vast_sphere *spheres);

// ---- Culling

/// One camera's working memory and results.
typedef struct vast_eye vast_eye;

/// Plants of one species and LOD that lie together in one patch: one instanced draw for each part of that model.
typedef struct vast_range {
    const vast_patch *patch;
    void *user;
    uint32_t first, count;
    uint32_t species, lod;
} vast_range;

/// Lasts until the eye's next cull. Patches come nearest first, and each one's ranges are together.
typedef struct vast_visible {
    const vast_range *ranges;
    size_t range_count;
    const uint32_t *indices; ///< NULL: ranges count through their patch's plants. Otherwise, through this list of them.
    size_t plant_count;
} vast_visible;

VAST_API vast_result vast_eye_create(const vast_host *host, vast_eye **out, vast_error *error);
VAST_API void vast_eye_destroy(vast_eye *eye);

/// Lists the subcells within the planes and the draw distance, each at the LOD of its nearest point.
/// May keep a hidden plant, never drops a visible one. Allocates only when the eye sees more than ever before.
/// Threads: one call for each `eye` at a time; any number of eyes at once, while no patch is added or destroyed.
VAST_API vast_result vast_foliage_cull(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                                       vast_visible *visible, vast_error *error);
/// The same, down to single plants: exactly those whose sphere is within every plane and the draw distance.
VAST_API vast_result vast_foliage_cull_plants(const vast_foliage *foliage, vast_eye *eye, const vast_camera *camera,
                                              vast_visible *visible, vast_error *error);
/// For renderers that take a matrix for each instance: writes 16 floats, model to view, for each plant of one range.
VAST_API void vast_visible_matrices(const vast_visible *visible, size_t range, const vast_origin *origin,
                                    float *matrices);

// ---- Scatter

enum { VAST_SCATTER_VERSION = 1 };

/// Where a species grows. The key and version fix a sequence of candidates in each cell, with their ids, places and
/// headings. Density and the limits only reject candidates, so a plant that survives a change to them keeps its id.
typedef struct vast_rule {
    uint64_t struct_size;
    uint64_t key;     ///< Permanent, and different for each rule. It is the seed too.
    uint32_t version; ///< Of the algorithm; store it with the rule. Zero reads as 1.
    uint32_t species;
    double per_hectare;
    double min_scale, max_scale;           ///< Default 1 and `min_scale`.
    double max_slope;                      ///< Rise over run. The last fifth thins out. Default: no limit.
    double min_altitude_m, max_altitude_m; ///< Default, with both zero: no limit.
    double fade_m;                         ///< How far inside those altitudes it thins out.
    double clump_m;    ///< The size of stands and clearings, to a power of two times the cell. Default: even cover.
    double bare_share; ///< With `clump_m`, roughly how much of the ground is clearing: 0 to 1.
} vast_rule;

/// A square of a 2D grid. Its two axes are x and z, or x and y when Z is up.
typedef struct vast_scatter_cell {
    uint64_t struct_size;
    int64_t u, v;  ///< Its indices.
    double size_m; ///< Ids and places depend on it, so a world keeps one size.
    uint64_t z_up;
    void *user;
    /// The ground at a point, in metres from the corner. A NaN height grows nothing. Default: level, at zero.
    vast_result (*ground)(void *user, double u_m, double v_m, vast_ground *out, vast_error *error);
} vast_scatter_cell;

/// Grows one cell, and sets `count` to how many plants it has. Past `capacity` they are counted and not written; there
/// are never more than the density times the area, rounded up. The same bits on every machine. Does not allocate.
VAST_API vast_result vast_scatter(const vast_rule *rule, const vast_scatter_cell *cell, vast_placement *plants,
                                  size_t capacity, size_t *count, vast_error *error);
/// The share of the rule's density, 0 to 1, that grows at each of `side`² points, row by row, `step_m` apart from
/// `u_m`, `v_m`. They may lie outside the cell. For colouring the ground where plants are too far to draw.
VAST_API vast_result vast_scatter_cover(const vast_rule *rule, const vast_scatter_cell *cell, double u_m, double v_m,
                                        double step_m, size_t side, float *shares, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
