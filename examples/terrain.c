// Terrain: two levels of height tiles, the ground under a point, and tiles that morph as a camera comes down to them.
#include <math.h>
#include <stdio.h>
#include <vast/terrain.h>

enum { SPACING_M = 2, TILE_COUNT = 6 };

// A slope that rises 1 m in 10 towards +X, with furrows 1 m deep that only level 0 is fine enough to have.
// Each tile has a border of one sample, so its first is at −1.
static void make_heights(const vast_cell_key *key, float *heights) {
    for (int i = 0; i < VAST_TILE_SAMPLES; i++) {
        int64_t column = (key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1) * (1 << key->level);
        heights[i] = (float)(column * SPACING_M) / 10 - (column % 2 ? 1.0f : 0.0f);
    }
}

// What a renderer does for each draw. On a GPU, upload `vertices` once and give the shader `vast_terrain_params`.
static vast_result draw_tiles(const vast_terrain *terrain, const vast_tile_draws *draws, vast_error *error) {
    static vast_morph_vertex vertices[VAST_TILE_VERTICES];
    static vast_tile_vertex drawn[VAST_TILE_VERTICES];
    for (const vast_tile_draw *draw = draws->items; draw < draws->items + draws->count; draw++) {
        vast_result result = vast_terrain_vertices(terrain, &draw->key, vertices, error);
        if (result != VAST_OK)
            return result;
        vast_terrain_morph(terrain, draws->items, draw, vertices, drawn);
        const vast_tile_vertex *row = &drawn[VAST_TILE_QUADS + 1];
        if (draw->key.x == 0 && draw->key.z == 0)
            printf("%zu tiles. The first has level %u, and furrows %.2f m deep.\n", draws->count, draw->key.level,
                   fabsf((row[2].pos.y + row[4].pos.y) / 2 - row[3].pos.y));
    }
    return VAST_OK;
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
    if (vast_pos_from_metres(&(vast_dvec3){24, 0, 24}, &feet) || vast_terrain_ground(terrain, &feet, &ground))
        return 1;
    printf("At x = 24 m the ground is %.2f m high.\n", ground.height_m);

    // The first tile is 128 m wide, so it splits when the camera is 192 m above its top.
    vast_tile_draws draws;
    for (int height_m = 210; height_m >= 180; height_m -= 5) {
        vast_camera camera = {.struct_size = sizeof camera, .pos = {24, (float)height_m, 24}};
        printf("From %d m: ", height_m);
        if (vast_terrain_eye_select(eye, &camera, &draws, &error) || draw_tiles(terrain, &draws, &error))
            return fail(&error);
    }
    int right = fabs(ground.height_m - 2.4) < 1e-6 && draws.count == 5 && draws.items->morph == 0;
    vast_terrain_eye_destroy(eye);
    vast_terrain_destroy(terrain);
    return right ? 0 : 1;
}
