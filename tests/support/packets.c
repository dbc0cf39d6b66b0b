#include "support/packets.h"

packet packet_of(vast_wire_group group) {
    packet p;
    size_t next = 0;
    group.struct_size = sizeof group;
    assert_ok(vast_wire_write(&group, &next, p.bytes, sizeof p.bytes, &p.size, NULL));
    assert_int_equal(next, group.count);
    return p;
}

void reseal(packet *p) {
    uint64_t hash = vast_hash(0, p->bytes, p->size - 4);
    for (size_t i = 0; i < 4; i++)
        p->bytes[p->size - 4 + i] = (uint8_t)(hash >> 8 * i);
}

vast_wire_entity random_body(uint64_t id, vast_pos centre, double reach_m, vast_dvec3 velocity) {
    vast_wire_entity entity = {.id = id, .tag = random_bits() % 4};
    vast_dvec3 offset = random_vector(reach_m);
    assert_ok(vast_pos_add(&centre, &offset, &entity.body.pos));
    entity.body.rotation = random_rotation();
    entity.body.velocity = vast_dvec3_along(velocity, random_vector(10), 1);
    entity.body.spin = random_vector(6);
    return entity;
}

vast_wire_entity random_walker(uint64_t id, vast_pos centre, double reach_m, vast_dvec3 velocity) {
    const vast_body body = random_body(id, centre, reach_m, velocity).body;
    vast_walker walker = {.pos = body.pos, .velocity = body.velocity, .floor.spin = body.spin};
    walker.look.up = vast_dquat_rotate(body.rotation, (vast_dvec3){0, 1, 0});
    walker.look.forward = vast_dquat_rotate(body.rotation, (vast_dvec3){0, 0, -1});
    walker.look.pitch = random_between(-1.57, 1.57);
    walker.state = random_bits() % 4;
    walker.floor.normal = vast_dvec3_unit(random_vector(1));
    walker.floor.velocity = vast_dvec3_along(velocity, random_vector(10), 1);
    return (vast_wire_entity){.id = id, .kind = VAST_WIRE_WALKER, .tag = random_bits() % 100000, .walker = walker};
}

double angle_between(vast_dquat a, vast_dquat b) {
    vast_dquat turn = vast_dquat_multiply(a, vast_dquat_inverse(b));
    return 2 * atan2(vast_dvec3_length((vast_dvec3){turn.x, turn.y, turn.z}), fabs(turn.w));
}

double gap_between(const vast_pos *a, const vast_pos *b) {
    return vast_dvec3_length(vast_pos_diff(a, b));
}
