#include "base/number.h"
#include "viewer/land/land_scene.h"

#include <string.h>

#define LONGEST_S 1e6

static bool read_between(const char *name, const char *text, double low, double high, double *out, vast_error *error) {
    return !text || (number_parse(text, out) && *out >= low && *out <= high) ||
           fail_usage(error, "%s takes a number from %.15g to %.15g, not \"%s\"", name, low, high, text);
}

static bool read_gpu_cull(const char *text, gpu_cull_choice *out, vast_error *error) {
    if (!text)
        return true;
    *out = strcmp(text, "on") == 0 ? GPU_CULL_ON : GPU_CULL_OFF;
    return *out == GPU_CULL_ON || strcmp(text, "off") == 0 ||
           fail_usage(error, "--gpu-cull takes on or off, not \"%s\"", text);
}

bool land_options_read(land_options *o, const scene_options *options, vast_error *error) {
    const char *const *given = options->settings;
    *o = (land_options){.hour = AFTERNOON,
                        .day_s = NAN,
                        .debug_s = NAN,
                        .fell_s = NAN,
                        .from = given[LAND_SETTING_FROM],
                        .towards = given[LAND_SETTING_TOWARDS],
                        .coords = given[LAND_SETTING_COORDS],
                        .walk = given[LAND_SETTING_WALK],
                        .save = given[LAND_SETTING_SAVE],
                        .gpu_cull = GPU_CULL_AUTOMATIC};
    return read_between("--hour", given[LAND_SETTING_HOUR], 0, 24, &o->hour, error) &&
           read_between("--day", given[LAND_SETTING_DAY], 1, LONGEST_S, &o->day_s, error) &&
           read_between("--debug", given[LAND_SETTING_DEBUG], 0, LONGEST_S, &o->debug_s, error) &&
           read_between("--fell", given[LAND_SETTING_FELL], 0.1, LONGEST_S, &o->fell_s, error) &&
           read_gpu_cull(given[LAND_SETTING_GPU_CULL], &o->gpu_cull, error);
}
