#include "cli/commands.h"
#include "cli/habitat_plot.h"

#include <math.h>

static const double PERSON_M = 1.8, USUAL_DROP_M = 1.5, LIGHT_M_S = 299792458;

// The strictest and the most lenient of five studies, from Hall, "Artificial gravity and the architecture of orbital
// habitats", 1999, table 1.
typedef struct limit {
    double strictest, most_lenient;
} limit;
static const limit RPM_LIMIT = {3, 6.4}, GRADIENT_LIMIT = {0.08, 0.25};

typedef struct request {
    habitat ring;
    double gravity_g, rpm, walk_m_s;
    toss drop, jump;
} request;

static const char *verdict(double value, limit of) {
    return value <= of.strictest ? "within all" : value <= of.most_lenient ? "within some" : "beyond all";
}

static double gradient(habitat h) {
    return fmin(PERSON_M / h.radius_m, 1);
}

// Of a person's middle, which stays that far above the feet.
static landing person_jump(const request *r) {
    double middle = fmin(PERSON_M, r->ring.radius_m) / 2;
    return habitat_landing(r->ring, (toss){middle, r->jump.speed_m_s}, middle);
}

static bool complete(request *r, vast_error *error) {
    double radius = r->ring.radius_m;
    if (!isnan(r->gravity_g) == !isnan(r->rpm))
        return fail_usage(error, "give either --gravity or --rpm");
    if (!(radius > 0))
        return fail(error, "the radius must be positive; it is %g m", radius);
    if (!(fmax(r->gravity_g, r->rpm) > 0))
        return fail(error, "%s must be positive", isnan(r->rpm) ? "the gravity" : "the spin");
    r->ring.spin_rad_s = isnan(r->rpm) ? sqrt(r->gravity_g * VAST_STANDARD_GRAVITY / radius) : r->rpm * M_PI / 30;
    double rim_m_s = r->ring.spin_rad_s * radius;
    if (rim_m_s >= LIGHT_M_S || rim_m_s < 1e-9)
        return fail(error, "the rim would move at %g m/s; it must be from 1 nm/s to the speed of light", rim_m_s);
    if (isnan(r->drop.height_m))
        r->drop.height_m = fmin(USUAL_DROP_M, radius / 2);
    if (r->drop.height_m >= radius)
        return fail(error, "a drop from %g m starts at or above the axis, which is %g m up", r->drop.height_m, radius);
    if (r->drop.height_m < 0 || r->jump.speed_m_s < 0 || r->walk_m_s < 0)
        return fail(error, "a drop's height and the speeds of a jump and a walk cannot be negative");
    return fmax(r->jump.speed_m_s, r->walk_m_s) < LIGHT_M_S ||
           fail(error, "a jump and a walk must be slower than light");
}

static void print_json(const request *r) {
    habitat h = r->ring;
    landing drop = habitat_landing(h, r->drop, 0), jump = habitat_landing(h, r->jump, 0), person = person_jump(r);
    json_t *all = json_pack("{s:f, s:f, s:f, s:f, s:f, s:f}", "radius_m", h.radius_m, "rpm", habitat_rpm(h), "period_s",
                            60 / habitat_rpm(h), "gravity_g", habitat_gravity_g(h), "rim_speed_m_s",
                            h.spin_rad_s * h.radius_m, "gradient", gradient(h));
    json_object_set_new(
        all, "drop",
        json_pack("{s:f, s:f, s:f}", "height_m", r->drop.height_m, "time_s", drop.time_s, "offset_m", drop.offset_m));
    json_object_set_new(
        all, "jump",
        json_pack("{s:f, s:f, s:f}", "speed_m_s", r->jump.speed_m_s, "time_s", jump.time_s, "offset_m", jump.offset_m));
    json_object_set_new(all, "person_jump",
                        json_pack("{s:f, s:f}", "time_s", person.time_s, "offset_m", person.offset_m));
    json_object_set_new(all, "walk",
                        json_pack("{s:f, s:f, s:f}", "speed_m_s", r->walk_m_s, "weight_with",
                                  habitat_weight_walking(h, r->walk_m_s), "weight_against",
                                  habitat_weight_walking(h, -r->walk_m_s)));
    json_object_set_new(all, "comfort",
                        json_pack("{s:s, s:s}", "rpm", verdict(habitat_rpm(h), RPM_LIMIT), "gradient",
                                  verdict(gradient(h), GRADIENT_LIMIT)));
    print_object(all, true);
}

static void print_landing(landing at) {
    printf("lands %.3f m %s the spin, after %.3f s\n", fabs(at.offset_m), at.offset_m < 0 ? "against" : "with",
           at.time_s);
}

static void print_text(const request *r) {
    habitat h = r->ring;
    printf("radius    %g m\n", h.radius_m);
    printf("spin      %.4g rpm, a turn in %.4g s\n", habitat_rpm(h), 60 / habitat_rpm(h));
    printf("rim       %.4g m/s\n", h.spin_rad_s * h.radius_m);
    printf("gravity   %.4g g at the floor, and %.3g%% less %g m up\n", habitat_gravity_g(h), 100 * gradient(h),
           fmin(PERSON_M, h.radius_m));
    printf("drop      from %g m: ", r->drop.height_m);
    print_landing(habitat_landing(h, r->drop, 0));
    printf("jump      at %g m/s, from the floor: ", r->jump.speed_m_s);
    print_landing(habitat_landing(h, r->jump, 0));
    printf("          a person, whose middle flies: ");
    print_landing(person_jump(r));
    printf("walk      at %g m/s: %.1f%% of one's weight with the spin, %.1f%% against\n", r->walk_m_s,
           100 * habitat_weight_walking(h, r->walk_m_s), 100 * habitat_weight_walking(h, -r->walk_m_s));
    printf("comfort   the spin is %s published limits (%g to %g rpm)\n", verdict(habitat_rpm(h), RPM_LIMIT),
           RPM_LIMIT.strictest, RPM_LIMIT.most_lenient);
    printf("          the gradient is %s published limits (%g to %g%%)\n", verdict(gradient(h), GRADIENT_LIMIT),
           100 * GRADIENT_LIMIT.strictest, 100 * GRADIENT_LIMIT.most_lenient);
}

static int run_habitat(const invocation *call) {
    request r = {.gravity_g = NAN, .rpm = NAN, .walk_m_s = 1.4, .drop.height_m = NAN, .jump.speed_m_s = 3};
    const char *plot = NULL;
    bool as_json = false;
    const option options[] = {
        {"--radius", "R", read_signed_length, &r.ring.radius_m, "of the floor", true},
        {"--gravity", "G", read_number, &r.gravity_g, "at the floor, in g", false},
        {"--rpm", "N", read_number, &r.rpm, "turns a minute, in place of --gravity", false},
        {"--drop", "H", read_signed_length, &r.drop.height_m, "the height that a ball falls from (default: 1.5)",
         false},
        {"--jump", "V", read_number, &r.jump.speed_m_s, "the speed of a jump, in m/s (default:  3)", false},
        {"--walk", "V", read_number, &r.walk_m_s, "the speed of a walk, in m/s (default: 1.4)", false},
        {"--plot", "F.png", read_png_name, &plot, "draw the paths", false},
        JSON_OPTION(&as_json),
    };
    arguments_read(call, options, COUNT_OF(options));
    vast_error error;
    bool ok = complete(&r, &error) && (!plot || habitat_plot(r.ring, r.drop, r.jump, plot, &error));
    if (ok)
        (as_json ? print_json : print_text)(&r);
    return command_outcome(ok, &error);
}

const command habitat_command = {"habitat", run_habitat, "Gives the figures of life in a spinning ring."};
