// A level that reaches D holds the blades that are gone between D/2 and D, in a window of tiles that wraps round as
// the eye moves, as a clipmap does (Tanner, Migdal and Jones, 1998).
#include "foliage/grass.h"
#include "base/desc.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "foliage/boxes.h"
#include "space/box_distance.h"
#include "space/camera.h"
#include "space/grid.h"

enum { TILES_OUT = VASTI_GRASS_TILES_OUT, SIDE = 2 * TILES_OUT + 1, LEVEL_SLOTS = SIDE * SIDE, BANDS = 16 };

// Tiles come due several at a time, but this far out, where their blades have yet to grow. So they can take turns.
#define RIM (TILES_OUT - 0.25)
enum { TILES_TO_A_RIM_TILE = 16 };

typedef struct slot {
    vast_grass_tile tile;
    bool made, outdated;
    vast_dvec3 centre, half; // Of a box round the roots, in the tile's axes.
    uint32_t shown[BANDS];   // From each of as many even steps between half the level's reach and all of it.
} slot;

typedef struct due_tile {
    vast_cell_key key;
    slot *slot;
    double gap; // From the eye, in tiles of its level.
} due_tile;

struct vast_grass {
    vast_host host;
    vast_grass_desc desc;
    vast_grid grid;
    size_t tile_blades, slot_count;
    slot *slots;
    vast_blade *scratch;
    due_tile *due; // Room for one for each slot.
};

static double level_reach_m(const vast_grass *g, uint32_t level) {
    return ldexp(g->desc.reach_m, (int)level + 1 - (int)g->desc.levels);
}

// For the blade at `share` of the way through those that are gone from `far_m` in to `near_m`. As many outlast a
// distance as its inverse square says.
static uint16_t last_of(const vast_grass *g, double near_m, double far_m, double share) {
    double ratio = far_m / near_m;
    return (uint16_t)(UINT16_MAX * far_m / g->desc.reach_m / sqrt(1 + share * (ratio * ratio - 1)));
}

static vast_result read_desc(vast_grass *g, const vast_grass_desc *theirs, vast_error *error) {
    vast_grass_desc *d = &g->desc;
    VASTI_READ(vast_grass_desc, d, theirs, error);
    VASTI_TRY(vasti_host_read(&g->host, d->host, error));
    d->reach_m = vasti_or(d->reach_m, 64);
    d->per_m2 = vasti_or(d->per_m2, 64);
    d->blade_m = vasti_or(d->blade_m, 1);
    d->levels = d->levels ? d->levels : 3;
    if (!(d->reach_m >= 0.1 && d->reach_m <= 1e5) || !vasti_positive(d->per_m2) || !vasti_positive(d->blade_m))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "grass reaches from 0.1 to 1e5 m, and its density and blade size are positive");
    if (d->levels > VAST_MAX_GRASS_LEVELS)
        return vasti_fail(error, VAST_ERR_LIMIT, "grass has at most %d levels", VAST_MAX_GRASS_LEVELS);
    // The finest level has three quarters of the blades, and a little more for those that lie beyond the last.
    double tile_m = level_reach_m(g, 0) / TILES_OUT,
           blades = ceil(d->per_m2 * tile_m * tile_m * 0.75 / (1 - ldexp(1, -2 * (int)d->levels)));
    if (blades > VAST_MAX_TILE_BLADES)
        return vasti_fail(error, VAST_ERR_LIMIT, "a tile of grass would hold %.0f blades, past %d; use more levels",
                          blades, VAST_MAX_TILE_BLADES);
    g->grid = (vast_grid){d->origin, .cell_m = {tile_m, 0, tile_m}};
    g->tile_blades = (size_t)blades;
    g->slot_count = (size_t)d->levels * LEVEL_SLOTS;
    return VAST_OK;
}

vast_result vast_grass_create(const vast_grass_desc *desc, vast_grass **out, vast_error *error) {
    vast_grass read = {0};
    VASTI_TRY(read_desc(&read, desc, error));
    vast_grass *g = vasti_allocate(&read.host, 1, sizeof *g, error);
    if (!g)
        return VAST_ERR_MEMORY;
    *g = read;
    g->desc.host = &g->host;
    g->slots = vasti_allocate(&g->host, g->slot_count, sizeof *g->slots, error);
    g->scratch = g->slots ? vasti_allocate(&g->host, g->tile_blades, sizeof *g->scratch, error) : NULL;
    g->due = g->scratch ? vasti_allocate(&g->host, g->slot_count, sizeof *g->due, error) : NULL;
    if (!g->due) {
        vast_grass_destroy(g);
        return VAST_ERR_MEMORY;
    }
    *out = g;
    return VAST_OK;
}

void vast_grass_destroy(vast_grass *grass) {
    if (!grass)
        return;
    vast_host host = grass->host;
    vasti_release(&host, grass->due, grass->slot_count, sizeof *grass->due);
    vasti_release(&host, grass->scratch, grass->tile_blades, sizeof *grass->scratch);
    vasti_release(&host, grass->slots, grass->slot_count, sizeof *grass->slots);
    vasti_release(&host, grass, 1, sizeof *grass);
}

const vast_grass_desc *vast_grass_describe(const vast_grass *grass) {
    return &grass->desc;
}

size_t vast_grass_capacity(const vast_grass *grass, size_t *range_count) {
    if (range_count)
        *range_count = grass->slot_count;
    return grass->slot_count * grass->tile_blades;
}

static void sow(vast_grass *g, const vast_grass_tile *tile) {
    const vast_cell_key *key = &tile->key;
    uint64_t seed =
        vasti_combine(vasti_combine(vasti_combine(g->desc.seed, key->level), (uint64_t)key->x), (uint64_t)key->z);
    double reach_m = level_reach_m(g, key->level), step_m = tile->size_m * 0x1p-32;
    for (size_t i = 0; i < g->tile_blades; i++) {
        uint64_t luck = vasti_combine(seed, i);
        g->scratch[i] =
            (vast_blade){{(float)((double)(luck >> 32) * step_m), 0, (float)((double)(uint32_t)luck * step_m)},
                         last_of(g, reach_m / 2, reach_m, ((double)i + 0.5) / (double)g->tile_blades),
                         0};
    }
}

// Drops the blades that do not grow, and measures the rest.
static void gather(vast_grass *g, slot *s) {
    vasti_box roots = VASTI_NO_BOX;
    size_t kept = 0;
    for (size_t i = 0; i < g->tile_blades; i++) {
        vast_dvec3 p = vasti_widen(g->scratch[i].pos);
        if (!vasti_finite(p))
            continue;
        roots = vasti_box_union(roots, (vasti_box){p, p});
        g->scratch[kept++] = g->scratch[i];
    }
    s->centre = vasti_box_centre(roots);
    s->half = vasti_box_half(roots);
    for (int band = 0; band < BANDS; band++)
        s->shown[band] = (uint32_t)vast_grass_shown(g, g->scratch, kept,
                                                    level_reach_m(g, s->tile.key.level) * (BANDS + band) / (2 * BANDS));
    s->shown[0] = (uint32_t)kept;
}

static vast_result make_tile(vast_grass *g, const due_tile *due, vast_error *error) {
    const vast_cell_key *key = &due->key;
    slot *s = due->slot;
    vast_grass_tile tile = {.key = *key, .size_m = ldexp(g->grid.cell_m.x, (int)key->level), .rotation.w = 1};
    if (vast_grid_corner(&g->grid, key, &tile.pos) != VAST_OK)
        return VAST_OK;
    sow(g, &tile);
    vast_result settled = g->desc.settle ? g->desc.settle(g->desc.user, &tile, g->scratch, g->tile_blades, error) : 0;
    if (settled != VAST_OK)
        return settled == VAST_ERR_NOT_FOUND ? VAST_OK : settled;
    tile.key = *key;
    tile.rotation = vasti_quat_unit(tile.rotation);
    *s = (slot){.tile = tile, .made = true};
    gather(g, s);
    if (s->shown[0])
        g->desc.upload(g->desc.user, (size_t)(s - g->slots) * g->tile_blades, g->scratch, s->shown[0]);
    return VAST_OK;
}

// In tiles, from a point `within` one to the tile `step` away.
static double gap_to(int step, double within) {
    return vasti_max(vasti_max(step - within, within - step - 1), 0);
}

// Adds a level's tiles that are missing or outdated to the `count` that are due.
static vast_result find_due(vast_grass *g, const vast_pos *eye, uint32_t level, size_t *count, vast_error *error) {
    vast_cell_key own;
    vast_dvec3 within;
    if (vast_grid_locate(&g->grid, level, eye, &own, &within) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "the eye is more than 2^63 tiles from the grass's origin");
    within = vasti_scale(within, TILES_OUT / level_reach_m(g, level));
    int column = (int)vasti_index_wrap(own.x, SIDE) + SIDE, row = (int)vasti_index_wrap(own.z, SIDE) + SIDE;
    for (int z = -TILES_OUT; z <= TILES_OUT; z++)
        for (int x = -TILES_OUT; x <= TILES_OUT; x++) {
            slot *s = &g->slots[level * LEVEL_SLOTS + (unsigned)((row + z) % SIDE * SIDE + (column + x) % SIDE)];
            vast_cell_key key = own;
            if (!vasti_index_add(own.x, x, &key.x) || !vasti_index_add(own.z, z, &key.z) ||
                (s->made && !s->outdated && s->tile.key.x == key.x && s->tile.key.z == key.z))
                continue;
            double gap = vasti_length((vast_dvec3){gap_to(x, within.x), 0, gap_to(z, within.z)});
            if (gap < TILES_OUT)
                g->due[(*count)++] = (due_tile){key, s, gap};
        }
    return VAST_OK;
}

vast_result vast_grass_update(vast_grass *grass, const vast_pos *eye, vast_error *error) {
    if (!grass->desc.upload)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "this grass was created with no upload callback");
    size_t count = 0;
    for (uint32_t level = 0; level < grass->desc.levels; level++)
        VASTI_TRY(find_due(grass, eye, level, &count, error));
    for (size_t i = 0; i < count; i++)
        VASTI_TRY(make_tile(grass, &grass->due[i], error));
    return VAST_OK;
}

static bool is_sooner(const due_tile *a, const due_tile *b) {
    return a->gap != b->gap ? a->gap < b->gap : a->slot < b->slot;
}

VASTI_DEFINE_SORT(sort_due, due_tile, is_sooner)

vast_result vasti_grass_grow(vast_grass *grass, const vast_pos *eye, double clear_m, uint32_t most, uint32_t *missing,
                             vast_error *error) {
    size_t count = 0, made = 0;
    for (uint32_t level = 0; level < grass->desc.levels; level++) {
        if (level_reach_m(grass, level) > clear_m) {
            VASTI_TRY(find_due(grass, eye, level, &count, error));
            continue;
        }
        // An outdated tile may hang in the air, where the ground was.
        for (slot *s = &grass->slots[(size_t)level * LEVEL_SLOTS], *end = s + LEVEL_SLOTS; s < end; s++)
            s->made &= !s->outdated;
    }
    sort_due(grass->due, count);
    for (; made < count && made < most && (grass->due[made].gap < RIM || made * TILES_TO_A_RIM_TILE < most); made++)
        VASTI_TRY(make_tile(grass, &grass->due[made], error));
    *missing = (uint32_t)(count - made);
    return VAST_OK;
}

static bool touches(const vast_grass *g, const slot *s, const vast_pos *corner, double size_m) {
    vast_pos own;
    if (!s->made || vast_grid_corner(&g->grid, &s->tile.key, &own) != VAST_OK)
        return false;
    vast_dvec3 from = vast_pos_diff(&own, corner);
    return !(vasti_max(from.x, from.z) > size_m || vasti_min(from.x, from.z) < -s->tile.size_m);
}

void vast_grass_forget(vast_grass *grass, const vast_pos *corner, double size_m) {
    for (slot *s = grass->slots; s < grass->slots + grass->slot_count; s++)
        s->made &= !touches(grass, s, corner, size_m);
}

void vasti_grass_outdate(vast_grass *grass, const vast_pos *corner, double size_m) {
    for (slot *s = grass->slots; s < grass->slots + grass->slot_count; s++)
        s->outdated = s->outdated || touches(grass, s, corner, size_m);
}

static bool box_is_seen(const vasti_camera *camera, vast_dquat rotation, vast_dvec3 centre, vast_dvec3 half,
                        double margin_m) {
    for (size_t i = 0; i < camera->plane_count; i++) {
        double reach_m = vasti_dot(vasti_abs(vasti_unrotate(rotation, camera->normals[i])), half) + margin_m;
        if (vasti_dot(camera->normals[i], centre) + camera->distances_m[i] < -reach_m)
            return false;
    }
    return true;
}

static uint32_t shown_of(const vast_grass *g, const slot *s, const vasti_camera *camera) {
    vast_dquat rotation = s->tile.rotation;
    vast_dvec3 centre = vasti_add(vast_pos_diff(&s->tile.pos, &camera->origin.pos), vasti_rotate(rotation, s->centre));
    double away_m =
               vasti_box_distance(vasti_unrotate(rotation, vasti_sub(camera->pos, centre)), (vast_dvec3){0}, s->half),
           band = (2 * away_m / level_reach_m(g, s->tile.key.level) - 1) * BANDS;
    if (!(band < BANDS) || !box_is_seen(camera, rotation, centre, s->half, g->desc.blade_m))
        return 0;
    return s->shown[(size_t)vasti_max(band, 0)];
}

vast_result vast_grass_cull(const vast_grass *grass, const vast_camera *camera, vast_grass_range *ranges,
                            size_t capacity, size_t *count, vast_error *error) {
    vasti_camera seeing;
    VASTI_TRY(vasti_camera_read(&seeing, camera, error));
    size_t listed = 0;
    for (size_t i = 0; i < grass->slot_count; i++) {
        const slot *s = &grass->slots[i];
        uint32_t shown = s->made && s->shown[0] ? shown_of(grass, s, &seeing) : 0;
        if (shown && listed < capacity)
            ranges[listed] = (vast_grass_range){&s->tile, (uint32_t)(i * grass->tile_blades), shown};
        listed += shown != 0;
    }
    *count = listed;
    return VAST_OK;
}

void vast_grass_rank(const vast_grass *grass, vast_blade *blades, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t other = i + (size_t)(vasti_combine(grass->desc.seed, i) % (count - i));
        vast_blade chosen = blades[other];
        blades[other] = blades[i];
        chosen.last =
            last_of(grass, level_reach_m(grass, 0) / 2, grass->desc.reach_m, ((double)i + 0.5) / (double)count);
        blades[i] = chosen;
    }
}

size_t vast_grass_shown(const vast_grass *grass, const vast_blade *blades, size_t count, double distance_m) {
    double last = distance_m / grass->desc.reach_m * UINT16_MAX;
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (blades[middle].last > last)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
