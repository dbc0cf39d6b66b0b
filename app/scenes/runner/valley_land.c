#include "scenes/runner/valley_land.h"
#include "base/memory.h"
#include "scenes/runner/valley.h"

#include <math.h>

#define SOLID(...)                                                                                                     \
    {                                                                                                                  \
        .struct_size = sizeof(vast_species), .centre = {0, 4, 0}, .radius_m = 9, .shape = { __VA_ARGS__ }              \
    }

// A fir's boughs reach the ground, so it is stouter than its trunk. Balloons are left out.
static const vast_species species[] = {
    [SITE_FIR] = SOLID(.kind = VAST_SHAPE_CAPSULE, .radius_m = 1.2f, .a = {0, 0, 0}, .b = {0, 6.5f, 0}),
    [SITE_BROADLEAF] = SOLID(.kind = VAST_SHAPE_CAPSULE, .radius_m = 0.35f, .a = {0, -1, 0}, .b = {0, 6, 0}),
    [SITE_FARMHOUSE] = SOLID(.kind = VAST_SHAPE_BOX, .a = {-3, -2, -4.5f}, .b = {3, 5, 4.5f}),
    [SITE_SAILBOAT] = SOLID(.kind = VAST_SHAPE_CAPSULE, .radius_m = 0.65f, .a = {0, 0, -2}, .b = {0, 0, 2})};

static vast_result make_heights(void *user, const vast_cell_key *key, float *heights, vast_error *error) {
    (void)error;
    const valley_land *v = user;
    const double spacing_m = ldexp(VALLEY_FACET_M, (int)key->level);
    for (int j = -1; j <= VAST_TILE_QUADS + 1; j++)
        for (int i = -1; i <= VAST_TILE_QUADS + 1; i++)
            *heights++ = (float)valley_corner(v->seed, ((double)key->x * VAST_TILE_QUADS + i) * spacing_m,
                                              ((double)key->z * VAST_TILE_QUADS + j) * spacing_m);
    return VAST_OK;
}

static vast_result list_placed(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)error;
    valley_land *v = user;
    site sites[MOST_SITES];
    const size_t count =
        tile_sites(v->seed, (int)((uint64_t)key->x % VALLEY_TILES), (int)((uint64_t)key->z % VALLEY_TILES), sites);
    placed->plants = v->placed;
    for (const site *s = sites; s < sites + count; s++)
        if (s->kind != SITE_BALLOON)
            v->placed[placed->count++] = (vast_placement){.id = 1 + (uint64_t)(s - sites),
                                                          .pos = s->place,
                                                          .rotation = {0, sinf(s->yaw / 2), 0, cosf(s->yaw / 2)},
                                                          .scale = s->size,
                                                          .species = s->kind};
    return VAST_OK;
}

bool valley_land_create(const vast_pos *zero, uint64_t seed, valley_land **out, vast_error *error) {
    valley_land *v = *out = allocate(1, sizeof *v);
    v->seed = seed;
    const vast_layout layout = {
        .struct_size = sizeof layout, .cell_m = VALLEY_TILE_M, .spacing_m = VALLEY_FACET_M, .levels = 1};
    const vast_ground_desc ground = {.struct_size = sizeof ground, .has_sea = true};
    const vast_land_desc desc = {.struct_size = sizeof desc,
                                 .host = &counted_host,
                                 .origin = *zero,
                                 .layout = &layout,
                                 .species = species,
                                 .species_count = COUNT_OF(species),
                                 .horizon_m = VALLEY_PERIOD_M,
                                 .ground = &ground};
    const vast_land_source source = {sizeof source, v, make_heights, list_placed};
    return vast_land_create(&desc, &v->land, error) == VAST_OK &&
           vast_loader_create(v->land, &source, &v->loader, error) == VAST_OK;
}

void valley_land_destroy(valley_land *v) {
    if (!v)
        return;
    vast_loader_destroy(v->loader);
    vast_land_destroy(v->land);
    free(v);
}
