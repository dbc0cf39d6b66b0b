// The viewer and the scenes, linked without world folders and the libraries that those need.
#include "scenes/list.h"
#include "support/test.h"
#include "viewer/land/land_scene.h"
#include "viewer/viewer.h"

static bool open_pack(void *user, const char *name, vast_pack **pack, vast_error *error) {
    (void)user;
    return vast_pack_open(NULL, name, pack, error) == VAST_OK;
}

static uint64_t state_of(const viewer *v) {
    json_t *more = json_object();
    scene_report report = v->kind->report(v->scene, more);
    json_decref(more);
    assert_int_equal(report.failed_cells, 0);
    return report.state_hash;
}

static void assert_runs(const scene_kind *kind, const char *target) {
    const scene_options options = {
        .target = target, .worlds.open = open_pack, .shift_at_m = NAN, .threads = 2, .quality = QUALITY_LOW};
    viewer v;
    vast_error error;
    if (!viewer_start(&v, kind, &options, &error) || !viewer_run_until(&v, 1, 10, FRAME_SKIP, &error))
        fail_msg("%s: %s", target, error.message);
    uint64_t before = state_of(&v);
    assert_true(viewer_run_until(&v, 2, 10, FRAME_SKIP, &error));
    assert_int_not_equal(state_of(&v), before);
    viewer_stop(&v);
}

TEST(every_scene_runs) {
    assert_non_null(scene_kinds[0]);
    for (const scene_kind *const *kind = scene_kinds; *kind; kind++)
        assert_runs(*kind, (*kind)->name);
}

TEST(a_pack_is_flown_over) {
    assert_runs(&world_scene, VAST_SOURCE_DIR "/tests/samples/2/pack.vast");
}

RUN_TESTS(CASE(every_scene_runs), CASE(a_pack_is_flown_over))
