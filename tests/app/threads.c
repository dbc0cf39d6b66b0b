// Everything that runs on more than one thread. It is run under TSan too.
#include "platform/threads.h"
#include "app/support/program.h"
#include "scenes/tunnel/sound/soundtrack.h"
#include "support/land.h"
#include "support/valley.h"

TEST(streaming_gives_one_state_on_any_number_of_threads) {
    enter_scratch_folder();
    const char *const runs[] = {"forest --walk shore --fell 0.5 --seconds 2", "voyage --time 86 --seconds 3"};
    for (size_t i = 0; i < COUNT(runs); i++) {
        uint64_t alone = state_hash(vast("sim %s --fps 4 --threads 0 --json", runs[i]));
        assert_int_equal(state_hash(vast("sim %s --fps 4 --threads 4 --json", runs[i])), alone);
    }
}

TEST(an_import_a_bake_and_a_check_share_out_many_cells) {
    enter_scratch_folder();
    FILE *table = fopen("plants.csv", "w");
    fputs("x,y\n", table);
    for (int i = 0; i < 3000; i++)
        fprintf(table, "%.2f,%.2f\n", random_between(0, 2000), random_between(0, 2000));
    fclose(table);
    write_text("hill.asc", "ncols 2\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 2000\n0 9\n5 2\n");
    vast("import terrain hill.asc w --spacing 16");
    vast("import plants plants.csv w");
    vast("bake w -o w.vast --threads 4");
    vast("check w");
    assert_near(figure(vast("info w.vast --json"), "plants"), 3000, 0);
}

TEST(a_cull_on_a_team_lists_every_plant_once) {
    enum { PATCHES = 40, EACH = 200 };
    vast_error error;
    vast_host host = {sizeof host, .user = thread_pool_create(4, &error), .parallel_for = thread_pool_run};
    vast_species species = {.struct_size = sizeof species, .radius_m = 1};
    vast_foliage *foliage;
    assert_ok(vast_foliage_create(&(vast_foliage_desc){sizeof(vast_foliage_desc), &host, .species = &species, 1},
                                  &foliage, NULL));
    for (int p = 0; p < PATCHES; p++) {
        vast_placement plants[EACH];
        vast_patch *patch;
        for (int i = 0; i < EACH; i++)
            plants[i] = (vast_placement){i, .pos = {random_between(0, 200), 0, random_between(0, 200)}};
        vast_patch_desc desc = {sizeof desc, moved((vast_pos){0}, 200 * p, 0, 0), .plants = plants, EACH};
        assert_ok(vast_patch_create(foliage, &desc, &patch, NULL));
        assert_ok(vast_foliage_add(foliage, patch, NULL, NULL));
    }
    vast_cull_desc cull = {sizeof cull, .camera = &(vast_camera){.struct_size = sizeof(vast_camera)},
                           .flags = VAST_CULL_SINGLE_PLANTS, .jobs = 8};
    assert_ok(vast_eye_create(NULL, &cull.eye, NULL));
    for (int round = 0; round < 50; round++) {
        vast_passes passes;
        assert_ok(vast_foliage_cull_passes(foliage, &cull, 1, &passes, NULL));
        assert_int_equal(passes.camera.plant_count, PATCHES * EACH);
    }
    vast_eye_destroy(cull.eye);
    vast_foliage_destroy(foliage);
    thread_pool_destroy(host.user);
}

typedef struct watcher {
    outlook outlook;
    vast_land_eye *eye;
    uint64_t hash; // Of what it was given.
} watcher;

static void hash_blades(void *user, size_t first, const vast_blade *blades, size_t count) {
    watcher *w = user;
    w->hash = vast_hash(w->hash + first, blades, count * sizeof *blades);
}

static void watch(void *watchers, size_t index) {
    watcher *w = (watcher *)watchers + index;
    const vast_land_draws *draws;
    for (int frame = 0; frame < 10 && vast_land_eye_cull(w->eye, &w->outlook.camera, &draws, NULL) == VAST_OK;
         frame++) {
        const size_t counts[] = {draws->camera.tiles.count, draws->camera.plants.plant_count, draws->grass_count};
        w->hash = vast_hash(w->hash, counts, sizeof counts);
    }
}

TEST(eyes_on_one_land_give_on_threads_what_they_give_in_turn) {
    enum { EYES = 4 };
    static watcher watchers[2][EYES];
    vast_error error;
    thread_pool *pool = thread_pool_create(EYES, &error);
    for (int ring = 0; ring < 2; ring++) {
        valley v;
        assert_ok(valley_create(&v, (valley_desc){.ring_radius_m = 700 * ring, .levels = 3, .species = 3}));
        assert_ok(load_land_around(v.land, v.loader, valley_place(&v, 0, 0, 2)));
        for (int i = 0; i < 2 * EYES; i++) {
            watcher *w = &watchers[i / EYES][i % EYES];
            const vast_grass_desc grass = {sizeof grass, .per_m2 = 4, .user = w, .upload = hash_blades};
            if (i < EYES)
                outlook_aim(&w->outlook, &v, valley_place(&v, 9 * i, 0, 2), i);
            w->outlook.camera = watchers[0][i % EYES].outlook.camera;
            w->hash = 0;
            assert_ok(
                vast_land_eye_create(v.land, &(vast_land_eye_desc){sizeof(vast_land_eye_desc), &grass}, &w->eye, NULL));
        }
        thread_pool_run(pool, EYES, watch, watchers[0]);
        for (size_t i = 0; i < EYES; i++) {
            watch(watchers[1], i);
            assert_true(watchers[0][i].hash != 0 && watchers[0][i].hash == watchers[1][i].hash);
            vast_land_eye_destroy(watchers[0][i].eye);
            vast_land_eye_destroy(watchers[1][i].eye);
        }
        valley_destroy(&v);
    }
    thread_pool_destroy(pool);
}

static float loudest;

static int listen(void *sound) {
    float samples[2 * 512];
    for (int block = 0; block < 100; block++) {
        soundtrack_play(sound, samples, COUNT(samples) / 2);
        for (size_t i = 0; i < COUNT(samples); i++)
            loudest = fmaxf(loudest, fabsf(samples[i]));
    }
    return 0;
}

TEST(sound_plays_while_another_thread_cues_it) {
    vast_error error;
    soundtrack *sound = soundtrack_create(1);
    soundtrack_cue(sound, &(sound_cues){.speed_m_s = 100});
    thread *device = thread_start(listen, sound, &error);
    for (uint32_t i = 0; i < 30; i++) {
        soundtrack_cue(sound, &(sound_cues){i / 30.0, 100 + i, 1, 0.5f, i});
        soundtrack_press(sound, i, i);
        sleep_seconds(0.001);
    }
    thread_join(device);
    assert_true(loudest > 0.01 && loudest < 1);
    free(sound);
}

RUN_TESTS(CASE(streaming_gives_one_state_on_any_number_of_threads),
          CASE(an_import_a_bake_and_a_check_share_out_many_cells), CASE(a_cull_on_a_team_lists_every_plant_once),
          CASE(eyes_on_one_land_give_on_threads_what_they_give_in_turn), CASE(sound_plays_while_another_thread_cues_it))
