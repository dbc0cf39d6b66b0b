// What a land scene says of itself: on the HUD, to fingers, and to --json.
#include "viewer/land/land_scene.h"

#include <inttypes.h>

static vast_stream_status cells_of(const land_scene *s) {
    vast_stream_status status = {.struct_size = sizeof status};
    vast_land_status(s->land, NULL, 0, &status, NULL);
    return status;
}

void land_scene_describe(const void *self, FILE *lines) {
    const land_scene *s = self;
    vast_stream_status cells = cells_of(s);
    land_counts counts = land_renderer_count(s->renderer);
    scene_describe_place(lines, &s->seen_from, s->view, s->options.float32);
    fprintf(lines, "`cells`   %" PRIu64 " in %.0f MB, %" PRIu64 " to come", cells.loaded, (double)cells.bytes / 1e6,
            cells.pending);
    if (s->interior.pinned)
        fprintf(lines, ", the %s pinned", s->interior.pinned);
    if (cells.failed)
        fprintf(lines, ", `%" PRIu64 " failed`", cells.failed);
    int minutes = (int)(s->hour * 60);
    fprintf(lines, "\n`time`    %02d:%02d", minutes / 60, minutes % 60);
    if (counts.lights)
        fprintf(lines, ", %" PRIu64 " lights", counts.lights);
    if (counts.blades)
        fprintf(lines, "\n`grass`   %" PRIu64 " blades", counts.blades);
    if (s->edits.felled || s->edits.planted || s->edits.plots) {
        fprintf(lines, "\n`edits`   %" PRIu64 " felled, %" PRIu64 " planted, ", s->edits.felled, s->edits.planted);
        if (s->edits.plots)
            fprintf(lines, "%" PRIu64 " levelled, ", s->edits.plots);
        fputs(s->edits.save ? "saved" : "not saved", lines);
    }
    if (s->crates.pool.count)
        fprintf(lines, "\n`crates`  %zu", s->crates.pool.count);
    if (s->camera.frozen)
        fprintf(lines, "\n`frozen`  %" PRIu64 " occluded, %" PRIu64 " casting, %" PRIu64 " fading", counts.occluded,
                counts.casting, counts.fading);
    fputc('\n', lines);
}

touch_scheme land_scene_touch(const void *self) {
    const land_scene *s = self;
    touch_scheme scheme = player_touch_scheme(s->on_foot);
    size_t count = s->on_foot ? 2 : 3;
    if (!s->interior.entered) {
        scheme.buttons[count++] = (touch_button){.label = s->on_foot ? "fly" : "walk", .key = 'f'};
        scheme.buttons[count++] = (touch_button){.label = "plant", .key = KEY_MOUSE_RIGHT};
        scheme.buttons[count++] = (touch_button){.label = "fell", .key = KEY_MOUSE_LEFT};
        // In flight the round buttons are all taken.
        if (s->on_foot)
            scheme.buttons[count] = (touch_button){.label = "crate", .key = 't'};
        scheme.sheet[4] = s->on_foot ? (touch_button){.label = "level a plot", .key = 'l'}
                                     : (touch_button){.label = "throw a crate", .key = 't', .closes = true};
    }
    scheme.sheet[0] = (touch_button){.label = "earlier", .key = '['};
    scheme.sheet[1] = (touch_button){.label = "later", .key = ']'};
    scheme.sheet[2] = (touch_button){.label = "8 hours on", .key = 'n'};
    scheme.sheet[3] = (touch_button){.label = "debug view", .key = 'v', .lit = s->camera.frozen};
    scheme.headings = "x y z edits";
    return scheme;
}

static void draw_legend(hud *h) {
    const struct {
        const char *name;
        vec3s colour;
    } keys[] = {{"LOD 0", plants_stain(PLANTS_BY_LOD, 0, false)},
                {"LOD 1", plants_stain(PLANTS_BY_LOD, 1, false)},
                {"billboard", plants_stain(PLANTS_BY_LOD, 0, true)},
                {"shadow only", plants_stain(PLANTS_SHADOW_ONLY, 0, false)},
                {"occluded", plants_stain(PLANTS_OCCLUDED, 0, false)}};
    const double line = 1.2 * hud_line(h), pad = line / 2;
    const size_t count = COUNT_OF(keys);
    screen_box box;
    if (!hud_place(h, hud_text_width(h, "shadow only") + line + 2 * pad, (double)count * line + pad, &box))
        return;
    hud_backing(h, box);
    for (size_t i = 0; i < count; i++) {
        screen_point at = {box.left + pad, box.top + pad / 2 + ((double)i + 0.5) * line};
        hud_fill(h, box_at(at.x, at.y - 0.3 * line, 0.6 * line, 0.6 * line), line / 8, glms_vec4(keys[i].colour, 1));
        hud_text(h, (screen_point){at.x + line, at.y}, HUD_WHITE, keys[i].name);
    }
}

void land_scene_annotate(const void *self, hud *h, const render_target *target) {
    (void)target;
    const land_scene *s = self;
    screen_box dot = box_at(screen_width(hud_screen(h)) / 2 - 2, screen_height(hud_screen(h)) / 2 - 2, 4, 4);
    if (!s->on_autopilot && hud_is_clear(h, dot)) {
        hud_fill(h, dot, INFINITY, (vec4s){{1, 1, 1, 0.8f}});
        hud_reserve(h, dot);
    }
    if (s->camera.frozen)
        draw_legend(h);
}

static uint64_t hash_of(const land_scene *s) {
    const vast_walker *w = &s->walker;
    const double more[] = {s->hour, s->on_foot, w->velocity.x, w->velocity.y, w->velocity.z};
    const uint64_t hash = vast_hash(fly_camera_hash(&s->eye, &s->options.at) ^ s->edits.hash, more, sizeof more);
    return crates_hash(&s->crates.pool, hash, &s->options.at);
}

static void put_count(json_t *more, const char *key, uint64_t count) {
    json_object_set_new(more, key, json_integer((json_int_t)count));
}

scene_report land_scene_report(const void *self, json_t *more) {
    const land_scene *s = self;
    vast_stream_status cells = cells_of(s);
    char position[VAST_POS_TEXT_SIZE];
    vast_pos_format(&s->eye.now.pos, position);
    json_object_update_new(more, json_pack("{s:s, s:s, s:f}", "position", position, "mode",
                                           s->interior.entered ? s->interior.entered
                                           : s->on_foot        ? "walk"
                                                               : "fly",
                                           "hour", s->hour));
    double turns = -s->eye.now.yaw / (2 * M_PI);
    json_object_update_new(more, json_pack("{s:f, s:f}", "heading_deg", 360 * (turns - floor(turns)), "pitch_deg",
                                           s->eye.now.pitch * 180 / M_PI));
    put_count(more, "cells", cells.loaded);
    put_count(more, "felled", s->edits.felled);
    put_count(more, "planted", s->edits.planted);
    put_count(more, "plots", s->edits.plots);
    put_count(more, "crates", s->crates.pool.throws);
    if (s->renderer) {
        land_counts counts = land_renderer_count(s->renderer);
        put_count(more, "blades", counts.blades);
        put_count(more, "lights", counts.lights);
        put_count(more, "plants_fading", counts.fading);
        if (s->camera.frozen) {
            put_count(more, "plants_casting", counts.casting);
            put_count(more, "plants_occluded", counts.occluded);
        }
    }
    return (scene_report){hash_of(s), vast_view_origin(s->view)->epoch, s->eye.distance_m, cells.failed};
}
