// Laying a shape on a land's samples: how fine they must be for it, and how far it is from each.
#include "shapes/shape.h"
#include "base/memory.h"
#include "shapes/shape_check.h"
#include "space/fixed.h"
#include "space/grid.h"

#include <string.h>

// Samples are this far apart along a hard edge, or nearer for a small shape. Materials are mapped twice as finely.
#define HARD_EDGE_M 0.5
#define PAINTED_EDGE_M 1.0
#define FINEST_M (1.0 / 32)
// Neighbours of any tile within this have indices that fit.
#define LAST_TILE (INT64_C(1) << 48)
enum { SAMPLES_A_FALLOFF = 12, MOST_LAPS = 4 };

vasti_site vasti_site_of_tile(const vast_cell_key *key) {
    const int32_t level = vasti_level(key);
    if (level >= 0)
        return (vasti_site){(int64_t)((uint64_t)key->x << level), (int64_t)((uint64_t)key->z << level), 0, 0};
    const uint64_t within = (UINT64_C(1) << -level) - 1;
    const double width = VASTI_TILE_QUADS * vasti_fine_step(level);
    return (vasti_site){vasti_index_up(key->x, (unsigned)-level), vasti_index_up(key->z, (unsigned)-level),
                        (double)((uint64_t)key->x & within) * width, (double)((uint64_t)key->z & within) * width};
}

vast_result vasti_site_locate(const vasti_lattice *lattice, const vast_pos *flat, vasti_site *out, vast_error *error) {
    vast_cell_key tile;
    vast_dvec3 offset;
    if (vasti_tiling_locate(&lattice->tiles, 0, flat, &tile, &offset) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the position is out of range, or past the land's last 64-bit cell");
    *out = vasti_site_moved(lattice, (vasti_site){tile.x, tile.z, 0, 0}, offset.x, offset.z);
    return VAST_OK;
}

int32_t vasti_level_as_fine_as(const vasti_lattice *lattice, double spacing_m) {
    int32_t level = 0;
    while (level > -VASTI_FINE_LEVELS && lattice->spacing_m * vasti_fine_step(level) > spacing_m)
        level--;
    return level;
}

// Half of its width, where it is narrowest. A polygon is taken to be as narrow as its area makes it on average.
static double half_width_m(const vasti_land_shape *shape) {
    const vasti_outline *outline = &shape->outline;
    double twice_area = 0, length_m = 0;
    for (uint32_t i = 0; outline->is_filled && i < outline->count && (i == 0 || outline->segments[i].start_m > 0);
         i++) {
        const vasti_segment *s = &outline->segments[i];
        twice_area += (s->x - outline->bounds.min_x) * s->dz - (s->z - outline->bounds.min_z) * s->dx;
        length_m += sqrt(s->dx * s->dx + s->dz * s->dz);
    }
    return shape->desc.radius_m + (length_m > 0 ? fabs(twice_area) / length_m : 0);
}

static double height_spacing_m(const vast_land_shape *desc, double half_m) {
    // Smoothing alone leaves no bank, and all of its inside has the samples of its edge.
    const bool has_bank = (desc->effects & VASTI_HEIGHT_EFFECTS) != VAST_EFFECT_SMOOTH;
    double edge_m = vasti_min(!has_bank             ? HUGE_VAL
                              : desc->falloff_m > 0 ? HARD_EDGE_M / 2
                                                    : HARD_EDGE_M,
                              (half_m + desc->falloff_m) / 8),
           spacing_m = vasti_max(desc->falloff_m / SAMPLES_A_FALLOFF, edge_m);
    if (desc->effects & (VAST_EFFECT_SMOOTH | VAST_EFFECT_GRADE))
        spacing_m = vasti_min(spacing_m, desc->smooth_m / 8);
    return vasti_max(spacing_m, FINEST_M);
}

// Water needs little: its edge is mostly where the ground comes out of it.
static double paint_spacing_m(const vast_land_shape *desc, double half_m) {
    double edge_m = desc->effects & VAST_EFFECT_MATERIAL ? vasti_min(PAINTED_EDGE_M, half_m / 2)
                    : desc->effects & VAST_EFFECT_WATER  ? vasti_clamp(half_m / 16, vasti_min(2, half_m / 2), 8)
                                                         : HUGE_VAL;
    return vasti_max(vasti_max(desc->falloff_m / 4, edge_m), FINEST_M);
}

// A triangle with a corner in the fade would tilt ground that should be whole, or untouched. So a change of height
// keeps a square's diagonal away from each end of the falloff.
static void measure(vasti_land_shape *shape, const vasti_lattice *lattice) {
    const vast_land_shape *desc = &shape->desc;
    const double half_m = half_width_m(shape);
    const bool reads_ground = desc->effects & (VAST_EFFECT_SMOOTH | VAST_EFFECT_GRADE);
    double pad_m = 0;
    if (desc->effects & VASTI_HEIGHT_EFFECTS) {
        shape->height_level = vasti_level_as_fine_as(lattice, height_spacing_m(desc, half_m));
        pad_m = VASTI_DIAGONAL * lattice->spacing_m * vasti_fine_step(shape->height_level);
    }
    const int32_t paint_level = vasti_level_as_fine_as(lattice, paint_spacing_m(desc, half_m));
    shape->level = paint_level < shape->height_level ? paint_level : shape->height_level;
    shape->reach_m = desc->radius_m + vasti_max(desc->falloff_m, 2 * pad_m);
    shape->whole_m = desc->radius_m + pad_m;
    shape->faded_m = vasti_max(shape->reach_m - pad_m, shape->whole_m);
    shape->read_m = (1 + VASTI_VERGE_BLEND) * shape->reach_m + 2 * (pad_m + VASTI_LEAST_BLEND_M);
    shape->flat_m = reads_ground ? -HUGE_VAL : desc->radius_m;
    shape->look_m = desc->effects & VAST_EFFECT_GRADE    ? 2 * shape->reach_m + desc->smooth_m
                    : desc->effects & VAST_EFFECT_SMOOTH ? 1.5 * desc->smooth_m
                                                         : 0;
}

static vast_result lay(vasti_land_shape *shape, const vasti_lattice *lattice, vast_error *error) {
    if (shape->outline.is_filled)
        VASTI_TRY(vasti_outline_check_polygon(&shape->outline, &shape->desc, error));
    const vasti_site *anchor = &shape->anchor;
    if (vasti_site_locate(lattice, &shape->desc.anchor, &shape->anchor, NULL) != VAST_OK ||
        anchor->tile_x < -LAST_TILE || anchor->tile_x > LAST_TILE || anchor->tile_z < -LAST_TILE ||
        anchor->tile_z > LAST_TILE)
        return vasti_fail(error, VAST_ERR_RANGE, "the shape is more than 2^48 tiles from the land's zero");
    measure(shape, lattice);
    const double lap_m = (double)lattice->tiles.period * VASTI_TILE_QUADS * lattice->spacing_m;
    if (lap_m > 0 && shape->outline.bounds.max_x - shape->outline.bounds.min_x > MOST_LAPS * lap_m)
        return vasti_fail(error, VAST_ERR_LIMIT, "a shape goes at most %d times round a ring", MOST_LAPS);
    return VAST_OK;
}

vast_result vasti_land_shape_create(const vast_host *host, const vasti_lattice *lattice, const vast_land_shape *shapes,
                                    size_t index, vasti_land_shape **out, vast_error *error) {
    vast_land_shape desc;
    VASTI_TRY(vasti_land_shape_desc_read(&desc, shapes, index, error));
    const size_t outline_bytes = vasti_outline_bytes(&desc), point_bytes = desc.point_count * sizeof *desc.points,
                 hole_bytes = desc.hole_count * sizeof *desc.hole_starts,
                 bytes = sizeof(vasti_land_shape) + outline_bytes + point_bytes + hole_bytes;
    vasti_land_shape *shape = vasti_allocate(host, bytes, 1, error);
    if (!shape)
        return VAST_ERR_MEMORY;
    char *points = (char *)(shape + 1) + outline_bytes;
    desc.points = point_bytes ? memcpy(points, desc.points, point_bytes) : NULL;
    desc.hole_starts = hole_bytes ? memcpy(points + point_bytes, desc.hole_starts, hole_bytes) : NULL;
    shape->desc = desc;
    shape->bytes = bytes;
    shape->holders = 1;
    vasti_outline_build(&shape->outline, &desc, shape + 1);
    vast_result result = lay(shape, lattice, error);
    if (result == VAST_OK)
        *out = shape;
    else
        vasti_land_shape_destroy(host, shape);
    return result;
}

void vasti_land_shape_destroy(const vast_host *host, vasti_land_shape *shape) {
    if (shape)
        vasti_release(host, shape, shape->bytes, 1);
}

// A shape may go all the way round, so the site is tried on each lap that could be nearest.
vasti_shape_point vasti_land_shape_round_ring(const vasti_land_shape *shape, const vasti_lattice *lattice,
                                              vasti_site site, double limit_m) {
    const vasti_site *anchor = &shape->anchor;
    const vasti_rect *bounds = &shape->outline.bounds;
    const double spacing_m = lattice->spacing_m, lap = (double)lattice->tiles.period * VASTI_TILE_QUADS,
                 aside_m = vasti_min(limit_m, lap * spacing_m / 2) + spacing_m,
                 u = vasti_samples_between(anchor->tile_x, site.tile_x, site.u),
                 first_lap = ceil((anchor->u + (bounds->min_x - aside_m) / spacing_m - u) / lap);
    vasti_shape_point nearest = {.z_m = (vasti_samples_between(anchor->tile_z, site.tile_z, site.v) - anchor->v) *
                                        spacing_m,
                                 .distance_m = HUGE_VAL};
    for (int i = 0; i < MOST_LAPS + 3; i++) {
        double x_m = (u + (first_lap + i) * lap - anchor->u) * spacing_m;
        if (x_m > bounds->max_x + aside_m)
            break;
        double distance_m = vasti_outline_distance(&shape->outline, x_m, nearest.z_m, limit_m);
        if (distance_m < nearest.distance_m)
            nearest = (vasti_shape_point){.x_m = x_m, .z_m = nearest.z_m, .distance_m = distance_m};
    }
    return nearest;
}

// The share of a line `blur_m` long, across the edge, that lies inside.
double vasti_land_shape_blurred(const vasti_land_shape *shape, double distance_m, double blur_m) {
    const vast_land_shape *desc = &shape->desc;
    const double edge_m = desc->radius_m + desc->falloff_m / 2;
    const vasti_rect *bounds = &shape->outline.bounds;
    double share = vasti_clamp((edge_m - distance_m) / blur_m + 0.5, 0, 1),
           long_m = vasti_max(bounds->max_x - bounds->min_x, bounds->max_z - bounds->min_z) + 2 * edge_m;
    if (shape->outline.is_filled)
        share *= vasti_min(
            (vasti_min(bounds->max_x - bounds->min_x, bounds->max_z - bounds->min_z) + 2 * edge_m) / blur_m, 1);
    else
        share -= vasti_clamp((-edge_m - distance_m) / blur_m + 0.5, 0, 1);
    return desc->strength * share * vasti_min(long_m / blur_m, 1);
}

// Each part of the square is tried as the circle round it, and in quarters while that is in doubt.
bool vasti_land_shape_touches(const vasti_land_shape *shape, const vasti_lattice *lattice, vasti_site corner,
                              double size_m, double margin_m) {
    enum { HALVINGS = 5 };
    struct part {
        double x_m, z_m;
        int halvings;
    } stack[3 * HALVINGS + 1] = {{size_m / 2, size_m / 2, 0}};
    const double reach_m = shape->reach_m + margin_m;
    for (size_t count = 1; count;) {
        const struct part p = stack[--count];
        const double half_m = size_m / (2 << p.halvings), limit_m = reach_m + VASTI_DIAGONAL * half_m;
        const double distance_m =
            vasti_land_shape_point(shape, lattice, vasti_site_moved(lattice, corner, p.x_m, p.z_m), limit_m).distance_m;
        if (distance_m > limit_m)
            continue;
        if (distance_m <= reach_m + half_m || p.halvings == HALVINGS)
            return true;
        for (int i = 0; i < 4; i++)
            stack[count++] = (struct part){p.x_m + (i & 1 ? half_m : -half_m) / 2,
                                           p.z_m + (i & 2 ? half_m : -half_m) / 2, p.halvings + 1};
    }
    return false;
}
