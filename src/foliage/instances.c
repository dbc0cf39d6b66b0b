// Doubles are used once for each patch, and floats for each plant, as in a shader that decodes it.
#include "foliage/instances.h"
#include "base/desc.h"
#include "foliage/foliage.h"
#include "space/array.h"
#include "space/fixed.h"
#include "space/origin.h"

static float row_times(const float *row, float x, float y, float z) {
    return row[0] * x + row[1] * y + row[2] * z;
}

void vasti_write_instances_scalar(const vasti_instance_batch *batch, unsigned char *out) {
    for (size_t i = 0; i < batch->count; i++, out += batch->stride) {
        const vast_plant *plant = &batch->plants[i];
        vast_quat own = vasti_plant_rotation(plant);
        vast_vec3 steps = vasti_plant_pos(plant, 1);
        float q[4], at[3], scale = vasti_plant_scale(plant) * batch->units_per_m, twice = scale + scale;
        for (int row = 0; row < 4; row++)
            q[row] = row_times(batch->turn[row], own.x, own.y, own.z) + batch->turn[row][3] * own.w;
        for (int row = 0; row < 3; row++)
            at[row] = row_times(batch->place[row], steps.x, steps.y, steps.z) + batch->corners[row][i];
        float x = q[0] * twice, y = q[1] * twice, z = q[2] * twice, xx = q[0] * x, yy = q[1] * y, zz = q[2] * z,
              xy = q[0] * y, xz = q[0] * z, yz = q[1] * z, wx = q[3] * x, wy = q[3] * y, wz = q[3] * z;
        const float numbers[VASTI_MATRIX_NUMBERS] = {scale - (yy + zz),
                                                     xy + wz,
                                                     xz - wy,
                                                     xy - wz,
                                                     scale - (xx + zz),
                                                     yz + wx,
                                                     xz + wy,
                                                     yz - wx,
                                                     scale - (xx + yy),
                                                     at[0],
                                                     at[1],
                                                     at[2],
                                                     0,
                                                     1};
        for (size_t j = 0; j < batch->floats; j++)
            memcpy(out + j * sizeof(float), &numbers[batch->order[j]], sizeof(float));
    }
}

typedef struct writer {
    vasti_instance_batch batch;
    unsigned char *out; // Where the batch goes.
    vast_origin origin;
    uint32_t axes;
    vast_dvec3 view_from_frame[3];        // Its columns, with the scale and the change of axes.
    const vast_patch *patch;              // The last that was met,
    float corner[3][VASTI_WIDEST_VECTOR]; // and its corner in view space, in every lane.
} writer;

static vast_dvec3 in_axes(uint32_t axes, vast_dvec3 v) {
    if (axes != VAST_AXES_Y_UP)
        vast_axes_dvec3(VAST_AXES_Y_UP, axes, &v);
    return v;
}

static void start_writing(writer *w, const vast_origin *origin, vasti_items matrices, uint32_t axes) {
    // Not zeroed, since it is large and a call may write only a few plants.
    w->batch.floats = matrices.layout & VAST_ARRAY_3X4 ? 12 : 16;
    w->batch.stride = matrices.stride;
    w->batch.units_per_m = (float)origin->units_per_m;
    w->batch.count = 0;
    w->out = matrices.first;
    w->axes = axes;
    w->patch = NULL;
    w->origin = *origin;
    w->origin.rotation = vasti_quat_unit(origin->rotation);
    for (size_t column = 0; column < 4; column++)
        for (size_t row = 0; row < w->batch.floats / 4; row++)
            w->batch.order[vasti_matrix_place(matrices, row, column)] = (uint8_t)(row < 3      ? 3 * column + row
                                                                                  : column < 3 ? VASTI_MATRIX_ZERO
                                                                                               : VASTI_MATRIX_ONE);
    for (int i = 0; i < 3; i++) {
        vast_dvec3 axis = vasti_scale((vast_dvec3){i == 0, i == 1, i == 2}, origin->units_per_m);
        w->view_from_frame[i] = in_axes(axes, vasti_unrotate(w->origin.rotation, axis));
    }
}

static vast_vec3 to_view(const writer *w, vast_dvec3 metres) {
    const vast_dvec3 *m = w->view_from_frame;
    return vasti_narrow(vasti_along(vasti_along(vasti_scale(m[0], metres.x), m[1], metres.y), m[2], metres.z));
}

// A product with one quaternion is linear in the other, and so is a change of axes.
static void take_axes_of(writer *w, const vast_patch *patch) {
    vast_dquat turn = vasti_quat_multiply(vasti_quat_inverse(w->origin.rotation), patch->rotation);
    for (int i = 0; i < 4; i++) {
        vast_dquat q = vasti_quat_multiply(turn, (vast_dquat){i == 0, i == 1, i == 2, i == 3});
        if (w->axes != VAST_AXES_Y_UP)
            vast_axes_rotation(VAST_AXES_Y_UP, w->axes, &q);
        const double column[4] = {q.x, q.y, q.z, q.w};
        for (int row = 0; row < 4; row++)
            w->batch.turn[row][i] = (float)column[row];
    }
    for (int i = 0; i < 3; i++) {
        vast_dvec3 step = vasti_scale((vast_dvec3){i == 0, i == 1, i == 2}, patch->step_m);
        vast_vec3 column = to_view(w, vasti_rotate(patch->rotation, step));
        w->batch.place[0][i] = column.x;
        w->batch.place[1][i] = column.y;
        w->batch.place[2][i] = column.z;
    }
}

static bool have_the_same_axes(const vast_patch *a, const vast_patch *b) {
    return a->step_m == b->step_m && a->rotation.x == b->rotation.x && a->rotation.y == b->rotation.y &&
           a->rotation.z == b->rotation.z && a->rotation.w == b->rotation.w;
}

static void flush(writer *w) {
    if (!w->batch.count)
        return;
    vasti_instance_batch *batch = &w->batch;
    memset(batch->plants + batch->count, 0, sizeof(vast_plant[VASTI_WIDEST_VECTOR]));
    for (int row = 0; row < 3; row++)
        memset(batch->corners[row] + batch->count, 0, sizeof(float[VASTI_WIDEST_VECTOR]));
    VASTI_PICK(w->patch->foliage->simd, vasti_write_instances)(batch, w->out);
    w->out += batch->count * batch->stride;
    batch->count = 0;
}

static void meet_patch(writer *w, const vast_patch *patch) {
    if (!w->patch || !have_the_same_axes(patch, w->patch)) {
        flush(w);
        take_axes_of(w, patch);
    }
    const vast_vec3 corner = to_view(w, vasti_pos_diff(&patch->corner, &w->origin.pos));
    for (int lane = 0; lane < VASTI_WIDEST_VECTOR; lane++) {
        w->corner[0][lane] = corner.x;
        w->corner[1][lane] = corner.y;
        w->corner[2][lane] = corner.z;
    }
    w->patch = patch;
}

static void add_range(writer *w, const vast_range *range, const uint32_t *indices) {
    if (range->patch != w->patch)
        meet_patch(w, range->patch);
    vasti_instance_batch *batch = &w->batch;
    const vast_plant *plants = range->patch->plants;
    for (size_t i = range->first, end = i + range->count; i < end;) {
        size_t at = batch->count, room = VASTI_INSTANCE_BATCH - at, count = end - i < room ? end - i : room;
        if (!indices && count >= VASTI_WIDEST_VECTOR)
            memcpy(&batch->plants[at], &plants[i], count * sizeof *plants);
        else
            for (size_t j = 0; j < count; j++)
                batch->plants[at + j] = plants[indices ? indices[i + j] : i + j];
        for (size_t j = 0; j < count; j += VASTI_WIDEST_VECTOR)
            for (int row = 0; row < 3; row++)
                memcpy(&batch->corners[row][at + j], w->corner[row], sizeof *w->corner);
        i += count;
        batch->count += count;
        if (count == room)
            flush(w);
    }
}

static void write_tags(const vast_range *range, const uint32_t *indices, unsigned char *out, size_t stride) {
    const vast_plant *plants = range->patch->plants;
    for (size_t i = range->first, end = i + range->count; i < end; i++, out += stride)
        memcpy(out, &(float){(float)(int32_t)(plants[indices ? indices[i] : i].words[3] >> 16)}, sizeof(float));
}

static void write_fades(const vast_range *range, unsigned char *out, size_t stride) {
    const float fade = range->fade;
    for (size_t left = range->count; left; left--, out += stride)
        memcpy(out, &fade, sizeof fade);
}

static vast_result read_output(vast_instances *ours, vasti_items *matrices, const vast_instances *theirs,
                               vast_error *error) {
    VASTI_READ(vast_instances, ours, theirs, error);
    ours->tag_stride = ours->tag_stride ? ours->tag_stride : sizeof(float);
    ours->fade_stride = ours->fade_stride ? ours->fade_stride : sizeof(float);
    if (ours->matrices.layout & ~(uint64_t)(VAST_ARRAY_ROWS | VAST_ARRAY_3X4) || ours->axes > VAST_AXES_Z_UP_LEFT)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "instances take a VAST_AXES_*, and no layout but VAST_ARRAY_ROWS and VAST_ARRAY_3X4");
    if (vasti_items_read(matrices, &ours->matrices, VASTI_MATRIX) != VAST_OK || ours->tag_stride < sizeof(float) ||
        ours->fade_stride < sizeof(float))
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "instances need memory, and strides in bytes that hold their floats");
    return VAST_OK;
}

vast_result vast_visible_instances(const vast_visible *visible, const vast_origin *origin, const vast_instances *out,
                                   vast_error *error) {
    vast_instances to;
    vasti_items matrices;
    vast_origin checked;
    VASTI_TRY(read_output(&to, &matrices, out, error));
    VASTI_TRY(vasti_origin_read(&checked, origin, error));
    // The ranges are counted, since a host may have kept only some of a list's.
    uint64_t needed = 0;
    for (size_t i = 0; i < visible->range_count; i++)
        needed += visible->ranges[i].count;
    if (needed > matrices.count)
        return vasti_fail(error, VAST_ERR_LIMIT, "there is room for %zu instances, but the list has %llu",
                          matrices.count, (unsigned long long)needed);
    writer w;
    start_writing(&w, &checked, matrices, (uint32_t)to.axes);
    for (size_t i = 0, done = 0; needed && i < visible->range_count; done += visible->ranges[i++].count) {
        const vast_range *range = &visible->ranges[i];
        add_range(&w, range, visible->indices);
        if (to.tags)
            write_tags(range, visible->indices, (unsigned char *)to.tags + done * to.tag_stride, to.tag_stride);
        if (to.fades)
            write_fades(range, (unsigned char *)to.fades + done * to.fade_stride, to.fade_stride);
    }
    flush(&w);
    return VAST_OK;
}

void vast_visible_matrices(const vast_visible *visible, size_t range, const vast_origin *origin, float *matrices) {
    writer w;
    const vasti_items packed = {.first = (unsigned char *)matrices, .stride = 16 * sizeof(float)};
    start_writing(&w, vasti_origin_or_zero(origin), packed, VAST_AXES_Y_UP);
    add_range(&w, &visible->ranges[range], visible->indices);
    flush(&w);
}
