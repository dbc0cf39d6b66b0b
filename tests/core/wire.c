// Packets: what they keep, how large they are, and what is refused.
#include "support/packets.h"

#define FAR "26000ly,-300ly,1234.5ly"

static const vast_dvec3 STILL = {0}, ORBITAL = {6754.998, 3900, 0.3};
static vast_wire_entity sent[3000], got[VAST_WIRE_MAX_ENTITIES];

static vast_wire_group read_packet(const vast_frames *frames, const packet *p) {
    vast_wire_group group = {.struct_size = sizeof group};
    assert_ok(vast_wire_read(frames, p->bytes, p->size, got, COUNT(got), &group, NULL));
    return group;
}

static void assert_within(vast_dvec3 error, double precision) {
    assert_near(error.x, 0, precision);
    assert_near(error.y, 0, precision);
    assert_near(error.z, 0, precision);
}

static void assert_close(vast_dvec3 a, vast_dvec3 b, double precision) {
    // A velocity of kilometres a second has a rounding of its own.
    assert_within(vast_dvec3_along(a, b, -1), precision + 1e-11);
}

static void assert_same_walker(const vast_walker *a, const vast_walker *b, const vast_wire_group *within) {
    assert_int_equal(a->frame.bits, b->frame.bits);
    assert_int_equal(a->state, b->state);
    assert_within(vast_pos_diff(&a->pos, &b->pos), within->precision_m);
    assert_near(distance_between(a->look.up, b->look.up), 0, within->precision_rad);
    assert_near(distance_between(a->look.forward, b->look.forward), 0, within->precision_rad);
    assert_near(a->look.pitch, b->look.pitch, within->precision_rad);
    if (within->grade == VAST_WIRE_SHOW)
        return;
    assert_close(a->velocity, b->velocity, within->precision_m_s);
    assert_close(a->floor.velocity, b->floor.velocity, within->precision_m_s);
    assert_close(a->floor.spin, b->floor.spin, within->precision_rad_s);
    assert_near(distance_between(a->floor.normal, b->floor.normal), 0, within->precision_rad);
}

static void assert_same(const vast_wire_entity *a, const vast_wire_entity *b, const vast_wire_group *within) {
    assert_true(a->id == b->id && a->kind == b->kind && a->tag == b->tag && a->teleports == b->teleports);
    if (a->kind == VAST_WIRE_WALKER) {
        assert_same_walker(&a->walker, &b->walker, within);
        return;
    }
    assert_int_equal(a->body.frame.bits, b->body.frame.bits);
    assert_within(vast_pos_diff(&a->body.pos, &b->body.pos), within->precision_m);
    assert_near(angle_between(a->body.rotation, b->body.rotation), 0, within->precision_rad);
    if (within->grade == VAST_WIRE_SHOW)
        return;
    assert_close(a->body.velocity, b->body.velocity, within->precision_m_s);
    assert_close(a->body.spin, b->body.spin, within->precision_rad_s);
}

// Sends `sent` in packets of `capacity`, holds each entity to the precisions in `within`, and counts the packets.
static size_t send_all(vast_wire_group group, size_t capacity, const vast_wire_group *within) {
    group.struct_size = sizeof group, group.entities = sent;
    size_t packets = 0;
    for (size_t next = 0; next < group.count; packets++) {
        packet p;
        const size_t first = next;
        memset(p.bytes, 0xa5, sizeof p.bytes);
        assert_ok(vast_wire_write(&group, &next, p.bytes, capacity, &p.size, NULL));
        assert_true(p.size <= capacity && p.bytes[p.size] == 0xa5 && next > first);
        const vast_wire_group read = read_packet(group.frames, &p);
        assert_int_equal(read.count, next - first);
        assert_int_equal(read.grade, group.grade);
        assert_memory_equal(&read.time, &group.time, sizeof read.time);
        assert_true(read.precision_m <= within->precision_m && read.precision_rad <= within->precision_rad);
        for (size_t i = first; i < next; i++) {
            size_t place = 0;
            for (size_t j = first; j < next; j++)
                place += sent[j].id < sent[i].id;
            assert_same(&sent[i], &got[place], within);
            assert_same(&sent[i], &got[place], &read);
        }
    }
    return packets;
}

static const vast_wire_group STATED[] = {{.grade = VAST_WIRE_SHOW, .precision_m = 0.008, .precision_rad = 0.007},
                                         {.grade = VAST_WIRE_SIMULATE,
                                          .precision_m = 0.00004,
                                          .precision_rad = 0.001,
                                          .precision_m_s = 0.00002,
                                          .precision_rad_s = 0.002}};

// Every fifth is a walker, and ids are in no order.
static void fill(size_t count, const char *centre, double reach_m, vast_dvec3 velocity) {
    for (size_t i = 0; i < count; i++)
        sent[i] = (i % 5 == 4 ? random_walker : random_body)(i * 7919 % 10007, parse_pos(centre), reach_m, velocity);
}

TEST(the_stated_precision_holds_wherever_a_group_is_and_however_wide) {
    const double reaches_m[] = {0.001, 50, 5000, 1e8, 1e12};
    for (uint64_t grade = 0; grade < 2; grade++)
        for (size_t i = 0; i < 3 * COUNT(reaches_m); i++) {
            fill(100, i % 3 ? FAR : "0,0,0", reaches_m[i / 3], i % 3 == 2 ? ORBITAL : STILL);
            send_all((vast_wire_group){.count = 100, .grade = grade, .time = random_fixed()}, 1200, &STATED[grade]);
        }
}

TEST(any_precision_that_is_asked_for_is_kept) {
    for (int round = 0; round < 60; round++) {
        vast_wire_group group = {.count = 30, .grade = round & 1};
        double *asked[] = {&group.precision_m, &group.precision_rad, &group.precision_m_s, &group.precision_rad_s};
        for (size_t i = 0; i < COUNT(asked); i++)
            *asked[i] = round < 2 ? 1e-9 : round < 4 ? 1000 : pow(10, random_between(-9, 1));
        fill(group.count, FAR, 300, ORBITAL);
        send_all(group, 512, &group);
    }
}

TEST(ids_tags_and_counts_of_any_size_are_exact) {
    const uint64_t ends[] = {UINT64_MAX, 0, UINT64_MAX - 1, (uint64_t)1 << 63, 1, ((uint64_t)1 << 63) - 1};
    for (size_t count = 1; count < 70; count++) {
        fill(count, FAR, 50, STILL);
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = random_bits();
            sent[i].id = i < COUNT(ends) ? ends[i] : (bits >> random_bits() % 64) << 8 | i;
            sent[i].tag = ends[random_bits() % COUNT(ends)];
            sent[i].teleports = bits;
        }
        send_all((vast_wire_group){.count = count}, 4000, &STATED[0]);
    }
}

TEST(a_hundred_bodies_take_11_bytes_each_to_show_and_28_to_simulate) {
    for (size_t i = 0; i < 100; i++) {
        sent[i] = random_body(i * 7919 % 10007, parse_pos(FAR), 50, ORBITAL);
        sent[i].tag = 0;
    }
    vast_wire_group group = {.entities = sent, .count = 100, .time = seconds(86400.123)};
    assert_in_range(packet_of(group).size, 500, 1100);
    group.grade = VAST_WIRE_SIMULATE;
    assert_in_range(packet_of(group).size, 1100, 2800);
}

TEST(what_does_not_fit_goes_in_the_next_packet_and_none_could_hold_more) {
    fill(400, FAR, 80, ORBITAL);
    for (size_t capacity = 250; capacity < 1500; capacity += 83) {
        vast_wire_group group = {sizeof group, .entities = sent, .count = 400, .grade = capacity % 2};
        assert_true(send_all(group, capacity, &STATED[group.grade]) > 2);
        packet p;
        size_t next = 0;
        assert_ok(vast_wire_write(&group, &next, p.bytes, capacity, &p.size, NULL));
        group.count = next + 1;
        assert_true(packet_of(group).size > capacity);
    }
}

TEST(a_packet_holds_no_more_than_a_reader_expects) {
    for (size_t i = 0; i < COUNT(sent); i++)
        sent[i] = (vast_wire_entity){.id = i, .body.rotation.w = 1};
    assert_int_equal(send_all((vast_wire_group){.count = COUNT(sent)}, 4000, &STATED[0]), 3);
}

TEST(the_largest_entity_fits_in_512_bytes) {
    vast_frames *frames;
    vast_frame frame;
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, UINT64_MAX, (vast_frame){0}, NULL, &frame, NULL));
    for (size_t i = 0; i < 2; i++) {
        sent[i] = random_walker(UINT64_MAX - i, parse_pos("1e28,-1e28,1e28"), 1e8, (vast_dvec3){4e6, 4e6, 4e6});
        sent[i].tag = sent[i].teleports = (uint64_t)1 << 63;
        sent[i].walker.frame = frame;
        sent[i].walker.floor.spin = sent[i].walker.floor.velocity = (vast_dvec3){-4e6, -4e6, -4e6};
    }
    sent[1].walker.velocity = (vast_dvec3){8e6, 8e6, 8e6};
    const vast_wire_group group = {sizeof group,       frames, sent, 2,    seconds(1e28),
                                   VAST_WIRE_SIMULATE, 1e-9,   1e-9, 1e-9, 1e-9};
    packet p;
    size_t next = 1;
    assert_ok(vast_wire_write(&group, &next, p.bytes, 512, &p.size, NULL));
    assert_in_range(p.size, 250, 400);
    vast_frames_destroy(frames);
}

TEST(an_empty_group_carries_its_time) {
    const packet p = packet_of((vast_wire_group){.time = seconds(-12.5)});
    const vast_wire_group read = read_packet(NULL, &p);
    assert_int_equal(read.count, 0);
    assert_near(vast_fixed_to_double(read.time), -12.5, 0);
}

TEST(entities_of_several_frames_go_in_packets_of_their_own) {
    vast_frames *frames;
    vast_frame ship;
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, 77, (vast_frame){0}, NULL, &ship, NULL));
    fill(30, "0,0,0", 50, STILL);
    for (size_t i = 10; i < 20; i++)
        sent[i].body.frame = sent[i].walker.frame = ship;
    assert_int_equal(send_all((vast_wire_group){.frames = frames, .count = 30}, 1200, &STATED[0]), 3);
    vast_frames_destroy(frames);
}

TEST(a_body_at_rest_reads_the_same_however_the_anchor_moves) {
    for (uint64_t grade = 0; grade < 2; grade++) {
        vast_wire_entity first;
        sent[1] = random_body(1, parse_pos(FAR), 50, STILL);
        for (int tick = 0; tick < 200; tick++) {
            sent[0] = random_body(0, parse_pos(FAR), 500, tick % 3 ? STILL : ORBITAL);
            // An engine's bodies tremble before they sleep, and the anchor may be one of those.
            sent[1].body.velocity = random_vector(1e-3);
            if (tick % 2)
                sent[0].body.velocity = random_vector(1e-3);
            const packet p = packet_of((vast_wire_group){.entities = sent, .count = 2, .grade = grade});
            read_packet(NULL, &p);
            if (tick == 0)
                first = got[1];
            assert_memory_equal(&got[1].body.pos, &first.body.pos, sizeof first.body.pos);
            assert_memory_equal(&got[1].body.rotation, &first.body.rotation, sizeof first.body.rotation);
        }
    }
}

TEST(cargo_at_rest_in_a_ship_in_orbit_reads_the_same_from_the_ship_in_any_packet) {
    vast_dvec3 first = {0};
    for (int tick = 0; tick < 200; tick++) {
        sent[0] = random_body(0, parse_pos(FAR), 1e6, ORBITAL);
        sent[1] = sent[0], sent[1].id = 1;
        sent[1].body.pos = moved(sent[0].body.pos, 3.21, -0.77, 12.345);
        const vast_wire_group group = {sizeof group, .entities = sent, .count = 2};
        packet p;
        size_t next = tick % 2;
        assert_ok(vast_wire_write(&group, &next, p.bytes, 1200, &p.size, NULL));
        const size_t last = read_packet(NULL, &p).count - 1;
        const vast_dvec3 offset = vast_pos_diff(&got[last].body.pos, &sent[0].body.pos);
        if (tick == 0)
            first = offset;
        assert_near(distance_between(offset, first), 0, 0);
    }
}

// ---- Prediction

typedef struct course {
    vast_pos centre;
    vast_dvec3 velocity;
    double time_s;
} course;

// A tilted deck, with a crate on it.
static void collide(void *user, vast_probe *probe) {
    const course *c = user;
    const vast_dvec3 centre = vast_dvec3_along(vast_pos_diff(&c->centre, &probe->centre), c->velocity, c->time_s);
    const vast_dquat tilt = vast_dquat_about((vast_dvec3){1, 0, 1}, 0.15);
    const vast_dvec3 halves[] = {{500, 1, 500}, {1, 1.3, 1}};
    for (size_t i = 0; i < COUNT(halves); i++) {
        vast_contact *contact = vast_probe_box(probe, &centre, &tilt, &halves[i]);
        if (contact)
            contact->velocity = c->velocity;
    }
}

static void walk(vast_walker *walker, course *c, int tick) {
    const vast_walker_desc desc = {sizeof desc, .collide = collide, .user = c};
    const vast_walker_input input = {.forward = 1, .speed_m_s = 5, .jump_m_s = tick % 100 == 99 ? 4 : 0};
    c->time_s = (tick + 1) / 60.0;
    assert_ok(vast_look_turn(&walker->look, NULL, 0.02, 0.001, 1 / 60.0, NULL));
    assert_ok(vast_walker_step(walker, &desc, &input, 1 / 60.0, NULL, NULL));
}

TEST(half_a_second_of_inputs_replayed_from_a_packet_ends_within_a_millimetre) {
    enum { TICKS = 400, AHEAD = 30 };
    for (int moving = 0; moving < 2; moving++) {
        course c = {parse_pos(FAR), {moving * 20, 0, moving * -7}, 0};
        vast_walker walker = {.pos = moved(c.centre, 0.3, 1.5, 2), .velocity = c.velocity};
        int states_seen = 0;
        for (int tick = 0; tick < TICKS; tick++) {
            sent[tick] = (vast_wire_entity){.kind = VAST_WIRE_WALKER, .walker = walker};
            states_seen |= 1 << walker.state;
            walk(&walker, &c, tick);
        }
        assert_int_equal(states_seen & 3, 3);
        for (int tick = 0; tick + AHEAD < TICKS; tick += 3) {
            const packet p =
                packet_of((vast_wire_group){.entities = &sent[tick], .count = 1, .grade = VAST_WIRE_SIMULATE});
            read_packet(NULL, &p);
            for (int i = tick; i < tick + AHEAD; i++)
                walk(&got[0].walker, &c, i);
            assert_near(gap_between(&got[0].walker.pos, &sent[tick + AHEAD].walker.pos), 0, 1e-3);
        }
    }
}

// ---- Refusals

static void assert_unreadable(const packet *p, vast_result expected, const char *cause) {
    vast_wire_group group = {.struct_size = sizeof group, .count = 99};
    vast_error error;
    got[0].id = 12345;
    // A copy of just that size lets a sanitizer see a read past the end.
    uint8_t *bytes = malloc(p->size ? p->size : 1);
    assert_non_null(bytes);
    memcpy(bytes, p->bytes, p->size);
    const vast_result result = vast_wire_read(NULL, bytes, p->size, got, COUNT(got), &group, &error);
    free(bytes);
    assert_int_equal(result, expected);
    assert_contains(error.message, cause);
    assert_true(group.count == 99 && got[0].id == 12345);
}

TEST(a_packet_cut_to_any_length_or_with_any_bit_changed_is_refused) {
    for (uint64_t grade = 0; grade < 2; grade++) {
        fill(20, FAR, 50, ORBITAL);
        const packet whole = packet_of((vast_wire_group){.entities = sent, .count = 20, .grade = grade});
        packet p = whole;
        p.bytes[p.size++ - 4] = 0;
        reseal(&p);
        assert_unreadable(&p, VAST_ERR_CORRUPT, "never writes");
        for (size_t size = 0; size < whole.size + 3; size++) {
            p = whole;
            memset(p.bytes + whole.size, 0, 3);
            p.size = size + (size >= whole.size);
            assert_unreadable(&p, VAST_ERR_CORRUPT, "cut off");
            if (size <= 4)
                continue;
            reseal(&p);
            assert_unreadable(&p, VAST_ERR_CORRUPT, "never writes");
        }
        p = whole;
        for (size_t bit = 0; bit < 8 * p.size; bit++) {
            p.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
            assert_unreadable(&p, VAST_ERR_CORRUPT, "damaged");
            p.bytes[bit / 8] = whole.bytes[bit / 8];
        }
    }
}

TEST(a_packet_that_is_too_large_or_newer_or_in_an_unknown_frame_is_refused) {
    static uint8_t large[VAST_WIRE_MAX_BYTES + 1];
    vast_wire_group group = {.struct_size = sizeof group};
    assert_int_equal(vast_wire_read(NULL, large, sizeof large, got, COUNT(got), &group, NULL), VAST_ERR_LIMIT);

    fill(3, FAR, 50, STILL);
    packet p = packet_of((vast_wire_group){.entities = sent, .count = 3});
    assert_int_equal(vast_wire_read(NULL, p.bytes, p.size, got, 2, &group, NULL), VAST_ERR_LIMIT);
    p.bytes[0]++;
    reseal(&p);
    assert_unreadable(&p, VAST_ERR_VERSION, "newer");

    vast_frames *frames;
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, 77, (vast_frame){0}, NULL, &sent[0].body.frame, NULL));
    p = packet_of((vast_wire_group){.frames = frames, .entities = sent, .count = 1});
    assert_unreadable(&p, VAST_ERR_NOT_FOUND, "77");
    assert_ok(vast_frames_remove(frames, sent[0].body.frame, NULL));
    assert_int_equal(vast_wire_read(frames, p.bytes, p.size, got, 1, &group, NULL), VAST_ERR_NOT_FOUND);
    vast_frames_destroy(frames);
}

// Then it puts the entities right again.
static void assert_unwritable(vast_wire_group group, size_t capacity, vast_result expected, const char *cause) {
    packet p = {.size = 7};
    size_t next = 0;
    vast_error error;
    group.struct_size = sizeof group, group.entities = sent, group.count = 5;
    assert_int_equal(vast_wire_write(&group, &next, p.bytes, capacity, &p.size, &error), expected);
    assert_contains(error.message, cause);
    assert_true(next == 0 && p.size == 7 && p.bytes[0] == 0);
    fill(5, FAR, 50, STILL);
}

TEST(a_group_that_cannot_be_sent_truly_is_refused_with_its_cause) {
    const vast_wire_group plain = {.grade = VAST_WIRE_SIMULATE};
    fill(5, FAR, 50, STILL);
    assert_unwritable(plain, 40, VAST_ERR_LIMIT, "room for 40");
    assert_unwritable((vast_wire_group){.grade = 2}, 1200, VAST_ERR_ARGUMENT, "grade");
    assert_unwritable((vast_wire_group){.precision_m = -1}, 1200, VAST_ERR_ARGUMENT, "precision_m ");
    assert_unwritable((vast_wire_group){.precision_rad = NAN}, 1200, VAST_ERR_ARGUMENT, "precision_rad ");
    assert_unwritable((vast_wire_group){.time.hi = INT64_MAX}, 1200, VAST_ERR_RANGE, "time");
    sent[3].id = sent[1].id;
    assert_unwritable(plain, 1200, VAST_ERR_ARGUMENT, "the id 7919");
    sent[1].body.velocity.y = NAN;
    assert_unwritable(plain, 1200, VAST_ERR_ARGUMENT, "entity 7919");
    sent[1].body.spin.y = 1e20;
    assert_unwritable(plain, 1200, VAST_ERR_RANGE, "too fast");
    sent[1].body.pos.z.hi = INT64_MIN;
    assert_unwritable(plain, 1200, VAST_ERR_RANGE, "range of positions");
    sent[2].kind = 2;
    assert_unwritable(plain, 1200, VAST_ERR_ARGUMENT, "neither");
    sent[2].reserved[1] = 1;
    assert_unwritable(plain, 1200, VAST_ERR_VERSION, "reserved");
    sent[4].walker.look.pitch = INFINITY;
    assert_unwritable(plain, 1200, VAST_ERR_ARGUMENT, "look");
    sent[0].body.frame.bits = 5;
    assert_unwritable(plain, 1200, VAST_ERR_ARGUMENT, "frames");
}

RUN_TESTS(CASE(the_stated_precision_holds_wherever_a_group_is_and_however_wide),
          CASE(any_precision_that_is_asked_for_is_kept), CASE(ids_tags_and_counts_of_any_size_are_exact),
          CASE(a_hundred_bodies_take_11_bytes_each_to_show_and_28_to_simulate),
          CASE(what_does_not_fit_goes_in_the_next_packet_and_none_could_hold_more),
          CASE(a_packet_holds_no_more_than_a_reader_expects), CASE(the_largest_entity_fits_in_512_bytes),
          CASE(an_empty_group_carries_its_time), CASE(entities_of_several_frames_go_in_packets_of_their_own),
          CASE(a_body_at_rest_reads_the_same_however_the_anchor_moves),
          CASE(cargo_at_rest_in_a_ship_in_orbit_reads_the_same_from_the_ship_in_any_packet),
          CASE(half_a_second_of_inputs_replayed_from_a_packet_ends_within_a_millimetre),
          CASE(a_packet_cut_to_any_length_or_with_any_bit_changed_is_refused),
          CASE(a_packet_that_is_too_large_or_newer_or_in_an_unknown_frame_is_refused),
          CASE(a_group_that_cannot_be_sent_truly_is_refused_with_its_cause))
