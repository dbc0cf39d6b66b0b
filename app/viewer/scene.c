#include "viewer/scene.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

bool scene_read_length(const char *name, const char *text, double *out, vast_error *error) {
    vast_fixed length;
    vast_error cause;
    if (!text)
        return true;
    if (vast_length_parse(text, &length, &cause) != VAST_OK)
        return fail_usage(error, "%s: %s", name, cause.message);
    *out = vast_fixed_to_double(length);
    return true;
}

bool scene_view_create(const scene_options *options, double usual_shift_m, vast_view **out, vast_error *error) {
    double boundary = scene_shift_at(options, usual_shift_m);
    // An origin that never leaves the root's zero makes every float an absolute position.
    vast_origin start = {.units_per_m = 1};
    if (!options->float32)
        start.pos = options->at;
    vast_view_desc desc = {.struct_size = sizeof desc,
                           .host = &counted_host,
                           .origin = &start,
                           .boundary = boundary,
                           .follow = options->float32 ? VAST_FOLLOW_NEVER
                                     : boundary > 0   ? VAST_FOLLOW_BOUNDARY
                                                      : VAST_FOLLOW_ALWAYS};
    return vast_view_create(&desc, out, error) == VAST_OK;
}

// To the millimetre, in groups of three digits.
static void describe_axis(FILE *lines, char name, vast_fixed value, int width) {
    char digits[VAST_FIXED_TEXT_SIZE], grouped[2 * VAST_FIXED_TEXT_SIZE], *next = grouped;
    vast_fixed_format(value, digits);
    if (strncmp(digits, "-0.000", strlen("-0.000")) == 0)
        strcpy(digits, "0");
    size_t whole = strcspn(digits, ".");
    for (size_t i = 0; i < whole; i++) {
        *next++ = digits[i];
        if (digits[i] != '-' && i + 1 < whole && (whole - i) % 3 == 1)
            *next++ = ',';
    }
    *next = 0;
    char fraction[VAST_FIXED_TEXT_SIZE + 4];
    snprintf(fraction, sizeof fraction, "%s000", digits[whole] ? digits + whole + 1 : "");
    fprintf(lines, "`%c`       %*s.%.3s m\n", name, width, grouped, fraction);
}

void scene_describe_shifts(FILE *lines, const vast_view *view, bool float32) {
    if (float32)
        fputs("`origin`  fixed at zero, as without vast\n", lines);
    else
        fprintf(lines, "`shifts`  %" PRIu64 "\n", vast_view_origin(view)->epoch);
}

void scene_describe_place(FILE *lines, const vast_pos *pos, const vast_view *view, bool float32) {
    vast_dvec3 rough = vast_pos_to_metres(pos);
    int digits = 1 + (int)log10(fmax(fmax(fabs(rough.x), fabs(rough.y)), fmax(fabs(rough.z), 1))),
        width = digits + (digits - 1) / 3 + 1;
    describe_axis(lines, 'x', pos->x, width);
    describe_axis(lines, 'y', pos->y, width);
    describe_axis(lines, 'z', pos->z, width);
    scene_describe_shifts(lines, view, float32);
}
