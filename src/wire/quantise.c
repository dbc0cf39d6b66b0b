// Entities as rows of integers, and back.
#include "base/desc.h"
#include "motion/look.h"
#include "space/fixed.h"
#include "space/vector.h"
#include "wire/packet.h"

static const double FINEST = 1e-9, COARSEST = 1000;
static const double REACH_M = 0x1p28, MOST_STEPS = 0x1p52;
// A rotation is off by this many of its steps at most, in radians: twice the length of half a step on three axes.
static const double ANGLE_PER_STEP = 1.7320508075688774;
// What is slower than this lies on the frame's own lattice, whatever the anchor does.
static const double RESTING_M_S = 0.1;
// Prediction multiplies an error of heading by the distance walked.
enum { FINER_HEADING_BITS = 3 };

// ---- Steps

static double steps_to_one(unsigned bits) {
    return (double)(((uint64_t)1 << bits) - 1);
}

static double rotation_steps(const vasti_wire_header *header, uint64_t kind) {
    bool predicted = kind == VAST_WIRE_WALKER && header->grade == VAST_WIRE_SIMULATE;
    return steps_to_one(header->rotation_bits + (predicted ? FINER_HEADING_BITS : 0));
}

static vast_result check_precision(double precision, const char *name, vast_error *error) {
    if (!(precision >= FINEST && precision <= COARSEST))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "%s must be from 1e-9 to 1000; it is %g", name, precision);
    return VAST_OK;
}

static vast_result choose_shift(double precision, const char *name, unsigned *shift, vast_error *error) {
    VASTI_TRY(check_precision(precision, name, error));
    *shift = vasti_highest_bit((uint64_t)(precision * 0x1p33));
    return VAST_OK;
}

vast_result vasti_wire_choose_steps(const vast_wire_group *group, vasti_wire_header *header, vast_error *error) {
    if (group->grade > VAST_WIRE_SIMULATE)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a group's grade is VAST_WIRE_SHOW or VAST_WIRE_SIMULATE");
    bool show = group->grade == VAST_WIRE_SHOW;
    double metres = vasti_or(group->precision_m, show ? 0.008 : 0.00004);
    double radians = vasti_or(group->precision_rad, show ? 0.007 : 0.001);
    VASTI_TRY(choose_shift(metres, "precision_m", &header->pos_shift, error));
    VASTI_TRY(choose_shift(vasti_or(group->precision_m_s, 0.00002), "precision_m_s", &header->velocity_shift, error));
    VASTI_TRY(choose_shift(vasti_or(group->precision_rad_s, 0.002), "precision_rad_s", &header->spin_shift, error));
    VASTI_TRY(check_precision(radians, "precision_rad", error));
    header->rotation_bits = 1;
    while (ANGLE_PER_STEP / steps_to_one(header->rotation_bits) > radians)
        header->rotation_bits++;
    header->grade = group->grade;
    return VAST_OK;
}

void vasti_wire_state_precisions(const vasti_wire_header *header, vast_wire_group *group) {
    bool show = header->grade == VAST_WIRE_SHOW;
    group->grade = header->grade;
    group->precision_m = vasti_wire_step(header->pos_shift) / 2;
    group->precision_rad = ANGLE_PER_STEP / steps_to_one(header->rotation_bits);
    group->precision_m_s = show ? 0 : vasti_wire_step(header->velocity_shift) / 2;
    group->precision_rad_s = show ? 0 : vasti_wire_step(header->spin_shift) / 2;
}

// ---- Vectors

static bool count_steps(vast_dvec3 vector, double steps_per_unit, int64_t *values) {
    const double parts[] = {vector.x, vector.y, vector.z};
    for (int i = 0; i < 3; i++) {
        double steps = rint(parts[i] * steps_per_unit);
        if (!(fabs(steps) <= MOST_STEPS))
            return false;
        values[i] = (int64_t)steps;
    }
    return true;
}

static vast_dvec3 vector_of(const int64_t *values, double step) {
    return (vast_dvec3){(double)values[0] * step, (double)values[1] * step, (double)values[2] * step};
}

// ---- Positions

// What is carried lies on a lattice through the anchor, and the rest on one through the frame's zero. So whatever is
// still in either reads the same in every packet.
static vast_pos lattice_origin(const vasti_wire_header *header, const vasti_wire_row *row) {
    uint64_t kept = UINT64_MAX << (row->values[VASTI_COLUMN_CARRIED] ? 0 : header->pos_shift);
    vast_pos origin = header->anchor;
    origin.x.lo &= kept, origin.y.lo &= kept, origin.z.lo &= kept;
    return origin;
}

// Halves go up, since any other rule would depend on which side the origin is. The bias keeps the shift unsigned.
static int64_t round_offset(vast_fixed offset, unsigned shift) {
    const uint64_t bias = (uint64_t)1 << 62, half = (uint64_t)1 << shift >> 1;
    return (int64_t)((offset.lo + bias + half) >> shift) - (int64_t)(bias >> shift);
}

static vast_fixed add_steps(vast_fixed origin, int64_t steps, unsigned shift) {
    return vasti_fixed_add(origin, (vast_fixed){(uint64_t)steps << shift, steps < 0 ? -1 : 0});
}

// ---- Rotations. The three smaller parts of a quaternion are divided by the largest, which spreads the error more
// evenly than sending them as they are, keeps quarter turns exact, and makes a rotation of any three numbers.

static void quantise_rotation(vast_dquat rotation, double steps, int64_t *values) {
    const double parts[] = {rotation.x, rotation.y, rotation.z, rotation.w};
    int largest = 3;
    for (int i = 0; i < 3; i++)
        if (fabs(parts[i]) > fabs(parts[largest]))
            largest = i;
    values[VASTI_COLUMN_LARGEST] = largest;
    for (int i = 0; i < 3; i++)
        values[VASTI_COLUMN_ROTATION + i] = (int64_t)rint(parts[(largest + 1 + i) % 4] / parts[largest] * steps);
}

static vast_dquat restore_rotation(const int64_t *values, double steps) {
    double parts[4] = {1, 1, 1, 1};
    for (int i = 0; i < 3; i++)
        parts[(values[VASTI_COLUMN_LARGEST] + 1 + i) % 4] = (double)values[VASTI_COLUMN_ROTATION + i] / steps;
    return vasti_quat_unit((vast_dquat){parts[0], parts[1], parts[2], parts[3]});
}

// ---- Rows

static vast_result pose_of_walker(const vast_wire_entity *entity, vast_body *pose, vast_error *error) {
    const vast_walker *walker = &entity->walker;
    VASTI_CHECK_RESERVED(vast_walker, walker, error);
    if (!vasti_look_finite(&walker->look) || !vasti_finite(walker->floor.normal) ||
        !vasti_finite(walker->floor.velocity) || walker->state > VAST_WALKER_FLOATING)
        return vasti_fail(error, VAST_ERR_ARGUMENT,
                          "entity %llu has a look or a floor that is not finite, or a state that is no VAST_WALKER_*",
                          (unsigned long long)entity->id);
    vast_dquat heading = vast_look_rotation(&(vast_look){.up = walker->look.up, .forward = walker->look.forward});
    *pose = (vast_body){walker->frame, walker->pos, heading, walker->velocity, walker->floor.spin};
    return VAST_OK;
}

vast_result vasti_wire_pose(const vast_wire_entity *entity, vast_body *pose, vast_error *error) {
    const unsigned long long id = entity->id;
    VASTI_CHECK_RESERVED(vast_wire_entity, entity, error);
    if (entity->kind == VAST_WIRE_WALKER)
        VASTI_TRY(pose_of_walker(entity, pose, error));
    else if (entity->kind == VAST_WIRE_BODY)
        *pose = entity->body;
    else
        return vasti_fail(error, VAST_ERR_ARGUMENT, "entity %llu is neither VAST_WIRE_BODY nor VAST_WIRE_WALKER", id);
    if (!vasti_quat_finite(pose->rotation) || !vasti_finite(pose->velocity) || !vasti_finite(pose->spin))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "entity %llu has a rotation, velocity or spin that is not finite",
                          id);
    if (!vasti_wire_can_anchor(&pose->pos, pose->velocity))
        return vasti_fail(error, VAST_ERR_RANGE,
                          "entity %llu is within 2^32 m of the end of the range of positions, or is past 1e30 m/s", id);
    pose->rotation = vasti_quat_unit(pose->rotation);
    return VAST_OK;
}

static bool is_carried(const vasti_wire_header *header, vast_dvec3 velocity) {
    vast_dvec3 relative = vasti_sub(velocity, header->velocity);
    return vasti_dot(velocity, velocity) > vasti_max(vasti_dot(relative, relative), RESTING_M_S * RESTING_M_S);
}

bool vasti_wire_reaches(const vasti_wire_header *header, const vast_body *pose) {
    vast_dvec3 own = is_carried(header, pose->velocity) ? vasti_sub(pose->velocity, header->velocity) : pose->velocity;
    return vasti_largest_part(vasti_pos_diff(&pose->pos, &header->anchor)) <= REACH_M &&
           vasti_largest_part(own) <= MOST_STEPS * vasti_wire_step(header->velocity_shift);
}

vast_dvec3 vasti_wire_row_velocity(const vasti_wire_header *header, const vasti_wire_row *row) {
    return row->values[VASTI_COLUMN_CARRIED] ? header->velocity : (vast_dvec3){0};
}

// Pitch has whole steps to a quarter turn, so that rounding never tips a look over the top.
static int64_t quantise_pitch(double pitch, double steps) {
    double turns = pitch / VASTI_TAU;
    return (int64_t)rint(4 * (turns - rint(turns)) * steps);
}

bool vasti_wire_quantise(const vasti_wire_header *header, const vast_wire_entity *entity, const vast_body *pose,
                         vasti_wire_row *row) {
    *row = (vasti_wire_row){.kind = entity->kind};
    int64_t *values = row->values;
    values[VASTI_COLUMN_TAG] = (int64_t)entity->tag;
    values[VASTI_COLUMN_TELEPORTS] = (int64_t)entity->teleports;
    values[VASTI_COLUMN_CARRIED] = is_carried(header, pose->velocity);
    const vast_pos origin = lattice_origin(header, row), offset = vasti_pos_sub(&pose->pos, &origin);
    values[VASTI_COLUMN_POS] = round_offset(offset.x, header->pos_shift);
    values[VASTI_COLUMN_POS + 1] = round_offset(offset.y, header->pos_shift);
    values[VASTI_COLUMN_POS + 2] = round_offset(offset.z, header->pos_shift);
    const double steps = rotation_steps(header, row->kind);
    quantise_rotation(pose->rotation, steps, values);
    if (row->kind == VAST_WIRE_WALKER) {
        values[VASTI_COLUMN_STATE] = (int64_t)entity->walker.state;
        values[VASTI_COLUMN_PITCH] = quantise_pitch(entity->walker.look.pitch, steps);
    }
    if (header->grade == VAST_WIRE_SHOW)
        return true;

    const vast_dvec3 carried = vasti_wire_row_velocity(header, row);
    const double steps_per_m_s = 1 / vasti_wire_step(header->velocity_shift);
    const vast_contact *floor = &entity->walker.floor;
    return count_steps(vasti_sub(pose->velocity, carried), steps_per_m_s, values + VASTI_COLUMN_VELOCITY) &&
           count_steps(pose->spin, 1 / vasti_wire_step(header->spin_shift), values + VASTI_COLUMN_SPIN) &&
           (row->kind == VAST_WIRE_BODY ||
            (count_steps(vasti_direction_or(floor->normal, (vast_dvec3){0}), steps,
                         values + VASTI_COLUMN_FLOOR_NORMAL) &&
             count_steps(vasti_sub(floor->velocity, carried), steps_per_m_s, values + VASTI_COLUMN_FLOOR_VELOCITY)));
}

static bool are_within(const int64_t *values, int count, int64_t most) {
    for (int i = 0; i < count; i++)
        if (values[i] < -most || values[i] > most)
            return false;
    return true;
}

bool vasti_wire_row_valid(const vasti_wire_header *header, const vasti_wire_row *row) {
    const int64_t *values = row->values, steps = (int64_t)rotation_steps(header, row->kind);
    return (uint64_t)values[VASTI_COLUMN_CARRIED] <= 1 && (uint64_t)values[VASTI_COLUMN_LARGEST] <= 3 &&
           (uint64_t)values[VASTI_COLUMN_STATE] <= VAST_WALKER_FLOATING &&
           are_within(values + VASTI_COLUMN_POS, 3, (int64_t)1 << (61 - header->pos_shift)) &&
           are_within(values + VASTI_COLUMN_ROTATION, 3, steps) &&
           are_within(values + VASTI_COLUMN_VELOCITY, 3, (int64_t)MOST_STEPS) &&
           are_within(values + VASTI_COLUMN_SPIN, 3, (int64_t)MOST_STEPS) &&
           are_within(values + VASTI_COLUMN_PITCH, 1, 2 * steps) &&
           are_within(values + VASTI_COLUMN_FLOOR_NORMAL, 3, steps) &&
           are_within(values + VASTI_COLUMN_FLOOR_VELOCITY, 3, (int64_t)MOST_STEPS);
}

void vasti_wire_walker_from_body(vast_wire_entity *entity) {
    const vast_body *body = &entity->body;
    vast_walker *walker = &entity->walker;
    walker->frame = body->frame;
    walker->pos = body->pos;
    walker->velocity = body->velocity;
    walker->look.up = vasti_rotate(body->rotation, (vast_dvec3){0, 1, 0});
    walker->look.forward = vasti_rotate(body->rotation, (vast_dvec3){0, 0, -1});
}

void vasti_wire_restore(const vasti_wire_header *header, vast_frame frame, const vasti_wire_row *row,
                        vast_wire_entity *out) {
    const int64_t *values = row->values, *offset = values + VASTI_COLUMN_POS;
    const unsigned shift = header->pos_shift;
    const double steps = rotation_steps(header, row->kind), step_m_s = vasti_wire_step(header->velocity_shift);
    const vast_pos origin = lattice_origin(header, row);
    const vast_dvec3 carried = vasti_wire_row_velocity(header, row);
    const vast_dvec3 spin = vector_of(values + VASTI_COLUMN_SPIN, vasti_wire_step(header->spin_shift));
    *out = (vast_wire_entity){
        .kind = row->kind,
        .tag = (uint64_t)values[VASTI_COLUMN_TAG],
        .teleports = (uint64_t)values[VASTI_COLUMN_TELEPORTS],
        .body = {.frame = frame,
                 .pos = {add_steps(origin.x, offset[0], shift), add_steps(origin.y, offset[1], shift),
                         add_steps(origin.z, offset[2], shift)},
                 .rotation = restore_rotation(values, steps),
                 .velocity = vasti_add(carried, vector_of(values + VASTI_COLUMN_VELOCITY, step_m_s))}};
    if (row->kind == VAST_WIRE_BODY) {
        out->body.spin = spin;
        return;
    }
    vasti_wire_walker_from_body(out);
    out->walker.state = (uint64_t)values[VASTI_COLUMN_STATE];
    out->walker.look.pitch = (double)values[VASTI_COLUMN_PITCH] / steps * (VASTI_TAU / 4);
    if (header->grade == VAST_WIRE_SIMULATE)
        out->walker.floor = (vast_contact){
            .normal = vasti_direction_or(vector_of(values + VASTI_COLUMN_FLOOR_NORMAL, 1), (vast_dvec3){0}),
            .velocity = vasti_add(carried, vector_of(values + VASTI_COLUMN_FLOOR_VELOCITY, step_m_s)),
            .spin = spin};
}
