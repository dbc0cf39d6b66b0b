#include "cli/commands.h"
#include "cli/viewing.h"
#include "viewer/offscreen.h"

static bool shoot(const viewing *v, viewer *r, const char *file, vast_error *error) {
    TRY(viewer_run_until(r, v->time_s, viewer_fps(r, v->fps), FRAME_SKIP, error));
    TRY(viewer_draw(r, v->size[0], v->size[1], !v->no_hud, error) && render_target_save_png(&r->target, file, error));
    notice("wrote %s", file);
    json_t *figures = json_pack("{s:I, s:I, s:I, s:s}", "plants_drawn", (json_int_t)r->stats.plants, "triangles",
                                (json_int_t)r->stats.triangles, "draw_calls", (json_int_t)r->stats.draw_calls,
                                "renderer", gpu_renderer());
    return viewing_report(v, r, figures, v->as_json, error);
}

static int run_shot(const invocation *call) {
    const char *file;
    viewing v;
    viewing_read(&v, call, true, &(option){"-o", "F.png", read_png_name, &file, "the picture to write", true}, 1);
    headless *context;
    vast_error error;
    if (!offscreen_open(&context, &error))
        return command_outcome(false, &error);
    viewer r;
    bool ok = viewing_start(&v, true, &r, &error) && shoot(&v, &r, file, &error);
    viewer_stop(&r);
    offscreen_close(context);
    return command_outcome(ok, &error);
}

const command shot_command = {"shot", run_shot, "Draws one frame to a PNG, with no window."};
