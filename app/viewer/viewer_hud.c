// What goes on the HUD, in the order that it gets room: touch controls, the menu, the panels, and a scene's labels.
#include "viewer/touch/touch_drawing.h"
#include "viewer/viewer.h"

#include <inttypes.h>
#include <string.h>

static void describe(const viewer *v, bool with_quality, FILE *lines) {
    v->kind->describe(v->scene, lines);
    fputs("`drawn`   ", lines);
    if (v->stats.plants)
        fprintf(lines, "%" PRIu64 " plants, ", v->stats.plants);
    fprintf(lines, "%" PRIu64 "k triangles, %" PRIu64 " calls\n", (v->stats.triangles + 500) / 1000,
            v->stats.draw_calls);
    if (v->frame_s > 0)
        fprintf(lines, "`frame`   %.1f ms, worst %.1f ms\n", v->frame_s * 1000, v->worst_s * 1000);
    if (with_quality)
        fprintf(lines, "`quality` %s, at %.0f%% size\n", quality_name(v->quality), 100.0 * v->resolution);
}

static bool has_word(const char *words, const char *word, size_t length) {
    for (; *words; words += strspn(words, " ")) {
        size_t own = strcspn(words, " ");
        if (own == length && strncmp(words, word, length) == 0)
            return true;
        words += own;
    }
    return false;
}

static void keep_lines(char *text, const char *headings) {
    char *kept = text;
    for (const char *line = text; *line;) {
        size_t size = strcspn(line, "\n"), heading = strcspn(line + 1, "`\n");
        size += line[size] == '\n';
        if (has_word(headings, line + 1, heading) || has_word("quality", line + 1, heading))
            kept = (char *)memmove(kept, line, size) + size;
        line += size;
    }
    *kept = 0;
}

static void add_panels(const viewer *v, const viewer_overlay *o) {
    char text[4096] = "", keys[1024];
    FILE *lines = memory_granted(fmemopen(text, sizeof text - 1, "w"));
    describe(v, o->with_quality, lines);
    fclose(lines);
    if (!o->screen.touch) {
        snprintf(keys, sizeof keys, "%s  `P` autopilot  `M` scenes  `H` hide  `Esc` quit\n", v->kind->keys);
        hud_panel(v->hud, HUD_BOTTOM_LEFT, 0.4, keys);
    } else if (!o->touch->latched[TOUCH_KEY_DETAILS]) {
        keep_lines(text, o->touch->scheme.headings);
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s", o->touch->scheme.help);
    }
    hud_panel(v->hud, HUD_TOP_LEFT, 1, text);
}

bool viewer_draw_hud(viewer *v, const viewer_overlay *o, vast_error *error) {
    if (!v->hud)
        TRY(hud_create(&v->hud, error));
    hud_begin(v->hud, &o->screen);
    if (o->screen.touch)
        touch_controls_draw(o->touch, v->hud);
    if (o->menu)
        hud_panel(v->hud, HUD_TOP_RIGHT, 1, o->menu);
    if (!o->without_text) {
        add_panels(v, o);
        if (v->kind->annotate)
            v->kind->annotate(v->scene, v->hud, &v->target);
    }
    hud_finish(v->hud, &v->target);
    return gpu_check(error);
}
