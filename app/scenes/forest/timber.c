#include "scenes/forest/timber.h"
#include "base/number.h"

// The grain runs down the texture, which covers this much of a piece.
enum { SIDE = 256 };
#define ACROSS_M 0.7f
#define ALONG_M 2.8f
#define FAR_ERROR_M 0.1f
#define STONE_M 0.48f
#define COURSE_M 0.27f

static const vec3s sawn = {{0.5f, 0.36f, 0.2f}}, granite = {{0.27f, 0.255f, 0.235f}}, mortar = {{0.09f, 0.085f, 0.08f}};

static vast_model_texture paint_grain(void) {
    uint8_t *pixels = allocate((size_t)SIDE * SIDE, 4);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const double bent = x + 5 * noise_at(1, x / 32.0, y / 32.0, SIDE / 32).value,
                         line = noise_at(2, bent / 4, y / 64.0 * 16, SIDE / 4).value * 0.25 +
                                noise_at(3, bent / 4, 0.5, SIDE / 4).value,
                         shade = 0.86 + 0.12 * line + 0.08 * noise_at(4, x / 32.0, y / 32.0, SIDE / 32).value;
            for (int c = 0; c < 4; c++)
                pixels[(y * SIDE + x) * 4 + c] = c < 3 ? (uint8_t)(255 * clamp(shade, 0, 1)) : UINT8_MAX;
        }
    return (vast_model_texture){SIDE, SIDE, pixels};
}

timber timber_start(model *empty, uint64_t seed) {
    PUSH(empty->textures, paint_grain());
    model_begin_part(empty, 0, 1);
    return (timber){.model = empty, .place = GLMS_MAT4_IDENTITY_INIT, .luck = seed};
}

void timber_go_far(timber *t) {
    model_begin_part(t->model, 1, 1);
    t->model->lod_error_m[1] = FAR_ERROR_M;
    t->is_far = true;
}

vec3s timber_vary(timber *t, vec3s colour, double share) {
    return glms_vec3_scale(colour, (float)random_range(&t->luck, 1 - share, 1 + share));
}

static uint32_t add_point(timber *t, vec3s pos, vec3s normal, float u, float v, vec3s colour) {
    return model_vertex(t->model, glms_mat4_mulv3(t->place, pos, 1), glms_mat4_mulv3(t->place, normal, 0), u, v,
                        colour);
}

static void add_round_log(timber *t, vec3s from, vec3s to, float radius, uint32_t sides, vec3s colour) {
    const vec3s axis = glms_vec3_normalize(glms_vec3_sub(to, from)), ends[2] = {from, to},
                right = glms_vec3_crossn(axis, fabsf(axis.y) < 0.9f ? (vec3s){{0, 1, 0}} : (vec3s){{1, 0, 0}}),
                over = glms_vec3_cross(axis, right), cut = timber_vary(t, sawn, 0.25);
    const float start = (float)random_range(&t->luck, 0, 1), length = glms_vec3_distance(from, to) / ALONG_M;
    const uint32_t first = (uint32_t)t->model->vertices.count;
    for (uint32_t i = 0; i <= sides; i++) {
        const float turns = (float)i / (float)sides, angle = 2 * GLM_PIf * turns;
        const vec3s out = glms_vec3_muladds(over, sinf(angle), glms_vec3_scale(right, cosf(angle)));
        for (int end = 0; end < 2; end++) {
            const vec3s pos = glms_vec3_muladds(out, radius, ends[end]);
            add_point(t, pos, out, start + turns, start + (float)end * length,
                      glms_vec3_scale(colour, 1 - 0.75f * out.y * out.y));
            add_point(t, pos, glms_vec3_scale(axis, end ? 1 : -1), start + 0.1f * cosf(angle), 0.1f * sinf(angle), cut);
        }
    }
    for (uint32_t i = 0, at = first; i < sides; i++, at += 4) {
        model_triangle(t->model, at, at + 4, at + 6);
        model_triangle(t->model, at, at + 6, at + 2);
        if (i == 0 || i + 1 == sides)
            continue;
        model_triangle(t->model, first + 1, at + 5, at + 1);
        model_triangle(t->model, first + 3, at + 3, at + 7);
    }
}

// `grain` scales the texture's coordinates: at zero one texel covers all.
static void add_box(timber *t, vec3s low, vec3s high, vec3s colour, float grain) {
    const vec3s size = glms_vec3_sub(high, low);
    const float start = (float)random_range(&t->luck, 0, 1);
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, is_high = face % 2, a = (axis + 2 - is_high) % 3, b = (axis + 1 + is_high) % 3,
                  along = size.raw[a] > size.raw[b] ? a : b, across = a + b - along;
        const uint32_t first = (uint32_t)t->model->vertices.count;
        vec3s normal = {0}, pos = is_high ? high : low;
        normal.raw[axis] = is_high ? 1 : -1;
        for (int corner = 0; corner < 4; corner++) {
            pos.raw[a] = (corner == 1 || corner == 2 ? high : low).raw[a];
            pos.raw[b] = (corner >= 2 ? high : low).raw[b];
            add_point(t, pos, normal, start + grain * pos.raw[across] / ACROSS_M,
                      start + grain * pos.raw[along] / ALONG_M, colour);
        }
        model_triangle(t->model, first, first + 1, first + 2);
        model_triangle(t->model, first, first + 2, first + 3);
    }
}

void timber_plank(timber *t, vec3s low, vec3s high, vec3s colour) {
    add_box(t, low, high, colour, 1);
}

void timber_block(timber *t, vec3s low, vec3s high, vec3s colour) {
    add_box(t, low, high, colour, 0);
}

void timber_log(timber *t, vec3s from, vec3s to, float radius, uint32_t sides, vec3s colour) {
    // From far off, a log is as dark as the mean of its side.
    if (t->is_far)
        timber_block(t, glms_vec3_subs(glms_vec3_minv(from, to), 0.88f * radius),
                     glms_vec3_adds(glms_vec3_maxv(from, to), 0.88f * radius), glms_vec3_scale(colour, 0.7f));
    else
        add_round_log(t, from, to, radius, sides, colour);
}

// Stones from `low` to `high` along one level axis, each right through the other.
static void lay_course(timber *t, vec3s low, vec3s high, int axis) {
    const float end = high.raw[axis], joint = 0.012f;
    while (low.raw[axis] < end) {
        const float next = low.raw[axis] + STONE_M * (float)random_range(&t->luck, 0.6, 1.5),
                    proud = (float)random_range(&t->luck, 0, 0.035);
        high.raw[axis] = next > end - STONE_M / 2 ? end : next;
        vec3s grow = {{proud, -joint, proud}}, colour = timber_vary(t, granite, 0.4);
        grow.raw[axis] = -joint;
        colour.x *= (float)random_range(&t->luck, 0.95, 1.15);
        timber_block(t, glms_vec3_sub(low, grow), glms_vec3_add(high, grow), colour);
        low.raw[axis] = high.raw[axis];
    }
}

void timber_masonry(timber *t, vec3s low, vec3s high) {
    const vec3s size = glms_vec3_sub(high, low), inset = {{0.025f, 0.02f, 0.025f}};
    const int courses = (int)fmaxf(roundf(size.y / COURSE_M), 1);
    const bool is_stack = fmaxf(size.x, size.z) < 2 * fminf(size.x, size.z);
    timber_block(t, glms_vec3_add(low, inset), glms_vec3_sub(high, inset), t->is_far ? granite : mortar);
    for (int i = 0; !t->is_far && i < courses; i++)
        lay_course(t, (vec3s){{low.x, low.y + size.y * (float)i / (float)courses, low.z}},
                   (vec3s){{high.x, low.y + size.y * (float)(i + 1) / (float)courses, high.z}},
                   (is_stack ? i % 2 : size.z > size.x) ? 2 : 0);
}
