#include "world/import/shape.h"
#include "world/manifest/world_coords.h"
#include "world/shapes/shape_files.h"
#include "world/text.h"

#include <string.h>

// From all that the shape is, so two branches that add different shapes give them different names.
static void make_up_name(const world *w, const shape_outline *outline, shape_head *head) {
    char *text;
    size_t size;
    FILE *out = memory_granted(open_memstream(&text, &size));
    shape_head_write(out, w, head);
    shape_line_write(out, 0, outline);
    fclose(out);
    uint64_t seed = 0;
    do
        snprintf(head->name, sizeof head->name, "%s-%.8s", shape_outline_name(outline->kind),
                 key_format(vast_hash(seed++, text, size)).text);
    while (listing_has(&w->folder.listing, shape_file_name(head->name).text));
    free(text);
}

static bool stage(shape_staging *s, shape_options *options, coords *places, vast_error *error) {
    shape_outline *outline = &options->outline;
    TRY(shape_effects_apply(s->w, &options->effects, &s->head.effects, error));
    for (size_t i = 0; i < outline->points.count; i++)
        TRY(coords_to_map(places, &outline->points.items[i].x, &outline->points.items[i].y, error));
    if (options->name)
        TRY(text_name(options->name, s->head.name, sizeof s->head.name, error));
    else
        make_up_name(s->w, outline, &s->head);
    TRY(shape_staging_start(s, error));
    if (!shape_staging_check(s, outline, error)) {
        vast_error cause = *error;
        if (cause.code == VAST_ERR_NOT_FOUND)
            error_set(error, "%s; give %s, or use --coords", cause.message, coords_meaning(places));
        return options->name ? blame(error, "\"%s\"", s->head.name)
                             : blame(error, "--%s", shape_outline_name(outline->kind));
    }
    // With an id, it keeps its key when it is replaced.
    shape_line_write(s->out, 1, outline);
    return true;
}

bool shape_add(world *w, shape_options *options, shape_outcome *outcome, vast_error *error) {
    shape_staging s = {.w = w};
    coords places = world_coords(w, options->coords);
    bool ok = shape_staging_finish(&s, stage(&s, options, &places, error), error);
    coords_close(&places);
    memcpy(outcome->name, s.head.name, sizeof outcome->name);
    outcome->replaced = s.replaces;
    return ok;
}
