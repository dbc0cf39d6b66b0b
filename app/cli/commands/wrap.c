#include "world/wrap/wrap.h"
#include "cli/commands.h"

#include <math.h>
#include <vast/space/ring.h>

static const uint64_t NOT_GIVEN = UINT64_MAX;

static const char *misuse(const char *model, const wrap_options *how, double width_m, uint64_t sides) {
    if (model ? !isnan(width_m) : isnan(width_m))
        return "give a MODEL to bend, or --width for a plain ring";
    if (model && sides != NOT_GIVEN)
        return "--sides is for a plain ring; a model is cut to --error";
    if (!model && (how->repeat != NOT_GIVEN || how->rigid || how->root || how->length_m > 0 || how->error_m > 0))
        return "--error, --repeat, --length, --rigid and --root need a MODEL";
    if (how->length_m > 0 && how->repeat == NOT_GIVEN)
        return "--length needs --repeat";
    return how->repeat == 0 ? "--repeat must be at least 1" : NULL;
}

static void print_report(const wrap_report *r, const char *file, bool as_json) {
    if (fabs(r->stretch - 1) > 0.01)
        notice("the module is %s by %.1f%% to close the ring", r->stretch > 1 ? "stretched" : "squeezed",
               100 * fabs(r->stretch - 1));
    if (as_json)
        print_object(json_pack("{s:I, s:I, s:f, s:f}", "triangles", (json_int_t)r->triangles, "rigid_props",
                               (json_int_t)r->rigid_props, "stretch", r->stretch, "degrees", r->degrees),
                     true);
    else
        notice("%s: %zu triangles, over %.4g degrees of the ring", file, r->triangles, r->degrees);
}

static int run_wrap(const invocation *call) {
    const char *model = NULL, *file;
    wrap_options how = {.repeat = NOT_GIVEN};
    double width_m = NAN;
    uint64_t sides = NOT_GIVEN;
    bool as_json = false;
    const option options[] = {
        {"MODEL", NULL, read_text, &model, "glTF, GLB, OBJ or FBX: X runs round the ring, and Y is height", false},
        {"--radius", "R", read_signed_length, &how.radius_m, "of the floor, where Y is zero", true},
        {"-o", "F.glb|F.obj", read_text, &file, "the ring", true},
        {"--error", "D", read_size, &how.error_m, "the farthest that a face may lie from the curve (default:  5mm)",
         false},
        {"--repeat", "N", read_whole, &how.repeat, "close the ring with N copies, stretched to fit and welded", false},
        {"--length", "D", read_size, &how.length_m, "from one copy to the next, if parts overhang", false},
        {"--rigid", "NAMES", read_text, &how.rigid, "objects that stand upright and unbent: 'chair*,lamp'", false},
        {"--root", "DIR", read_text, &how.root, "a folder that its textures may be in, besides its own", false},
        {"--width", "W", read_signed_length, &width_m, "with no MODEL: make a plain ring this wide", false},
        {"--sides", "N", read_whole, &sides, "of a plain ring (default:  128)", false},
        JSON_OPTION(&as_json),
    };
    arguments_read(call, options, COUNT_OF(options));
    const char *fault = misuse(model, &how, width_m, sides);
    if (fault) {
        notice("%s", fault);
        return EXIT_BAD_USAGE;
    }
    how.repeat = how.repeat == NOT_GIVEN ? 0 : how.repeat;
    how.error_m = how.error_m > 0 ? how.error_m : 0.005;
    wrap_report report;
    vast_error error;
    bool ok =
        model ? wrap_model(model, &how, file, &report, &error)
              : wrap_plain(how.radius_m, width_m, sides == NOT_GIVEN ? VAST_RING_SIDES : sides, file, &report, &error);
    if (ok)
        print_report(&report, file, as_json);
    return command_outcome(ok, &error);
}

const command wrap_command = {"wrap", run_wrap, "Bends a flat model into a ring, or makes a plain ring."};
