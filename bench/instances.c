// Writing a matrix for each plant in view, beside copying as many bytes.
#include "support/stand.h"

enum { TURNS = 8, GODOT_FLOATS = 16 };

// About 30,000 plants, as an engine that takes matrices might draw.
#define DETAIL 0.44f

typedef struct lot {
    stand stand;
    vast_eye *eyes[TURNS];
    vast_visible lists[TURNS];
    size_t most;
    double plants, ranges; // The mean of a list.
    float *out, *source;
} lot;

static void lot_create(lot *l, size_t species_count) {
    *l = (lot){0};
    stand_create_standard(&l->stand, 1e6, species_count);
    for (size_t i = 0; i < TURNS; i++) {
        vast_camera camera = stand_camera(&l->stand, i * HEADINGS / TURNS);
        camera.detail = DETAIL;
        must(vast_eye_create(NULL, &l->eyes[i], NULL));
        must(vast_foliage_cull(l->stand.foliage, l->eyes[i], &camera, &l->lists[i], NULL));
        l->most = l->lists[i].plant_count > l->most ? l->lists[i].plant_count : l->most;
        l->plants += (double)l->lists[i].plant_count / TURNS;
        l->ranges += (double)l->lists[i].range_count / TURNS;
    }
    l->out = allocate(l->most, sizeof(float[16]));
    l->source = memset(allocate(l->most, sizeof(float[16])), 1, l->most * sizeof(float[16]));
}

static void lot_destroy(lot *l) {
    for (size_t i = 0; i < TURNS; i++)
        vast_eye_destroy(l->eyes[i]);
    stand_destroy(&l->stand);
    free(l->out);
    free(l->source);
}

static void by_4x4(void *user, size_t turn) {
    const lot *l = user;
    const vast_instances out = {sizeof out, .matrices = {l->out, l->most, 0, 0}};
    must(vast_visible_instances(&l->lists[turn], &l->stand.origin, &out, NULL));
}

// As a Godot MultiMesh with custom data holds them.
static void by_3x4_with_tag_and_fade(void *user, size_t turn) {
    const lot *l = user;
    const size_t stride = sizeof(float[GODOT_FLOATS]);
    const vast_instances out = {sizeof out,           {l->out, l->most, stride, VAST_ARRAY_ROWS | VAST_ARRAY_3X4},
                                .tags = l->out + 12,  .tag_stride = stride,
                                .fades = l->out + 13, .fade_stride = stride};
    must(vast_visible_instances(&l->lists[turn], &l->stand.origin, &out, NULL));
}

static void by_memcpy(void *user, size_t turn) {
    const lot *l = user;
    memcpy(l->out, l->source, l->lists[turn].plant_count * sizeof(float[16]));
}

bool bench_instances(vast_error *error) {
    (void)error;
    lot one, many;
    lot_create(&one, 1);
    lot_create(&many, 1000);
    method methods[] = {
        {by_4x4, &one, 0}, {by_3x4_with_tag_and_fade, &one, 0}, {by_memcpy, &one, 0}, {by_4x4, &many, 0}};
    race_warm(methods, COUNT_OF(methods), 21, TURNS);
    report("plants", one.plants);
    report("ns_a_plant", methods[0].seconds / one.plants * 1e9);
    report("with_tag_and_fade_ns_a_plant", methods[1].seconds / one.plants * 1e9);
    report("time_over_memcpy", methods[0].seconds / methods[2].seconds);
    report("with_1000_species_ns_a_plant", methods[3].seconds / many.plants * 1e9);
    report("with_1000_species_plants_a_range", many.plants / many.ranges);
    lot_destroy(&one);
    lot_destroy(&many);
    return true;
}
