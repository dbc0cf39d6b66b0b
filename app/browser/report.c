#include "browser/report.h"

#include <inttypes.h>
#include <malloc.h>

#ifdef __EMSCRIPTEN__
// glibc has put the one in place of the other.
#define mallinfo2 mallinfo
#endif

static void add_count(json_t *figures, const char *name, uint64_t count) {
    json_object_set_new(figures, name, json_integer((json_int_t)count));
}

// The middle of each, by its label, in CSS pixels.
static json_t *touch_controls_of(const touch_layout *layout) {
    json_t *all = json_object();
    for (const touch_widget *w = layout->widgets; w < layout->widgets + layout->count; w++)
        json_object_set_new(all, w->button.label,
                            json_pack("{s:f, s:f}", "x", box_centre(w->box).x, "y", box_centre(w->box).y));
    return all;
}

static void add_scene(json_t *figures, const player *p) {
    const viewer *v = &p->viewer;
    scene_report report = v->kind->report(v->scene, figures);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, report.state_hash);
    json_object_update_new(figures, json_pack("{s:s, s:s, s:f, s:b, s:f}", "scene", v->kind->name, "state_hash", hash,
                                              "distance_m", report.distance_m, "autopilot", p->autopilot, "frame_ms",
                                              v->frame_s * 1000));
    add_count(figures, "ticks", (uint64_t)v->clock.tick);
    add_count(figures, "failed_cells", viewer_loading(v).failed_cells);
    gpu_fast_paths fast = gpu_fast_paths_in_use();
    json_object_update_new(figures, json_pack("{s:s, s:b, s:b}", "renderer", gpu_renderer(), "clip_control",
                                              fast.clip_control, "multi_draw", fast.multi_draw));
    json_object_update_new(figures,
                           json_pack("{s:s, s:f, s:o}", "quality", quality_name(v->quality), "resolution",
                                     (double)v->resolution, "touch_controls", touch_controls_of(&p->touch.layout)));
}

char *report_write(const player *p, const range_cache *pack) {
    size_t heap_bytes = (size_t)mallinfo2().uordblks;
    json_t *figures = json_pack("{s:b}", "is_made", p && p->stage != PLAYER_STARTING);
    add_count(figures, "heap_bytes", heap_bytes);
    add_count(figures, "gpu_objects", gpu_live_objects());
    if (pack) {
        add_count(figures, "pack_bytes", range_cache_figures(pack).pack_bytes);
        add_count(figures, "fetched_bytes", range_cache_figures(pack).fetched_bytes);
    }
    if (p && p->stage == PLAYER_PLAYING)
        add_scene(figures, p);
    char *text = memory_granted(json_dumps(figures, 0));
    json_decref(figures);
    return text;
}
