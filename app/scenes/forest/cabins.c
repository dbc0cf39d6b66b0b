#include "scenes/forest/cabins.h"
#include "base/number.h"
#include "scenes/forest/timber.h"

#define LOG_M 0.155f   // Radius.
#define ROUND_M 0.27f  // From one log up to the next.
#define CORNER_M 0.38f // How far logs run past a corner.
#define EAVES_M 0.65f
#define DOOR_HALF_M 0.62f

enum { LOG_SIDES = 8, DOOR_ROUNDS = 8, SILL_ROUND = 4, LINTEL_ROUND = 8 };

typedef struct design {
    const char *name;
    float half_width_m, half_depth_m, porch_m, pitch;
    int rounds, side_windows;
    vec3s logs, roof, shutters;
    bool has_turf;
} design;

// clang-format off
static const design designs[] = {
    {.name = "red cabin", .half_width_m = 2.7f, .half_depth_m = 3.2f, .porch_m = 0.9f, .pitch = 0.8f,
     .rounds = 10, .side_windows = 1,
     .logs = {{0.4f, 0.085f, 0.05f}}, .roof = {{0.15f, 0.135f, 0.12f}}, .shutters = {{0.7f, 0.68f, 0.6f}}},
    {.name = "turf cabin", .half_width_m = 2.8f, .half_depth_m = 3, .porch_m = 1.7f, .pitch = 0.55f,
     .rounds = 10, .side_windows = 1, .has_turf = true,
     .logs = {{0.33f, 0.2f, 0.11f}}, .roof = {{0.15f, 0.19f, 0.045f}}, .shutters = {{0.36f, 0.06f, 0.035f}}},
    {.name = "lodge", .half_width_m = 3.4f, .half_depth_m = 4, .porch_m = 2.1f, .pitch = 0.72f,
     .rounds = 11, .side_windows = 2,
     .logs = {{0.56f, 0.33f, 0.14f}}, .roof = {{0.24f, 0.13f, 0.085f}}, .shutters = {{0.05f, 0.17f, 0.12f}}}};
// clang-format on
static const vec3s boards = {{0.33f, 0.23f, 0.14f}}, weathered = {{0.3f, 0.25f, 0.19f}}, white = {{0.72f, 0.7f, 0.63f}},
                   glass = {{0.03f, 0.05f, 0.075f}}, soot = {{0.012f, 0.011f, 0.01f}};

// Pieces are then measured from `origin`, after a turn about an axis.
static void work_at(timber *t, vec3s origin, float angle, vec3s axis) {
    t->place = glms_rotate(glms_translate_make(origin), angle, axis);
}

static void work_in_place(timber *t) {
    t->place = glms_mat4_identity();
}

// ---- Walls. One is built along X, with its outside towards +Z.

typedef struct opening {
    float middle_m, half_m;
    int first_round, end_round;
} opening;

typedef struct wall {
    float half_m, base_m;
    bool has_gable;
    opening openings[3]; // From left to right.
    int opening_count;
} wall;

static float eaves_height(const design *d) {
    return CABIN_FLOOR_M + ROUND_M * (float)d->rounds;
}

static float ridge_height(const design *d) {
    return eaves_height(d) + d->pitch * d->half_width_m;
}

static void add_frame(timber *t, float left, float right, float bottom, float top, vec3s colour) {
    const float board = 0.09f, out = LOG_M + 0.025f;
    timber_plank(t, VEC3(left - board / 2, bottom, -out), VEC3(left + board / 2, top, out), colour);
    timber_plank(t, VEC3(right - board / 2, bottom, -out), VEC3(right + board / 2, top, out), colour);
    timber_plank(t, VEC3(left - 0.12f, top - 0.04f, -out - 0.02f), VEC3(right + 0.12f, top + board, out + 0.02f),
                 colour);
}

static void add_window(timber *t, const design *d, float left, float right, float bottom, float top) {
    const float middle = (left + right) / 2, shutter = (right - left) * 0.42f;
    add_frame(t, left, right, bottom, top, white);
    timber_plank(t, VEC3(left - 0.12f, bottom - 0.07f, -0.2f), VEC3(right + 0.12f, bottom + 0.03f, 0.25f), white);
    // Glass cannot be seen through, so a window has none where anyone could look out.
    if (t->is_far)
        timber_block(t, VEC3(left, bottom, 0.04f), VEC3(right, top, 0.06f), glass);
    timber_plank(t, VEC3(middle - 0.025f, bottom, 0.01f), VEC3(middle + 0.025f, top, 0.09f), white);
    for (int bar = 1; bar < 3; bar++) {
        const float y = bottom + (top - bottom) * (float)bar / 3;
        timber_plank(t, VEC3(left, y - 0.018f, 0.015f), VEC3(right, y + 0.018f, 0.085f), white);
    }
    for (int i = 0; i < 4; i++) {
        const float x = (i < 2 ? left - 0.06f - shutter : right + 0.06f) + (float)(i % 2) * shutter / 2;
        timber_plank(t, VEC3(x, bottom + 0.03f, LOG_M), VEC3(x + shutter / 2 - 0.012f, top - 0.03f, LOG_M + 0.04f),
                     timber_vary(t, d->shutters, 0.12));
    }
}

// The door stands open against the inside.
static void add_doorway(timber *t, const design *d, float top) {
    add_frame(t, -DOOR_HALF_M, DOOR_HALF_M, CABIN_FLOOR_M, top, white);
    for (int i = 0; i < 5; i++) {
        const float z = -LOG_M - 0.23f * (float)i;
        timber_plank(t, VEC3(-DOOR_HALF_M - 0.08f, CABIN_FLOOR_M + 0.03f, z - 0.22f),
                     VEC3(-DOOR_HALF_M - 0.03f, top - 0.05f, z), timber_vary(t, d->shutters, 0.12));
    }
}

static void add_round(timber *t, const design *d, const wall *w, int round) {
    const float y = w->base_m + ROUND_M * ((float)round + 0.5f),
                half = round < d->rounds ? w->half_m + CORNER_M + (float)random_range(&t->luck, -0.06, 0.06)
                                         : (ridge_height(d) - y - 0.02f) / d->pitch;
    const vec3s colour = timber_vary(t, d->logs, 0.22);
    float from = -half;
    for (const opening *o = w->openings; o < w->openings + w->opening_count; o++)
        if (round >= o->first_round && round < o->end_round) {
            timber_log(t, VEC3(from, y, 0), VEC3(o->middle_m - o->half_m, y, 0), LOG_M, LOG_SIDES, colour);
            from = o->middle_m + o->half_m;
        }
    timber_log(t, VEC3(from, y, 0), VEC3(half, y, 0), LOG_M, LOG_SIDES, colour);
}

static void add_wall(timber *t, const design *d, const wall *w) {
    const int rounds = w->has_gable ? (int)((ridge_height(d) - w->base_m) / ROUND_M - 0.6f) + 1 : d->rounds;
    for (int round = 0; round < rounds; round++)
        add_round(t, d, w, round);
    for (const opening *o = w->openings; o < w->openings + w->opening_count; o++) {
        const float top = w->base_m + ROUND_M * (float)o->end_round;
        if (o->first_round)
            add_window(t, d, o->middle_m - o->half_m, o->middle_m + o->half_m,
                       w->base_m + ROUND_M * (float)o->first_round, top);
        else
            add_doorway(t, d, top);
    }
    timber_masonry(t, VEC3(-w->half_m - 0.2f, -0.35f, -0.2f), VEC3(w->half_m + 0.2f, CABIN_FLOOR_M - 0.01f, 0.2f));
}

static opening window_at(float middle_m, float half_m) {
    return (opening){middle_m, half_m, SILL_ROUND, LINTEL_ROUND};
}

// The sides lie half a log lower than the ends, so that their corners lock.
static void add_walls(timber *t, const design *d) {
    const float aside = (d->half_width_m + DOOR_HALF_M) / 2, half_window = d->half_width_m / 8;
    const wall front = {d->half_width_m,
                        CABIN_FLOOR_M,
                        true,
                        {window_at(-aside, half_window),
                         {0, DOOR_HALF_M, 0, DOOR_ROUNDS},
                         window_at(aside, half_window)},
                        3},
               back = {d->half_width_m, CABIN_FLOOR_M, .has_gable = true},
               side = {d->half_depth_m,
                       CABIN_FLOOR_M - ROUND_M / 2,
                       false,
                       {window_at(d->side_windows > 1 ? -d->half_depth_m / 2.4f : 0, 0.5f),
                        window_at(d->half_depth_m / 2.4f, 0.5f)},
                       d->side_windows};
    const vec3s up = VEC3(0, 1, 0);
    work_at(t, VEC3(0, 0, d->half_depth_m), 0, up);
    add_wall(t, d, &front);
    work_at(t, VEC3(0, 0, -d->half_depth_m), GLM_PIf, up);
    add_wall(t, d, &back);
    for (int way = -1; way <= 1; way += 2) {
        work_at(t, VEC3((float)way * d->half_width_m, 0, 0), (float)way * GLM_PI_2f, up);
        add_wall(t, d, &side);
    }
    work_in_place(t);
}

// ---- Roofs. One slope is built from the ridge along X, lying on Y = 0.

static void add_shingles(timber *t, vec3s colour, float length, float back, float front) {
    const int rows = (int)(length / 0.5f) + 1;
    const float row_m = length / (float)rows;
    const mat4s slope = t->place;
    for (int row = 0; row < rows; row++) {
        t->place = glms_rotate_z(glms_translate(slope, VEC3(row_m * (float)row, 0.05f, 0)), 0.07f);
        for (float z = back; z < front;) {
            const float next = z + (float)random_range(&t->luck, 0.3, 0.52), end = next > front - 0.2f ? front : next;
            timber_plank(t, VEC3(0, 0, z),
                         VEC3(row_m + (float)random_range(&t->luck, 0.05, 0.12), 0.035f, end - 0.015f),
                         timber_vary(t, colour, 0.22));
            z = end;
        }
    }
    t->place = slope;
}

static void add_turf(timber *t, vec3s colour, float length, float back, float front) {
    enum { ROWS = 5, COLUMNS = 11 };
    const float row_m = (length - 0.1f) / ROWS, column_m = (front - back) / COLUMNS;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            const vec3s low = VEC3(row_m * (float)row - (row ? 0 : 0.1f), 0.04f, back + column_m * (float)column);
            vec3s sod = timber_vary(t, colour, 0.07);
            sod.x *= (float)random_range(&t->luck, 0.95, 1.1);
            timber_plank(t, low,
                         VEC3(row_m * (float)(row + 1), (float)random_range(&t->luck, 0.18, 0.22), low.z + column_m),
                         sod);
        }
    timber_log(t, VEC3(length - 0.06f, 0.13f, back), VEC3(length - 0.06f, 0.13f, front), 0.1f, 6, weathered);
}

// The ridge runs along Z, through `top`.
static void add_roof(timber *t, const design *d, vec3s top, float half_span, float half_length) {
    const float length = half_span * sqrtf(1 + d->pitch * d->pitch);
    for (int side = 0; side < 2; side++) {
        work_at(t, top, (float)side * GLM_PIf, VEC3(0, 1, 0));
        t->place = glms_rotate_z(t->place, -atanf(d->pitch));
        timber_plank(t, VEC3(0, -0.02f, -half_length), VEC3(length, 0.05f, half_length), glms_vec3_scale(boards, 0.5f));
        if (t->is_far)
            timber_block(t, VEC3(0, 0.05f, -half_length), VEC3(length + 0.05f, d->has_turf ? 0.2f : 0.1f, half_length),
                         d->roof);
        else
            (d->has_turf ? add_turf : add_shingles)(t, d->roof, length, -half_length, half_length);
        for (int end = 0; end < 2; end++) {
            const float z = (end ? half_length : -half_length - 0.05f) + 0.004f * (float)side;
            timber_plank(t, VEC3(-0.1f, -0.1f, z), VEC3(length + 0.08f, d->has_turf ? 0.24f : 0.14f, z + 0.05f),
                         d->has_turf ? weathered : white);
        }
    }
    work_in_place(t);
    if (!d->has_turf)
        timber_log(t, VEC3(top.x, top.y + 0.1f, top.z - half_length), VEC3(top.x, top.y + 0.1f, top.z + half_length),
                   0.09f, 6, weathered);
}

// ---- The rest of a cabin

static void add_boards(timber *t, vec3s low, vec3s high, vec3s colour) {
    const int count = t->is_far ? 1 : (int)((high.z - low.z) / 0.3f) + 1;
    const float width = (high.z - low.z) / (float)count;
    for (int i = 0; i < count; i++)
        timber_plank(t, VEC3(low.x, low.y, low.z + width * (float)i),
                     VEC3(high.x, high.y, low.z + width * (float)(i + 1) - 0.012f), timber_vary(t, colour, 0.18));
}

// Purlins carry the roof out over it, and a deep one has posts and rails too.
static void add_porch(timber *t, const design *d) {
    const float half = d->half_width_m, wall_z = d->half_depth_m, edge = wall_z + d->porch_m, post_z = edge - 0.2f;
    add_boards(t, VEC3(-half, -0.3f, wall_z + 0.2f), VEC3(half, CABIN_FLOOR_M - 0.02f, edge), weathered);
    timber_masonry(t, VEC3(-0.8f, -0.2f, edge), VEC3(0.8f, 0.09f, edge + 0.5f));
    for (int i = -2; i <= 2; i++) {
        const float x = half * (float)i / 2, y = ridge_height(d) - d->pitch * fabsf(x) - 0.17f;
        timber_log(t, VEC3(x, y, -wall_z - 0.5f), VEC3(x, y, edge + 0.15f), 0.13f, LOG_SIDES, d->logs);
        if (d->porch_m < 1.5f || abs(i) < 2)
            continue;
        const float inner = x * 0.42f;
        timber_log(t, VEC3(x, 0, post_z), VEC3(x, y, post_z), 0.11f, LOG_SIDES, d->logs);
        timber_log(t, VEC3(inner, 0, post_z), VEC3(inner, 1.2f, post_z), 0.07f, 6, d->logs);
        for (int rail = 0; rail < 2; rail++) {
            const float rail_y = 0.62f + 0.43f * (float)rail;
            timber_log(t, VEC3(x, rail_y, wall_z), VEC3(x, rail_y, post_z), 0.05f, 6, d->logs);
            timber_log(t, VEC3(x, rail_y, post_z), VEC3(inner, rail_y, post_z), 0.05f, 6, d->logs);
        }
    }
}

static void add_chimney(timber *t, const design *d) {
    const float x = d->half_width_m * 0.3f, z = -d->half_depth_m + LOG_M, top = ridge_height(d) + 0.8f;
    timber_masonry(t, VEC3(x - 0.85f, CABIN_FLOOR_M, z), VEC3(x + 0.85f, 1.6f, z + 1));
    timber_block(t, VEC3(x - 0.45f, CABIN_FLOOR_M + 0.1f, z + 0.9f), VEC3(x + 0.45f, 1.1f, z + 1.05f), soot);
    timber_masonry(t, VEC3(x - 0.4f, 1.6f, z + 0.1f), VEC3(x + 0.4f, top, z + 0.9f));
    timber_masonry(t, VEC3(x - 0.48f, top, z + 0.02f), VEC3(x + 0.48f, top + 0.13f, z + 0.98f));
    timber_block(t, VEC3(x - 0.24f, top, z + 0.26f), VEC3(x + 0.24f, top + 0.14f, z + 0.74f), soot);
}

// A table or a bench, whose top is from `low` to `high`.
static void add_trestle(timber *t, vec3s low, vec3s high) {
    timber_plank(t, low, high, timber_vary(t, boards, 0.2));
    for (int leg = 0; leg < 4; leg++) {
        const float x = leg % 2 ? high.x - 0.12f : low.x + 0.05f, z = leg / 2 ? high.z - 0.19f : low.z + 0.12f;
        timber_plank(t, VEC3(x, CABIN_FLOOR_M, z), VEC3(x + 0.07f, low.y, z + 0.07f), boards);
    }
}

static void furnish(timber *t, const design *d) {
    const float x = d->half_width_m - LOG_M, z = d->half_depth_m - LOG_M;
    add_boards(t, VEC3(-x - 0.1f, -0.3f, -z - 0.1f), VEC3(x + 0.1f, CABIN_FLOOR_M, z + 0.36f), boards);
    add_trestle(t, VEC3(x - 1.35f, 0.9f, -0.5f), VEC3(x - 0.55f, 0.96f, 1.2f));
    add_trestle(t, VEC3(x - 0.4f, 0.6f, -0.6f), VEC3(x - 0.05f, 0.65f, 1.3f));
    timber_plank(t, VEC3(-x, CABIN_FLOOR_M, -z), VEC3(1.1f - x, 0.6f, 2.1f - z), boards);
    timber_block(t, VEC3(0.05f - x, 0.6f, 0.6f - z), VEC3(1.05f - x, 0.72f, 2.05f - z), d->shutters);
    timber_block(t, VEC3(0.1f - x, 0.6f, 0.08f - z), VEC3(1 - x, 0.76f, 0.56f - z), white);
}

static void add_firewood(timber *t, const design *d) {
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < 9 - row; i++) {
            const float x = d->half_width_m + LOG_M, y = 0.1f + 0.18f * (float)row,
                        z = -d->half_depth_m + 0.5f + 0.21f * ((float)i + (float)row / 2);
            timber_log(t, VEC3(x, y, z), VEC3(x + (float)random_range(&t->luck, 0.45, 0.58), y, z), 0.105f, 6,
                       weathered);
        }
}

static void build_cabin(timber *t, const design *d) {
    const float back = -d->half_depth_m - 0.6f, front = d->half_depth_m + d->porch_m + 0.25f;
    add_walls(t, d);
    add_roof(t, d, VEC3(0, ridge_height(d), (back + front) / 2), d->half_width_m + EAVES_M, (front - back) / 2);
    add_porch(t, d);
    add_chimney(t, d);
    if (t->is_far)
        return;
    furnish(t, d);
    add_firewood(t, d);
}

// ---- Other props

static void build_well(timber *t) {
    for (int side = 0; side < 4; side++) {
        work_at(t, VEC3(0, 0, 0), (float)side * GLM_PI_2f, VEC3(0, 1, 0));
        timber_masonry(t, VEC3(-0.8f, -0.3f, 0.5f), VEC3(0.5f, 0.8f, 0.8f));
    }
    work_in_place(t);
    timber_block(t, VEC3(-0.55f, 0, -0.55f), VEC3(0.55f, 0.3f, 0.55f), glass);
    for (int end = -1; end <= 1; end += 2)
        timber_log(t, VEC3(0, 0.7f, 0.66f * (float)end), VEC3(0, 2.45f, 0.66f * (float)end), 0.08f, 6, boards);
    timber_log(t, VEC3(0, 1.5f, -0.85f), VEC3(0, 1.5f, 0.85f), 0.08f, LOG_SIDES, boards);
    timber_log(t, VEC3(0.08f, 1.1f, 0), VEC3(0.08f, 1.5f, 0), 0.012f, 4, white);
    timber_log(t, VEC3(0.08f, 0.85f, 0), VEC3(0.08f, 1.1f, 0), 0.13f, LOG_SIDES, weathered);
    add_roof(t, &designs[0], VEC3(0, 2.5f, 0), 0.9f, 1);
}

static void build_jetty(timber *t) {
    const float length = 12, half = 0.9f;
    add_boards(t, VEC3(-half, 0.06f, 0), VEC3(half, 0.13f, length), weathered);
    for (int side = -1; side <= 1; side += 2) {
        const float x = half * (float)side;
        timber_log(t, VEC3(x * 0.8f, -0.04f, 0), VEC3(x * 0.8f, -0.04f, length), 0.1f, 6, boards);
        for (int post = 1; post <= 4; post++) {
            const float z = length * (float)post / 4 - 0.2f;
            timber_log(t, VEC3(x, -3.2f, z), VEC3(x, (float)random_range(&t->luck, 0.55, 0.75), z), 0.1f, LOG_SIDES,
                       boards);
        }
    }
}

static void build(timber *t, size_t species) {
    if (species == WELL)
        build_well(t);
    else if (species == JETTY)
        build_jetty(t);
    else
        build_cabin(t, &designs[species - RED_CABIN]);
}

// A simplifier would open gaps between the logs, so the far LOD is built too.
const char *cabins_make_model(size_t species, model *empty) {
    timber t = timber_start(empty, species);
    build(&t, species);
    timber_go_far(&t);
    build(&t, species);
    empty->is_prop = true;
    model_add_lods(empty);
    return species == WELL ? "well" : species == JETTY ? "jetty" : designs[species - RED_CABIN].name;
}
