// Zooming over many objects, beside a memcpy of their positions and three baselines of our own.
#include "base/number.h"
#include "support/bench.h"

#include <stdio.h>
#include <vast/space/lens.h>
#include <vast/space/zoom.h>

// The baselines get the wide instructions that the library has.
#if defined(__x86_64__) && defined(__GLIBC__)
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif

enum { CHUNK = 250, WIDTH_PX = 1920, HEIGHT_PX = 1080, ZOOM_FRAMES = 3600 };
enum { OURS, FLOATS, DOUBLES, CELLS, COPY, METHODS };
#define FOV 1.0
#define CELL_M 4096.0
#define CROWD_M 1000.0

static const char *const names[] = {"vast", "own_floats", "own_doubles", "own_cell_and_float"};

typedef struct celled {
    int64_t cell[3];
    float offset[3];
} celled;

// Each way of keeping positions has the camera's as its last.
typedef struct crowd {
    size_t count;
    vast_pos *exact, *copies;
    vast_vec3 *floats, *kept;
    vast_dvec3 *doubles;
    celled *cells;
    float *radii_m;
    vast_projected *out;
    vast_view *view;
    vast_zoom zoom;
    uint64_t rewritten;
} crowd;

static celled celled_of(const vast_pos *pos) {
    vast_cell_key key = {0};
    vast_dvec3 in;
    must(vast_grid_locate(&(vast_grid){.cell_m = {CELL_M, CELL_M, CELL_M}}, 0, pos, &key, &in));
    return (celled){{key.x, key.y, key.z}, {(float)in.x, (float)in.y, (float)in.z}};
}

static crowd crowd_create(size_t count, const char *place) {
    crowd c = {.count = count,
               .exact = allocate(count + 1, sizeof *c.exact),
               .copies = allocate(count, sizeof *c.copies),
               .floats = allocate(count + 1, sizeof *c.floats),
               .kept = allocate(count, sizeof *c.kept),
               .doubles = allocate(count + 1, sizeof *c.doubles),
               .cells = allocate(count + 1, sizeof *c.cells),
               .radii_m = allocate(count + 1, sizeof *c.radii_m),
               .out = allocate(count, sizeof *c.out),
               .zoom.pivot.units_per_m = 1};
    must(vast_pos_parse(place, &c.zoom.pivot.pos, NULL));
    must(vast_view_create(&(vast_view_desc){.struct_size = sizeof(vast_view_desc), .origin = &c.zoom.pivot}, &c.view,
                          NULL));
    uint64_t luck = 1;
    for (size_t i = 0; i <= count; i++) {
        vast_dvec3 offset = {random_range(&luck, -1, 1) * CROWD_M, 0, 0};
        offset.y = random_range(&luck, -1, 1) * CROWD_M;
        offset.z = random_range(&luck, -1, 1) * CROWD_M;
        must(vast_pos_add(&c.zoom.pivot.pos, &offset, &c.exact[i]));
        c.doubles[i] = vast_pos_to_metres(&c.exact[i]);
        c.floats[i] = (vast_vec3){(float)c.doubles[i].x, (float)c.doubles[i].y, (float)c.doubles[i].z};
        c.cells[i] = celled_of(&c.exact[i]);
        c.radii_m[i] = 1;
    }
    return c;
}

static void crowd_destroy(crowd *c) {
    void *arrays[] = {c->exact, c->copies, c->floats, c->kept, c->doubles, c->cells, c->radii_m, c->out};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    vast_view_destroy(c->view);
}

static void project_exact(void *user, size_t call) {
    (void)call;
    const crowd *c = user;
    vast_lens lens = {sizeof lens, .pos = c->exact[c->count], .width_px = WIDTH_PX, .height_px = HEIGHT_PX,
                      .fov_y = FOV};
    must(vast_lens_project(&lens, c->exact, c->radii_m, c->count, c->out, NULL));
}

// What the baselines share once they have positions from the camera. It has no turn to make, and no guards.
WIDE static void project_near(const vast_vec3 *restrict near, const float *restrict radii_m,
                              vast_projected *restrict out) {
    const float focal = (float)(HEIGHT_PX / 2.0 / tan(FOV / 2));
    for (size_t i = 0; i < CHUNK; i++) {
        vast_vec3 p = near[i];
        float px = focal / -p.z;
        out[i] = (vast_projected){WIDTH_PX / 2.0f + p.x * px, HEIGHT_PX / 2.0f - p.y * px,
                                  sqrtf(p.x * p.x + p.y * p.y + p.z * p.z), 2 * radii_m[i] * px};
    }
}

static inline float cell_gap(const celled *a, const celled *b, int axis) {
    return (float)(a->cell[axis] - b->cell[axis]) * (float)CELL_M + (a->offset[axis] - b->offset[axis]);
}

// `p` is an object and `eye` the camera, from `array`; what follows are its three coordinates from the camera.
#define BASELINE(name, type, array, ...)                                                                               \
    WIDE static void name(void *user, size_t call) {                                                                   \
        (void)call;                                                                                                    \
        const crowd *c = user;                                                                                         \
        const type eye = c->array[c->count];                                                                           \
        for (size_t first = 0; first < c->count; first += CHUNK) {                                                     \
            vast_vec3 near[CHUNK];                                                                                     \
            for (size_t i = 0; i < CHUNK; i++) {                                                                       \
                const type p = c->array[first + i];                                                                    \
                near[i] = (vast_vec3){__VA_ARGS__};                                                                    \
            }                                                                                                          \
            project_near(near, c->radii_m + first, c->out + first);                                                    \
        }                                                                                                              \
    }

BASELINE(project_floats, vast_vec3, floats, p.x - eye.x, p.y - eye.y, p.z - eye.z)
BASELINE(project_doubles, vast_dvec3, doubles, (float)(p.x - eye.x), (float)(p.y - eye.y), (float)(p.z - eye.z))
BASELINE(project_cells, celled, cells, cell_gap(&p, &eye, 0), cell_gap(&p, &eye, 1), cell_gap(&p, &eye, 2))

static void copy(void *user, size_t call) {
    (void)call;
    const crowd *c = user;
    memcpy(c->copies, c->exact, c->count * sizeof *c->exact);
}

static void (*const runs[METHODS])(void *, size_t) = {project_exact, project_floats, project_doubles, project_cells,
                                                      copy};

// A frame of a game that keeps a float for each object, and derives them again when its view shifts.
static void make_frame(crowd *c, double units_per_m) {
    vast_shift camera, shift;
    must(vast_zoom_about(&c->zoom, NULL, units_per_m, NULL));
    must(vast_view_zoom(c->view, &c->zoom, 0, (vast_fixed){0}, &camera, &shift, NULL));
    if (!shift.epochs)
        return;
    const vast_origin *origin = vast_view_origin(c->view);
    vast_pos_to_local(&origin->pos, origin->units_per_m, c->exact, c->count, c->kept);
    c->rewritten += c->count;
}

static void move_camera(void *user, size_t call) {
    crowd *c = user;
    must(vast_pos_add(&c->zoom.pivot.pos, &(vast_dvec3){call % 2 ? -50 : 50, 0, 0}, &c->zoom.pivot.pos));
    make_frame(c, call % 2 ? 0.5 : 2);
}

static const char *key(const char *first, const char *second, const char *third) {
    static char text[96];
    snprintf(text, sizeof text, "%s_%s_%s", first, second, third);
    return text;
}

static void race_count(size_t count, const char *size) {
    crowd c = crowd_create(count, "26000ly,0,0");
    method frames = {move_camera, &c, 0}, methods[METHODS];
    race_warm(&frames, 1, 31, 1000);
    report(key("camera_frame", size, "us"), frames.seconds * 1e6);
    report_at_most(key("camera_frame", size, "objects_touched"), (double)c.rewritten, 0);
    for (size_t i = 0; i < METHODS; i++)
        methods[i] = (method){runs[i], &c, 0};
    race_warm(methods, METHODS, 21, 1000000 / count);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        report(key(names[i], size, "us"), methods[i].seconds * 1e6);
    report_at_most(key(names[OURS], size, "over_memcpy"), methods[OURS].seconds / methods[COPY].seconds, 3);
    crowd_destroy(&c);
}

static double worst_error_m(crowd *c, size_t way) {
    runs[way](c, 0);
    double worst = 0;
    for (size_t i = 0; i < c->count; i++) {
        vast_dvec3 right = vast_pos_diff(&c->exact[i], &c->exact[c->count]);
        worst = fmax(worst, fabs(c->out[i].distance_m - hypot(hypot(right.x, right.y), right.z)));
    }
    return worst;
}

static void report_whole_zoom(void) {
    crowd c = crowd_create(CHUNK, "26000ly,0,0");
    for (int i = 0; i <= ZOOM_FRAMES; i++)
        make_frame(&c, pow(10, mix(-27, 6, (double)i / ZOOM_FRAMES)));
    report("shifts_in_3600_frames_of_zoom", (double)vast_view_origin(c.view)->epoch);
    crowd_destroy(&c);
}

bool bench_zoom(vast_error *error) {
    static const char *const places[][2] = {{"1au", "1au,0,0"}, {"1ly", "1ly,0,0"}, {"26000ly", "26000ly,0,0"}};
    report_text("baselines", "own_* are our own, written in bench/zoom.c");
    race_count(20000, "20k");
    race_count(1000000, "1m");
    report_whole_zoom();
    double ours_m = 0;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        crowd c = crowd_create(20000, places[i][1]);
        for (size_t way = 0; way < COUNT_OF(names); way++)
            report(key(names[way], places[i][0], "error_m"), worst_error_m(&c, way));
        ours_m = fmax(ours_m, worst_error_m(&c, OURS));
        crowd_destroy(&c);
    }
    return ours_m < CROWD_M * 1e-6 || fail(error, "a projected distance is %g m from vast_pos_diff", ours_m);
}
