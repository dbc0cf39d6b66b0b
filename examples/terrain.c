// Terrain: two levels of height tiles, the ground under a point, and what to draw with no cracks.
#include <math.h>
#include <stdio.h>
#include <vast/terrain.h>

enum { SPACING_M = 2, TILE_COUNT = 6 };

// A slope that rises 1 m in 10 towards +X. Each tile has a border of one sample, so its first is at −1.
static void make_heights(const vast_cell_key *key, float *heights) {
    for (int i = 0; i < VAST_TILE_SAMPLES; i++) {
        int64_t column = key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1;
        heights[i] = (float)(column * (SPACING_M << key->level)) / 10;
    }
}

static int fail(const vast_error *error) {
    fprintf(stderr, "%s\n", error->message);
    return 1;
}

int main(void) {
    vast_terrain_desc desc = {.struct_size = sizeof desc, .spacing_m = SPACING_M, .levels = 2};
    vast_terrain *terrain;
    vast_terrain_eye *eye;
    vast_error error;
    if (vast_terrain_create(&desc, &terrain, &error) || vast_terrain_eye_create(terrain, &eye, &error))
        return fail(&error);

    // Two coarse tiles, and the four children of the first.
    static const vast_cell_key keys[TILE_COUNT] = {{.level = 1}, {.level = 1, .x = 1}, {0}, {.x = 1},
                                                   {.z = 1},     {.x = 1, .z = 1}};
    static float heights[TILE_COUNT][VAST_TILE_SAMPLES]; // The terrain borrows them.
    for (int i = 0; i < TILE_COUNT; i++) {
        make_heights(&keys[i], heights[i]);
        if (vast_terrain_add(terrain, &keys[i], heights[i], NULL, &error))
            return fail(&error);
    }

    vast_pos feet;
    vast_ground ground;
    if (vast_pos_from_metres(&(vast_dvec3){25, 0, 25}, &feet) || vast_terrain_ground(terrain, &feet, &ground))
        return 1;
    printf("At x = 25 m the ground is %.2f m high.\n", ground.height_m);

    vast_camera camera = {.struct_size = sizeof camera, .pos = {25, (float)ground.height_m + 2, 25}};
    vast_tile_draws draws;
    if (vast_terrain_eye_select(eye, &camera, &draws, &error))
        return fail(&error);
    int stitched = 0;
    for (const vast_tile_draw *draw = draws.items; draw < draws.items + draws.count; draw++) {
        uint16_t indices[VAST_TILE_INDICES];
        printf("Draw tile %d, %d of level %u with %zu triangles%s.\n", (int)draw->key.x, (int)draw->key.z,
               draw->key.level, vast_tile_indices(draw->stitch, indices) / 3,
               draw->stitch ? ", stitched to its coarse neighbour" : "");
        stitched += draw->stitch == VAST_STITCH_HIGH_X;
    }
    vast_terrain_eye_destroy(eye);
    vast_terrain_destroy(terrain);
    return fabs(ground.height_m - 2.5) < 1e-6 && draws.count == 5 && stitched == 2 ? 0 : 1;
}
