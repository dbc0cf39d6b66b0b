// Each of these would take many minutes to reach its first frame.
#include "app/support/scene.h"

#include <signal.h>

#define FOR_AGES " --time 1000000 --size 64x36 --quality low"

static void assert_stopped_while_loading(void) {
    outcome ended = window_finish();
    assert_contains(ended.err, "stopped while loading");
    assert_null(strstr(ended.err, "playing"));
}

TEST(ctrl_c_or_escape_ends_play_while_it_bakes_or_loads_and_the_world_still_opens) {
    enter_scratch_folder();
    window_launch("'" VAST_PROGRAM "' play forest" FOR_AGES);
    window_await("");
    window_do("key Escape");
    assert_stopped_while_loading();

    write_text("trees.csv", "x,y,species\n0,0,oak\n9,9,fir\n20,9,birch\n30,9,maple\n");
    vast("import plants trees.csv wood");
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT(signals); i++) {
        assert_int_equal(run_command("rm -rf wood/.cache").status, 0);
        uint64_t before = folder_hash("wood");
        // A shell that runs the tests in the background has them ignore SIGINT.
        pid_t player = window_launch("env --default-signal '" VAST_PROGRAM "' play wood" FOR_AGES);
        window_await("baking");
        assert_int_equal(kill(player, signals[i]), 0);
        assert_stopped_while_loading();
        assert_int_equal(folder_hash("wood"), before);
        assert_int_equal(figure(vast("info wood --json"), "plants"), 4);
        vast("check wood");
    }
}

RUN_TESTS(CASE(ctrl_c_or_escape_ends_play_while_it_bakes_or_loads_and_the_world_still_opens))
