// shaders/vast/cull.glsl, against answers that are worked out here pixel by pixel and corner by corner.
#include "app/support/gpu.h"
#include "app/support/program.h"
#include "gpu/gl.h"
#include "viewer/offscreen.h"

enum { MOST_SIDE = 160, BOXES = 600 };
enum { REVERSED = 1, FROM_MINUS_ONE = 2, TOP_DOWN = 4, CONVENTIONS = 8 };
#define NEAR_M 0.5
#define FAR_M 500.0

typedef struct picture {
    int width, height, levels, convention;
    float depths[MOST_SIDE * MOST_SIDE];
    GLuint depth_buffer, pyramid;
} picture;

// As the shaders below read it: a centre and three half axes, each padded to four floats.
typedef struct box {
    float rows[4][4];
} box;

static const char filler[] = "layout(local_size_x = 1) in;\n"
                             "layout(location = 0) uniform ivec4 shape;\n"
                             "layout(location = 1) uniform int level;\n"
                             "layout(binding = 0) uniform sampler2D source;\n"
                             "layout(r32f, binding = 0) writeonly uniform highp image2D filled;\n"
                             "void main() {\n"
                             "    vast_pyramid p = vast_pyramid(shape.xy, shape.z, (shape.w & 1) != 0, false, false);\n"
                             "    ivec2 texel = ivec2(gl_WorkGroupID.xy);\n"
                             "    if (all(lessThan(texel, vast_pyramid_size(p, level))))\n"
                             "        imageStore(filled, texel, vec4(vast_pyramid_reduce(p, source, level, texel)));\n"
                             "}\n";

static const char tester[] =
    "layout(local_size_x = 1) in;\n"
    "layout(location = 0) uniform ivec4 shape;\n"
    "layout(location = 1) uniform int taps;\n"
    "layout(location = 2) uniform mat4 camera;\n"
    "layout(binding = 0) uniform sampler2D depths;\n"
    "layout(std430, binding = 0) buffer In { vast_box boxes[]; };\n"
    "layout(std430, binding = 1) buffer Out { uint hidden[]; };\n"
    "void main() {\n"
    "    vast_pyramid p = vast_pyramid(shape.xy, shape.z, (shape.w & 1) != 0, (shape.w & 2) != 0, (shape.w & 4) != "
    "0);\n"
    "    hidden[gl_WorkGroupID.x] = uint(vast_box_is_hidden(boxes[gl_WorkGroupID.x], camera, p, depths, taps));\n"
    "}\n";

static int side_at(int pixels, int level) {
    return pixels / (2 << level) ? pixels / (2 << level) : 1;
}

static void use(GLuint program, const picture *p) {
    glUseProgram(program);
    glUniform4i(0, p->width, p->height, p->levels, p->convention);
}

static GLuint create_texture(int width, int height, int levels) {
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, levels, GL_R32F, width, height);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static void fill_pyramid(GLuint program, picture *p) {
    p->depth_buffer = create_texture(p->width, p->height, 1);
    glTextureSubImage2D(p->depth_buffer, 0, 0, 0, p->width, p->height, GL_RED, GL_FLOAT, p->depths);
    p->pyramid = create_texture(side_at(p->width, 0), side_at(p->height, 0), p->levels);
    use(program, p);
    for (int level = 0; level < p->levels; level++) {
        glUniform1i(1, level);
        glBindTextureUnit(0, level ? p->pyramid : p->depth_buffer);
        glBindImageTexture(0, p->pyramid, level, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
        glDispatchCompute((GLuint)side_at(p->width, level) + 1, (GLuint)side_at(p->height, level) + 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }
}

static int all_levels(int width, int height) {
    return 1 + ilogb(side_at(width > height ? width : height, 0));
}

static void assert_level_is_right(const picture *p, int level) {
    static float got[MOST_SIDE * MOST_SIDE], right[MOST_SIDE * MOST_SIDE];
    int width = side_at(p->width, level), height = side_at(p->height, level);
    glGetTextureImage(p->pyramid, level, GL_RED, GL_FLOAT, sizeof got, got);
    for (int i = 0; i < width * height; i++)
        right[i] = NAN;
    for (int i = 0; i < p->width * p->height; i++) {
        int x = i % p->width / (2 << level), y = i / p->width / (2 << level);
        float *texel = &right[(y < height ? y : height - 1) * width + (x < width ? x : width - 1)];
        *texel = (p->convention & REVERSED ? fminf : fmaxf)(*texel, p->depths[i]);
    }
    assert_memory_equal(got, right, (size_t)(width * height) * sizeof *got);
}

TEST(each_texel_of_a_pyramid_is_the_farthest_pixel_under_it_at_any_size) {
    static const int sizes[][2] = {{1, 1}, {2, 3}, {64, 32}, {63, 127}, {129, 7}, {1, 90}, {110, 45}};
    static picture p;
    headless *context;
    assert_true(offscreen_open(&context, &(vast_error){0}));
    GLuint program = compile_compute("cull.glsl", filler);
    for (size_t i = 0; i < 2 * COUNT(sizes); i++) {
        const int *size = sizes[i / 2];
        p = (picture){size[0], size[1], all_levels(size[0], size[1]), .convention = i % 2 ? REVERSED : 0};
        for (int pixel = 0; pixel < p.width * p.height; pixel++)
            p.depths[pixel] = random_between(0, 1);
        fill_pyramid(program, &p);
        for (int level = 0; level < p.levels; level++)
            assert_level_is_right(&p, level);
    }
    assert_true(gpu_check(&(vast_error){0}));
    offscreen_close(context);
}

// ---- A camera at zero that looks down −Z, and sees from −1 to 1 each way at a distance of 1.

static float depth_at(const picture *p, double distance_m) {
    double depth = FAR_M * (distance_m - NEAR_M) / (distance_m * (FAR_M - NEAR_M));
    return (float)(p->convention & REVERSED ? 1 - depth : depth);
}

static void set_camera(const picture *p) {
    double by_z = -FAR_M / (FAR_M - NEAR_M), plus = by_z * NEAR_M;
    if (p->convention & REVERSED)
        by_z = -1 - by_z, plus = -plus;
    if (p->convention & FROM_MINUS_ONE)
        by_z = 2 * by_z + 1, plus *= 2;
    glUniformMatrix4fv(2, 1, GL_FALSE, (const float[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, by_z, -1, 0, 0, plus, 0});
}

// Walls at several distances, with a few pinholes to the sky.
static void paint_walls(picture *p, double *distances_m) {
    for (int i = 0; i < p->width * p->height; i++)
        distances_m[i] = FAR_M;
    for (int wall = 0; wall < 30; wall++) {
        double x = random_between(0, p->width), y = random_between(0, p->height), half = random_between(5, 40),
               distance_m = random_between(5, 30);
        for (int row = 0; row < p->height; row++)
            for (int column = 0; column < p->width; column++)
                if (fabs(column - x) < half && fabs(row - y) < half)
                    distances_m[row * p->width + column] = fmin(distances_m[row * p->width + column], distance_m);
    }
    for (int hole = 0; hole < 25; hole++)
        distances_m[random_bits() % (size_t)(p->width * p->height)] = FAR_M;
    // Where an odd size leaves a pixel over.
    distances_m[p->height / 2 * p->width - 1] = distances_m[p->width * p->height - p->width / 2] = FAR_M;
    for (int i = 0; i < p->width * p->height; i++)
        p->depths[i] = depth_at(p, distances_m[i]);
}

// One in ten is round the eye.
static box random_box(size_t index) {
    double distance_m = index % 10 ? random_between(4, 60) : random_between(-2, 2);
    vast_dquat turn = random_rotation();
    box b = {{{random_between(-1, 1) * distance_m, random_between(-1, 1) * distance_m, -distance_m}}};
    for (int axis = 0; axis < 3; axis++) {
        vast_dvec3 half = rotated(turn, (vast_dvec3){axis == 0, axis == 1, axis == 2});
        double length_m = exp2(random_between(-2, 2.3));
        memcpy(b.rows[axis + 1], (float[]){half.x * length_m, half.y * length_m, half.z * length_m}, 3 * sizeof(float));
    }
    return b;
}

// Whether the ray through a pixel's middle is within the box at some distance short of the wall there.
static bool shows_at(const picture *p, const box *b, int column, int row, double wall_m) {
    double up = 2 * (row + 0.5) / p->height - 1,
           ray[3] = {2 * (column + 0.5) / p->width - 1, p->convention & TOP_DOWN ? -up : up, -1}, enters = NEAR_M,
           leaves = wall_m;
    for (int axis = 1; axis <= 3; axis++) {
        double square = 0, middle = 0, pace = 0;
        for (int i = 0; i < 3; i++) {
            square += (double)b->rows[axis][i] * b->rows[axis][i];
            middle += (double)b->rows[axis][i] * b->rows[0][i];
            pace += b->rows[axis][i] * ray[i];
        }
        enters = fmax(enters, fmin((middle - square) / pace, (middle + square) / pace));
        leaves = fmin(leaves, fmax((middle - square) / pace, (middle + square) / pace));
    }
    return enters <= leaves;
}

static bool can_be_seen(const picture *p, const box *b, const double *distances_m) {
    for (int i = 0; i < p->width * p->height; i++)
        if (shows_at(p, b, i % p->width, i / p->width, distances_m[i]))
            return true;
    return false;
}

static void ask_gpu(GLuint program, const picture *p, int taps, const box *boxes, uint32_t *hidden) {
    use(program, p);
    glUniform1i(1, taps);
    set_camera(p);
    glBindTextureUnit(0, p->pyramid);
    run_compute(BOXES, boxes, BOXES * sizeof *boxes, hidden, BOXES * sizeof *hidden);
}

TEST(no_box_that_a_ray_reaches_is_hidden_and_most_others_are_in_every_convention) {
    static picture p;
    static double distances_m[MOST_SIDE * MOST_SIDE];
    static box boxes[BOXES];
    static uint32_t by_two[BOXES], by_eight[BOXES];
    headless *context;
    assert_true(offscreen_open(&context, &(vast_error){0}));
    GLuint fills = compile_compute("cull.glsl", filler), tests = compile_compute("cull.glsl", tester);
    for (int convention = 0; convention < CONVENTIONS; convention++) {
        // A pyramid that stops short must be as right as a whole one.
        p = (picture){95, 63, convention % 3 ? all_levels(95, 63) : 2, .convention = convention};
        paint_walls(&p, distances_m);
        fill_pyramid(fills, &p);
        for (size_t i = 0; i < BOXES; i++)
            boxes[i] = random_box(i);
        ask_gpu(tests, &p, 2, boxes, by_two);
        ask_gpu(tests, &p, 8, boxes, by_eight);
        int unseen = 0, found_by_two = 0, found_by_eight = 0;
        for (size_t i = 0; i < BOXES; i++) {
            bool is_seen = can_be_seen(&p, &boxes[i], distances_m);
            assert_false(is_seen && (by_two[i] || by_eight[i]));
            unseen += !is_seen && i % 10;
            found_by_two += (int)by_two[i];
            found_by_eight += (int)by_eight[i];
        }
        assert_true(unseen > BOXES / 3 && unseen < BOXES * 0.8);
        assert_true(found_by_eight > 0.7 * unseen && found_by_two > 0.4 * unseen && found_by_eight > found_by_two);
    }
    assert_true(gpu_check(&(vast_error){0}));
    offscreen_close(context);
}

TEST(a_placed_box_is_outside_a_plane_just_when_all_of_its_corners_are) {
    static struct {
        float centre[4], half_size[4], pos_and_scale[4], rotation[4], plane[4], matrix[4][4];
    } given[BOXES];
    static uint32_t outside[BOXES];
    static double farthest[BOXES];
    for (size_t i = 0; i < BOXES; i++) {
        float *all = (float *)&given[i];
        for (size_t j = 0; j < sizeof *given / sizeof *all; j++)
            all[j] = random_between(j / 4 == 1 || j == 11 ? 0.1 : -2, 2);
        vast_dquat q = random_rotation();
        memcpy(given[i].rotation, (float[]){q.x, q.y, q.z, q.w}, sizeof given[i].rotation);
        given[i].plane[3] *= 10;
        farthest[i] = -INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            double own[3], side = given[i].plane[3];
            for (int axis = 0; axis < 3; axis++)
                own[axis] = given[i].centre[axis] + (corner >> axis & 1 ? 1 : -1) * given[i].half_size[axis];
            const float *pose = given[i].pos_and_scale;
            vast_dvec3 v = rotated(q, (vast_dvec3){own[0] * pose[3], own[1] * pose[3], own[2] * pose[3]});
            for (int j = 0; j < 12; j++)
                side += given[i].plane[j % 3] * given[i].matrix[j / 3][j % 3] *
                        (double[]){v.x + pose[0], v.y + pose[1], v.z + pose[2], 1}[j / 3];
            farthest[i] = fmax(farthest[i], side);
        }
    }
    run_on_gpu("cull.glsl",
               "layout(local_size_x = 1) in;\n"
               "struct trial { vec4 centre, half_size, pose, rotation, plane; mat4 matrix; };\n"
               "layout(std430, binding = 0) buffer In { trial trials[]; };\n"
               "layout(std430, binding = 1) buffer Out { uint outside[]; };\n"
               "void main() {\n"
               "    trial t = trials[gl_WorkGroupID.x];\n"
               "    vast_box box = vast_box_around(t.centre.xyz, t.half_size.xyz);\n"
               "    box = vast_box_place(box, t.pose.xyz, t.rotation, t.pose.w, t.matrix);\n"
               "    outside[gl_WorkGroupID.x] = uint(vast_box_is_outside(box, t.plane));\n"
               "}\n",
               BOXES, given, sizeof given, outside, sizeof outside);
    size_t count = 0;
    for (size_t i = 0; i < BOXES; count += outside[i++])
        assert_true(fabs(farthest[i]) < 1e-3 || outside[i] == (farthest[i] < 0));
    assert_true(count > BOXES / 10 && count < BOXES / 2);
}

RUN_TESTS(CASE(each_texel_of_a_pyramid_is_the_farthest_pixel_under_it_at_any_size),
          CASE(no_box_that_a_ray_reaches_is_hidden_and_most_others_are_in_every_convention),
          CASE(a_placed_box_is_outside_a_plane_just_when_all_of_its_corners_are))
