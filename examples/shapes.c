// Changing a land while it runs: a player levels a plot on a wooded hillside, clears it, and then thinks better of it.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <vast/land.h>

enum { PLOT_KEY = 1 };

static vast_error error;

static void must(vast_result result) {
    if (result == VAST_OK)
        return;
    fprintf(stderr, "%s\n", error.code ? error.message : vast_result_text(result));
    exit(1);
}

// It rises by 1 in 4 to the east, and is 100 m high at zero. Samples of level 0 are 8 m apart.
static vast_result hillside(void *user, const vast_cell_key *key, float *heights, vast_error *cause) {
    (void)user, (void)cause;
    for (int i = 0; i < VAST_TILE_SAMPLES; i++) {
        int64_t column = key->x * VAST_TILE_QUADS + i % VAST_TILE_SIDE - 1;
        heights[i] = (float)(100 + ldexp(8, (int)key->level) * (double)column / 4);
    }
    return VAST_OK;
}

// A game would just go on drawing. Every frame has the land as it was before a change, or as it is after.
static void play_until_ready(vast_land *land, vast_loading *loading, const vast_observer *player) {
    vast_stream_status cells = {.struct_size = sizeof cells};
    do {
        must(vast_loading_update(loading, player, 1, 1.0 / 60, &error));
        must(vast_land_status(land, NULL, 0, &cells, &error));
    } while (cells.pending || cells.outdated);
}

// Returns how many trunks stand within 10 m.
static size_t look_at(const vast_land *land, const vast_pos *pos, const char *when) {
    vast_ground ground;
    size_t trunks;
    must(vast_terrain_ground(vast_land_terrain(land), pos, &ground));
    vast_volume plot = {.pos = *pos, .half_m = {0, 20, 0}, .radius_m = 10};
    must(vast_foliage_obstacles(vast_land_foliage(land), &plot, VAST_QUERY_SOLID, NULL, 0, &trunks, &error));
    printf("%-7s a slope of %.2f, and %zu trees\n", when, ground.slope, trunks);
    return trunks;
}

int main(void) {
    vast_species pine = {.struct_size = sizeof pine, .radius_m = 9, .shape = {VAST_SHAPE_CAPSULE, 0.3f, .b.y = 8}};
    vast_scatter_rule rule = {.struct_size = sizeof rule, .key = 1, .per_hectare = 400};
    vast_land_desc desc = {
        .struct_size = sizeof desc, .species = &pine, .species_count = 1, .rules = &rule, .rule_count = 1};
    vast_land_source source = {.struct_size = sizeof source, .heights = hillside};
    vast_loading_desc how = {.struct_size = sizeof how, .sources = &source, .source_count = 1};
    vast_land *land;
    vast_loading *loading;
    must(vast_land_create(&desc, &land, &error));
    must(vast_loading_create(land, &how, &loading, &error));
    vast_observer player = {.struct_size = sizeof player};
    must(vast_pos_from_metres(&(vast_dvec3){0, 100, 0}, &player.pos));
    play_until_ready(land, loading, &player);
    size_t before = look_at(land, &player.pos, "Before:");

    vast_land_shape plot = {.struct_size = sizeof plot,
                            .key = PLOT_KEY,
                            .anchor = player.pos,
                            .radius_m = 11,
                            .falloff_m = 8,
                            .effects = VAST_EFFECT_LEVEL | VAST_EFFECT_PLANTS,
                            .level_m = 100,
                            .plant_share = 0};
    must(vast_land_set_shape(land, &plot, &error));
    play_until_ready(land, loading, &player);
    size_t cleared = look_at(land, &player.pos, "A plot:");

    must(vast_land_remove_shape(land, PLOT_KEY, &error));
    play_until_ready(land, loading, &player);
    size_t after = look_at(land, &player.pos, "Undone:");

    vast_loading_destroy(loading);
    vast_land_destroy(land);
    return before > 0 && cleared == 0 && after == before ? 0 : 1;
}
