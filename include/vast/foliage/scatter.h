/// Seeded scatter, whose plants keep their ids when a rule is tuned.
#ifndef VAST_FOLIAGE_SCATTER_H
#define VAST_FOLIAGE_SCATTER_H

#include <vast/foliage/patch.h>

#ifdef __cplusplus
extern "C" {
#endif

/// In version 1 a rule heeds no other. In version 2 its plants keep clear of every trunk, its own too.
enum { VAST_SCATTER_VERSION = 2 };

/// Where a species grows. The key and version fix a sequence of candidates in each cell, with their ids, places and
/// headings. Density and the limits only reject candidates, so a plant that survives a change to them keeps its id.
typedef struct vast_scatter_rule {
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
    /// No two of its plants are nearer than this, across cell borders too. Up to half a cell. It leaves room for about
    /// 4,500 / spacing² plants a hectare, and any lower density is kept.
    double spacing_m;
    double min_tilt, max_tilt; ///< Radians from upright, up to π, in any direction. Default 0 and `min_tilt`.
    uint64_t image;            ///< Which of the cell's `images` scales the density, counting from 1. Default: none.
    uint64_t materials;        ///< In a land: a bit for each ground material that it grows on. Default: any ground.
    /// In a land: it grows only under water of this depth. A `min_depth_m` below zero takes in dry ground too.
    /// Default, with both zero: only on dry ground.
    double min_depth_m, max_depth_m;
} vast_scatter_rule;

/// Shares of a density, blended between the pixels' centres. Nothing grows outside it.
typedef struct vast_density_image {
    const uint8_t *pixels; ///< Row by row, with u rising along a row and v from row to row. 255 is the full density.
    uint32_t columns, rows;
    double u_m, v_m;         ///< Its lowest corner, from the corner of cell 0, 0.
    double width_m, depth_m; ///< Of the whole image, along u and v.
    uint64_t reserved[1];
} vast_density_image;

/// A square of a 2D grid. Its two axes are x and z, or x and y when Z is up.
typedef struct vast_scatter_cell {
    uint64_t struct_size;
    int64_t u, v;  ///< Its indices.
    double size_m; ///< Ids and places depend on it, so a world keeps one size.
    uint64_t z_up;
    void *user;
    /// The ground at a point, in metres from the corner. A NaN height grows nothing. Default: level, at zero.
    vast_result (*ground)(void *user, double u_m, double v_m, vast_ground *out, vast_error *error);
    const vast_density_image *images; ///< Those that rules name.
    size_t image_count;
    /// Cells round a ring, up to 2^32, with u from 0: clumps and spacing have no seam. Default: no ring.
    uint64_t wrap_u;
} vast_scatter_cell;

/// Grows one rule in one cell, and sets `count` to how many plants it has. Past `capacity` they are counted and not
/// written; there are never more than the density times the area, rounded up. It knows of no trunk, and keeps clear of
/// none: `vast_scatter_grow_stand` does. The same bits on every machine. Does not allocate. If `ground` fails, part of
/// the output may have been written. Threads: any.
VAST_API vast_result vast_scatter_grow(const vast_scatter_rule *rule, const vast_scatter_cell *cell,
                                       vast_placement *plants, size_t capacity, size_t *count, vast_error *error);

/// Rules that grow on the same ground.
typedef struct vast_scatter_stand {
    uint64_t struct_size;
    const vast_host *host; ///< For working memory, which is freed before the call returns.
    const vast_scatter_rule *rules;
    size_t rule_count;
    const vast_species *species; ///< Those that the rules name. A species' `shape` is its trunk.
    size_t species_count;
} vast_scatter_stand;

/// As `vast_scatter_grow`, for all the rules of a stand, as a land grows them: no plant of a version 2 rule touches a
/// trunk, in this cell or the next. Threads: any.
VAST_API vast_result vast_scatter_grow_stand(const vast_scatter_stand *stand, const vast_scatter_cell *cell,
                                             vast_placement *plants, size_t capacity, size_t *count, vast_error *error);
/// The share of the rule's density, 0 to 1, that grows at each of `side`² points, row by row, `step_m` apart from
/// `u_m`, `v_m`. They may lie outside the cell. For colouring the ground where plants are too far to draw. If `ground`
/// fails, part of the output may have been written. Threads: any.
VAST_API vast_result vast_scatter_cover(const vast_scatter_rule *rule, const vast_scatter_cell *cell, double u_m,
                                        double v_m, double step_m, size_t side, float *shares, vast_error *error);

#ifdef __cplusplus
}
#endif
#endif
