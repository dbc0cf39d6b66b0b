// Scenes with no threads, as a browser runs them: started by steps, on a pack that a mock of a host serves in ranges.
#include "app/support/mock_host.h"
#include "app/support/scene.h"
#include "cli/start_target.h"
#include "platform/display.h"
#include "scenes/list.h"
#include "support/damage.h"
#include "viewer/land/land_scene.h"
#include "viewer/player.h"

#include <sqlite3.h>

#define FRAME_S (1.0 / 30)

static mock_host host;
static vast_error error;

static bool start_world(viewer *v, const scene_options *options, vast_error *cause) {
    return viewer_start(v, &world_scene, options, cause);
}

static scene_options remote(quality level, const char *walk) {
    return (scene_options){.target = "w.vast",
                           .worlds = {&host, mock_host_open},
                           .shift_at_m = NAN,
                           .quality = level,
                           .given = {{walk ? "--walk" : NULL, walk}}};
}

// The host answers only once the player can do no more, as if each round trip were long.
static bool load(player *p) {
    for (double before = 0; p->stage != PLAYER_PLAYING; before = player_progress(p)) {
        TRY(player_load(p, &(screen_shape){480, 270, .px_per_point = 1}, &error));
        assert_true(player_progress(p) >= before && player_progress(p) <= 1 && host.now_s < 1000);
        if (player_progress(p) > before)
            continue;
        mock_host_listen(&host, 0.1);
        mock_host_answer(&host);
    }
    return true;
}

static void assert_starts_as_the_file_does(quality level, const char *level_name) {
    headless *context;
    player p;
    assert_does(headless_open(&context, &error) && gpu_start(&error));
    player_open(&p, &(player_options){remote(level, NULL), .no_hud = true, .kinds = scene_kinds, .start = start_world});
    assert_does(load(&p) && render_target_save_png(&p.viewer.target, "remote.png", &error));
    assert_int_equal(viewer_loading(&p.viewer).failed_cells, 0);
    player_close(&p);
    gpu_stop();
    headless_close(context);
    vast("shot w.vast -o file.png --size 480x270 --no-hud --quality %s", level_name);
    assert_true(colours_in("remote.png") > 30);
    assert_near(share_that_differs("remote.png", "file.png"), 0, 0.005);
}

TEST(the_white_mountains_start_whole_after_under_a_fifth_of_their_pack) {
    enter_scratch_folder();
    link_test_data();
    vast("import terrain data/terrain/N44W072.hgt w");
    vast("import model data/models/tree_pineRoundA.glb w --name pine --height 18");
    vast("scatter w --species pine --per-hectare 400");
    vast("bake w -o w.vast");
    const char *const names[] = {[QUALITY_LOW] = "low", [QUALITY_MEDIUM] = "medium"};
    for (quality level = QUALITY_LOW; level <= QUALITY_MEDIUM; level++) {
        mock_host_start(&host, "w.vast", 0);
        assert_starts_as_the_file_does(level, names[level]);
        range_figures figures = range_cache_figures(host.cache);
        print_message("%s: %.2f of %.2f MB, in %d requests and %zu round trips\n", names[level],
                      (double)figures.fetched_bytes / 1e6, (double)host.size / 1e6, (int)figures.requests,
                      host.round_trips);
        assert_true(figures.fetched_bytes < host.size / 5 && host.round_trips < 30);
        mock_host_stop(&host);
    }
}

static void serve_hills(void) {
    enter_scratch_folder();
    FILE *grid = fopen("hills.asc", "w");
    fputs("ncols 40\nnrows 40\nxllcenter 0\nyllcenter 0\ncellsize 100\n", grid);
    for (int i = 0; i < 40 * 40; i++)
        fprintf(grid, "%.1f\n", random_between(0, 25));
    fclose(grid);
    write_text("plants.csv", "x,y,species\n2000,2000,spruce\n");
    vast("import terrain hills.asc w --spacing 8");
    vast("import plants plants.csv w");
    vast("scatter w --species spruce --per-hectare 60");
    vast("bake w -o w.vast");
    mock_host_start(&host, "w.vast", 0);
}

TEST(a_start_gets_through_a_host_that_is_slow_and_drops_some_fetches) {
    serve_hills();
    host.late_share = 0.5;
    host.failing_share = 0.05;
    assert_starts_as_the_file_does(QUALITY_LOW, "low");
    mock_host_stop(&host);
}

static void pass_a_frame(void) {
    assert_true(host.now_s < 1000);
    mock_host_listen(&host, FRAME_S);
    mock_host_answer(&host);
}

static void start_in_time(viewer *v, const scene_options *options) {
    for (; !start_world(v, options, &error); pass_a_frame()) {
        assert_int_equal(error.code, VAST_ERR_NOT_READY);
        viewer_stop(v);
    }
}

static uint64_t state_of(const viewer *v) {
    json_t *more = json_object();
    uint64_t hash = v->kind->report(v->scene, more).state_hash;
    json_decref(more);
    return hash;
}

// Returns how many frames were held.
static int play_until(viewer *v, double time_s) {
    int held = 0;
    for (; v->time_s < time_s; pass_a_frame()) {
        double next_s = fmin(v->time_s + FRAME_S, time_s);
        assert_does(viewer_frame(v, next_s, NULL, FRAME_LIVE, &error));
        held += v->time_s < next_s;
    }
    return held;
}

TEST(a_walker_is_held_for_its_ground_through_an_outage_and_ends_where_it_would_have) {
    serve_hills();
    const scene_options options = remote(QUALITY_LOW, "1000,-1000");
    viewer v;
    start_in_time(&v, &options);
    host.outage = "the connection dropped";
    for (int i = 0; i < 150; i++, pass_a_frame())
        assert_does(viewer_frame(&v, v.time_s + FRAME_S, NULL, FRAME_LIVE, &error));
    assert_true(v.time_s == 0 && viewer_loading(&v).failed_cells > 0);
    assert_contains(viewer_loading(&v).failure, "tried again: the connection dropped");
    host.outage = NULL;
    host.late_share = 0.7;
    assert_true(play_until(&v, 20) > 0);
    assert_true(viewer_loading(&v).failed_cells == 0 && viewer_loading(&v).progress == 1);
    assert_int_equal(state_of(&v), state_hash(vast("sim w.vast --walk 1000,-1000 --seconds 20 --json")));
    viewer_stop(&v);
    mock_host_stop(&host);
}

TEST(a_flyer_is_never_held_but_alights_only_on_ground_that_is_here) {
    serve_hills();
    const scene_options options = remote(QUALITY_LOW, NULL);
    viewer v;
    controls input = {.pressed['f'] = true};
    start_in_time(&v, &options);
    const land_scene *s = v.scene;
    assert_does(viewer_frame(&v, FRAME_S, NULL, FRAME_LIVE, &error) && v.time_s == FRAME_S);
    int held = 0;
    for (; !s->on_foot; held++, pass_a_frame())
        assert_does(viewer_frame(&v, v.time_s + FRAME_S, &input, FRAME_LIVE, &error));
    assert_true(held > 1 && !input.pressed['f']);
    vast_ground ground;
    assert_ok(vast_terrain_ground(vast_land_terrain(s->land), &s->walker.pos, &ground));
    assert_near(vast_pos_to_metres(&s->walker.pos).y, ground.height_m, 0.2);
    viewer_stop(&v);
    mock_host_stop(&host);
}

TEST(a_missing_pack_stops_a_start_with_its_message_and_damaged_cells_do_not) {
    serve_hills();
    headless *context;
    player p;
    assert_does(headless_open(&context, &error) && gpu_start(&error));
    player_open(&p, &(player_options){remote(QUALITY_LOW, NULL), .kinds = scene_kinds, .start = start_world});
    host.outage = "404 Not Found";
    assert_false(load(&p));
    assert_contains(error.message, "404 Not Found");
    mock_host_stop(&host);
    change_database("w.vast", "UPDATE blobs SET seal = 0 WHERE grid = 1 AND level = 1");
    mock_host_start(&host, "w.vast", 0);
    assert_does(load(&p));
    assert_true(viewer_loading(&p.viewer).failed_cells > 0);
    assert_contains(viewer_loading(&p.viewer).failure, "damaged");
    player_close(&p);
    gpu_stop();
    headless_close(context);
    mock_host_stop(&host);
}

TEST(a_pack_that_is_baked_again_while_it_plays_still_gives_a_new_picture_its_cells) {
    serve_hills();
    headless *context;
    viewer v;
    const scene_options options = {"w.vast", .shift_at_m = NAN, .threads = 2, .quality = QUALITY_LOW, .picture = true};
    assert_does(headless_open(&context, &error) && gpu_start(&error) && start_target(&v, &options, &error));
    vast("scatter w --species spruce --per-hectare 10");
    vast("bake w -o w.vast");
    viewer_destroy_picture(&v);
    assert_does(viewer_create_picture(&v, QUALITY_LOW, &error) && viewer_frame(&v, 0, NULL, FRAME_WAIT, &error));
    assert_true(viewer_loading(&v).progress == 1 && viewer_loading(&v).failed_cells == 0);
    viewer_stop(&v);
    gpu_stop();
    headless_close(context);
    mock_host_stop(&host);
}

RUN_TESTS(CASE(a_pack_that_is_baked_again_while_it_plays_still_gives_a_new_picture_its_cells),
          CASE(the_white_mountains_start_whole_after_under_a_fifth_of_their_pack),
          CASE(a_start_gets_through_a_host_that_is_slow_and_drops_some_fetches),
          CASE(a_walker_is_held_for_its_ground_through_an_outage_and_ends_where_it_would_have),
          CASE(a_flyer_is_never_held_but_alights_only_on_ground_that_is_here),
          CASE(a_missing_pack_stops_a_start_with_its_message_and_damaged_cells_do_not))
