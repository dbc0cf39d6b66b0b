// A client's copies: between packets and past them, on the ground and in orbit, over a link that is not to be trusted.
#include "support/packets.h"

#define FAR "26000ly,-300ly,1234.5ly"

static const double RADIUS_M = 700e3, GM = 3.5316e12;

static vast_replicas *create(vast_replicas_desc desc) {
    vast_replicas *replicas;
    desc.struct_size = sizeof desc;
    assert_ok(vast_replicas_create(&desc, &replicas, NULL));
    return replicas;
}

static void take(vast_replicas *replicas, const packet *p, double now_s) {
    assert_ok(vast_replicas_receive(replicas, p->bytes, p->size, now_s, NULL));
}

static packet packet_at(double time_s, uint64_t grade, const vast_wire_entity *entities, size_t count) {
    return packet_of((vast_wire_group){.entities = entities, .count = count, .time = seconds(time_s), .grade = grade});
}

// It arrives at once, by a clock that is the server's.
static void deliver(vast_replicas *replicas, double time_s, uint64_t grade, const vast_wire_entity *entities,
                    size_t count) {
    const packet p = packet_at(time_s, grade, entities, count);
    take(replicas, &p, time_s);
}

static vast_wire_entity get(const vast_replicas *replicas, uint64_t id, double time_s) {
    vast_wire_entity entity;
    assert_ok(vast_replicas_get(replicas, id, seconds(time_s), NULL, &entity, NULL));
    return entity;
}

static vast_replicas_snapshot update(vast_replicas *replicas, double now_s) {
    vast_replicas_snapshot snapshot;
    assert_ok(vast_replicas_update(replicas, now_s, &snapshot, NULL));
    return snapshot;
}

static double miss(const vast_replicas *replicas, double time_s, vast_wire_entity truth) {
    const vast_wire_entity found = get(replicas, truth.id, time_s);
    return gap_between(&found.body.pos, &truth.body.pos);
}

// On a tilted circle round a planet that is far out: `ahead_m` along it, and gaining at `gaining_m_s`.
static vast_wire_entity in_orbit(uint64_t id, double time_s, double ahead_m, double gaining_m_s) {
    const double speed = sqrt(GM / RADIUS_M) + gaining_m_s, angle = (ahead_m + speed * time_s) / RADIUS_M;
    const vast_dquat tilt = vast_dquat_about((vast_dvec3){1, 2, 3}, 1);
    const vast_dvec3 at = rotated(tilt, (vast_dvec3){RADIUS_M * cos(angle), RADIUS_M * sin(angle), 0});
    return (vast_wire_entity){
        id, .body = {.pos = moved(parse_pos(FAR), at.x, at.y, at.z),
                     .rotation.w = 1,
                     .velocity = rotated(tilt, (vast_dvec3){-speed * sin(angle), speed * cos(angle), 0})}};
}

static vast_wire_entity on_line(uint64_t id, double x_m, double speed_m_s) {
    return (vast_wire_entity){
        id, .body = {.pos = moved(parse_pos(FAR), x_m, 0, 0), .rotation.w = 1, .velocity.x = speed_m_s}};
}

// ---- Between packets

TEST(a_craft_in_orbit_sent_3_s_apart_is_within_a_tenth_of_a_millimetre_between) {
    for (int round = 0; round < 200; round++) {
        vast_replicas *replicas = create((vast_replicas_desc){.delay_s = 6});
        const double start_s = random_between(0, 2000), ahead_m = random_between(-300, 300);
        for (int i = 0; i < 2; i++) {
            const double time_s = start_s + 3 * i;
            const vast_wire_entity group[] = {in_orbit(1, time_s, 0, 0), in_orbit(2, time_s, ahead_m, 0.37)};
            deliver(replicas, time_s, VAST_WIRE_SIMULATE, group, 2);
        }
        const double time_s = start_s + (round % 2 ? 1.5 : random_between(0, 3));
        const vast_wire_entity truth = in_orbit(2, time_s, ahead_m, 0.37);
        assert_near(miss(replicas, time_s, truth), 0, 1e-4);
        assert_near(distance_between(get(replicas, 2, time_s).body.velocity, truth.body.velocity), 0, 1e-4);
        vast_replicas_destroy(replicas);
    }
    // A straight line would not have done.
    const vast_wire_entity a = in_orbit(1, 0, 0, 0), b = in_orbit(1, 3, 0, 0), halfway = in_orbit(1, 1.5, 0, 0);
    vast_body straight;
    assert_ok(vast_body_mix(&a.body, &b.body, 0.5, &straight, NULL));
    assert_near(gap_between(&straight.pos, &halfway.body.pos), 8.1, 0.05);
}

TEST(what_is_only_shown_follows_its_group_round_an_orbit_even_as_it_changes_group) {
    vast_replicas *replicas = create((vast_replicas_desc){.delay_s = 6});
    for (int i = 0; i < 4; i++) {
        const vast_wire_entity group[] = {in_orbit(i < 2 ? 1 : 3, 3 * i, i < 2 ? 0 : 90, 0),
                                          in_orbit(2, 3 * i, 40, 0.5)};
        deliver(replicas, 3 * i, VAST_WIRE_SHOW, group, 2);
    }
    // The other anchor is ahead, so its velocity is turned by 0.29 m/s, and 3/8 s of that bends the path.
    for (int tenth = 0; tenth <= 90; tenth++)
        assert_near(miss(replicas, tenth / 10.0, in_orbit(2, tenth / 10.0, 40, 0.5)), 0,
                    tenth > 30 && tenth < 60 ? 0.13 : 0.02);
    vast_replicas_destroy(replicas);
}

TEST(a_clock_error_of_50_ms_moves_a_station_by_5_mm_from_the_ship_that_docks) {
    vast_replicas *replicas = create((vast_replicas_desc){0});
    for (int tick = 0; tick <= 10; tick++) {
        const vast_wire_entity group[] = {in_orbit(1, tick / 20.0, 0, 0), in_orbit(2, tick / 20.0, -8, 0.1)};
        deliver(replicas, tick / 20.0, VAST_WIRE_SIMULATE, group, 2);
    }
    // Between packets, and past the last.
    for (int i = 0; i < 2; i++) {
        const double true_s = i ? 0.53 : 0.21;
        const vast_wire_entity ship = in_orbit(2, true_s, -8, 0.1), station = in_orbit(1, true_s, 0, 0);
        vast_wire_entity seen;
        assert_near(miss(replicas, true_s + 0.05, station), 112.3, 0.1);
        assert_ok(vast_replicas_get(replicas, 1, seconds(true_s + 0.05), &ship, &seen, NULL));
        // In those 50 ms the orbit also turns the 8 m between them, by 1.3 mm across.
        assert_near(gap_between(&seen.body.pos, &station.body.pos), hypot(0.005, 0.0013), 1e-4);
        assert_near(gap_between(&seen.body.pos, &ship.body.pos), 8 - 0.1 * true_s - 0.005, 1e-4);
        assert_near(distance_between(seen.body.velocity, station.body.velocity), 0, 1e-3);
    }
    vast_wire_entity stranger = in_orbit(9, 0, 0, 0);
    assert_int_equal(vast_replicas_get(replicas, 1, seconds(0), &stranger, &stranger, NULL), VAST_ERR_NOT_FOUND);
    vast_replicas_destroy(replicas);
}

static vast_wire_entity spinning(double time_s, double rad_s, double rad_s2) {
    const vast_dvec3 axis = {0.6, 0, 0.8};
    vast_wire_entity entity = on_line(1, 0, 0);
    const vast_dquat turn = vast_dquat_about(axis, (rad_s + rad_s2 * time_s / 2) * time_s);
    entity.body.rotation = vast_dquat_multiply(turn, vast_dquat_about((vast_dvec3){1, 1, 0}, 2));
    entity.body.spin = vast_dvec3_along((vast_dvec3){0}, axis, rad_s + rad_s2 * time_s);
    return entity;
}

TEST(a_wheel_makes_all_its_turns_between_packets_and_what_is_only_shown_goes_the_short_way) {
    for (uint64_t grade = 0; grade < 2; grade++) {
        const double rad_s = grade ? 40 : -5, rad_s2 = grade ? 30 : 0;
        vast_replicas *replicas = create((vast_replicas_desc){0});
        for (int i = 0; i <= 6; i++)
            deliver(replicas, i / 2.0, grade, (vast_wire_entity[]){spinning(i / 2.0, rad_s, rad_s2)}, 1);
        for (int i = 0; i <= 300; i += 7) {
            const vast_body found = get(replicas, 1, i / 100.0).body, truth = spinning(i / 100.0, rad_s, rad_s2).body;
            assert_near(angle_between(found.rotation, truth.rotation), 0, grade ? 0.0015 : 0.007);
            assert_near(distance_between(found.spin, truth.spin), 0, 0.03);
        }
        vast_replicas_destroy(replicas);
    }
}

static vast_wire_entity climbing(double time_s) {
    const vast_walker walker = {.pos = moved(parse_pos(FAR), 4 * time_s, 3 * time_s, 0),
                                .velocity.x = 4,
                                .look = {{0, 1, 0}, {sin(time_s), 0, cos(time_s)}, 0.5 - time_s},
                                .state = VAST_WALKER_GROUNDED};
    return (vast_wire_entity){.id = 1, .kind = VAST_WIRE_WALKER, .tag = 7, .walker = walker};
}

TEST(a_walker_climbs_a_slope_evenly_and_turns_its_head) {
    for (uint64_t grade = 0; grade < 2; grade++) {
        vast_replicas *replicas = create((vast_replicas_desc){0});
        for (int i = 0; i <= 5; i++)
            deliver(replicas, i / 5.0, grade, (vast_wire_entity[]){climbing(i / 5.0)}, 1);
        for (int i = 0; i < 100; i++) {
            const vast_wire_entity found = get(replicas, 1, i / 100.0), truth = climbing(i / 100.0);
            assert_true(found.kind == VAST_WIRE_WALKER && found.tag == 7 && found.walker.state == VAST_WALKER_GROUNDED);
            assert_near(gap_between(&found.walker.pos, &truth.walker.pos), 0, grade ? 1e-4 : 0.014);
            assert_near(gap_between(&found.body.pos, &found.walker.pos), 0, 0);
            assert_near(angle_between(vast_look_rotation(&found.walker.look), vast_look_rotation(&truth.walker.look)),
                        0, grade ? 2e-4 : 0.007);
        }
        vast_replicas_destroy(replicas);
    }
}

TEST(a_body_at_rest_does_not_tremble_between_packets_or_after_them) {
    for (uint64_t grade = 0; grade < 2; grade++) {
        vast_replicas *replicas = create((vast_replicas_desc){0});
        vast_wire_entity group[] = {{0}, random_body(1, parse_pos(FAR), 50, (vast_dvec3){0})};
        group[1].body.velocity = group[1].body.spin = (vast_dvec3){0};
        for (int i = 0; i < 10; i++) {
            group[0] = i % 4 < 2 ? random_body(0, parse_pos(FAR), 50, (vast_dvec3){0}) : in_orbit(0, i, 0, 0);
            deliver(replicas, i / 10.0, grade, group, 2);
        }
        const vast_body first = get(replicas, 1, 0).body;
        for (int i = -20; i < 200; i++) {
            const vast_body now = get(replicas, 1, i / 100.0).body;
            assert_memory_equal(&now.pos, &first.pos, sizeof now.pos);
            assert_memory_equal(&now.rotation, &first.rotation, sizeof now.rotation);
        }
        vast_replicas_destroy(replicas);
    }
}

TEST(a_teleport_is_not_smeared_if_it_is_counted_or_no_speed_explains_it) {
    for (uint64_t round = 0; round < 4; round++) {
        const uint64_t grade = round % 2, counted = round / 2;
        const double jump_m = counted ? 1.5 : 40;
        vast_replicas *replicas = create((vast_replicas_desc){0});
        for (int i = 0; i < 6; i++) {
            vast_wire_entity entity = on_line(1, i * 0.2 + (i >= 3 ? jump_m : 0), 2);
            entity.teleports = counted && i >= 3;
            // The packet of the teleport itself is lost.
            if (i != 3)
                deliver(replicas, i / 10.0, grade, &entity, 1);
        }
        for (int i = 0; i < 50; i++)
            assert_near(miss(replicas, i / 100.0, on_line(1, i * 0.02 + (i >= 40 ? jump_m : 0), 2)), 0, 0.03);
        vast_replicas_destroy(replicas);
    }
}

TEST(a_bullet_that_is_only_shown_is_not_taken_for_a_teleport) {
    vast_replicas *replicas = create((vast_replicas_desc){0});
    for (int i = 0; i < 2; i++)
        deliver(replicas, i / 10.0, VAST_WIRE_SHOW, (vast_wire_entity[]){on_line(0, 0, 0), on_line(1, 90 * i, 900)}, 2);
    assert_near(miss(replicas, 0.05, on_line(1, 45, 900)), 0, 0.01);
    vast_replicas_destroy(replicas);
}

TEST(a_body_that_leaves_a_ships_frame_keeps_to_its_path) {
    vast_frames *frames;
    vast_frame ship;
    const vast_frame_motion motion = {sizeof motion, .pos = parse_pos(FAR), .velocity.x = 7800,
                                      .rotation = vast_dquat_about((vast_dvec3){0, 1, 1}, 1)};
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_ok(vast_frames_add(frames, 5, (vast_frame){0}, &motion, &ship, NULL));
    for (uint64_t grade = 0; grade < 2; grade++) {
        vast_replicas *replicas = create((vast_replicas_desc){.frames = frames});
        for (int i = 0; i < 4; i++) {
            vast_wire_entity entity = on_line(1, 7802 * (i / 4.0), 7802);
            const vast_fixed time = seconds(i / 4.0);
            assert_ok(
                vast_frames_transfer(frames, &entity.body, i < 2 ? ship : (vast_frame){0}, time, &entity.body, NULL));
            const packet p = packet_of((vast_wire_group){0, frames, &entity, 1, time, .grade = grade});
            take(replicas, &p, 0);
        }
        for (int i = 0; i < 75; i++) {
            vast_body found = get(replicas, 1, i / 100.0).body, truth = on_line(1, 78.02 * i, 7802).body;
            assert_int_equal(found.frame.bits, i < 25 ? ship.bits : 0);
            assert_ok(vast_frames_transfer(frames, &found, truth.frame, seconds(i / 100.0), &found, NULL));
            assert_near(gap_between(&found.pos, &truth.pos), 0, 1e-4);
            assert_near(angle_between(found.rotation, truth.rotation), 0, 0.007);
        }
        vast_replicas_destroy(replicas);
    }
    vast_frames_destroy(frames);
}

// ---- Past the last packet

TEST(a_car_whose_packets_stop_goes_on_for_the_stated_time_and_then_stands) {
    const double limits_s[] = {0, 0.6, -1}, expected_s[] = {0.25, 0.6, 0};
    for (uint64_t round = 0; round < 6; round++) {
        vast_replicas *replicas = create((vast_replicas_desc){.extrapolate_s = limits_s[round / 2]});
        for (int i = -3; i <= 0; i++)
            deliver(replicas, i / 8.0, round % 2, (vast_wire_entity[]){on_line(1, 30 * (i / 8.0), 30)}, 1);
        for (int i = 0; i < 30; i++)
            assert_near(miss(replicas, i / 10.0, on_line(1, 30 * fmin(i / 10.0, expected_s[round / 2]), 0)), 0, 1e-3);
        assert_near(miss(replicas, 1e20, on_line(1, 30 * expected_s[round / 2], 0)), 0, 1e-3);
        assert_near(miss(replicas, -1e20, on_line(1, 30 * -3 / 8.0, 0)), 0, 1e-3);
        vast_replicas_destroy(replicas);
    }
}

TEST(a_crate_whose_packets_stop_stays_with_its_station_in_orbit) {
    for (uint64_t grade = 0; grade < 2; grade++) {
        vast_replicas *replicas = create((vast_replicas_desc){0});
        for (int i = -3; i <= 0; i++)
            deliver(replicas, i / 20.0, grade,
                    (vast_wire_entity[]){in_orbit(1, i / 20.0, 0, 0), in_orbit(2, i / 20.0, 5, 0)}, 2);
        // In 1.5 s it goes 3.4 km, and falls 8.1 m from a straight line.
        for (int i = -10; i <= 15; i++)
            assert_near(miss(replicas, i / 10.0, in_orbit(2, i / 10.0, 5, 0)), 0, grade ? 0.04 : 0.15);
        vast_replicas_destroy(replicas);
    }
}

TEST(a_knock_to_a_group_is_not_taken_for_an_acceleration) {
    vast_replicas *replicas = create((vast_replicas_desc){0});
    for (int i = -3; i <= 0; i++)
        deliver(replicas, i / 16.0, VAST_WIRE_SIMULATE, (vast_wire_entity[]){on_line(1, 125 * i, i ? 2000 : 1990)}, 1);
    assert_near(miss(replicas, 1, on_line(1, 1990, 0)), 0, 1e-3);
    vast_replicas_destroy(replicas);
}

// ---- The link

TEST(the_order_of_packets_and_their_repeats_make_no_difference) {
    enum { TICKS = 24, PACKETS = 2 * TICKS };
    static packet packets[PACKETS];
    vast_wire_entity group[] = {random_body(1, parse_pos(FAR), 9, (vast_dvec3){0}), climbing(0)};
    for (int i = 0; i < PACKETS; i++) {
        group[0] = random_body(2, parse_pos(FAR), 1, (vast_dvec3){0});
        packets[i] = packet_at((i >> 1) / 16.0, (uint64_t)i % 2, group, 2);
    }
    vast_replicas *orderly = create((vast_replicas_desc){0}), *shuffled = create((vast_replicas_desc){0});
    for (int i = 0; i < PACKETS; i++)
        take(orderly, &packets[i], 0);
    for (int i = 0; i < 2 * PACKETS; i++)
        take(shuffled, &packets[i % 2 ? (uint64_t)(i / 2 * 29 % PACKETS) : random_bits() % PACKETS], 0);
    for (uint64_t id = 1; id <= 2; id++) {
        vast_wire_entity a, b;
        vast_fixed time;
        for (int i = 0; i < 200; i++) {
            a = get(orderly, id, i / 100.0), b = get(shuffled, id, i / 100.0);
            assert_memory_equal(&a, &b, sizeof a);
        }
        assert_ok(vast_replicas_newest(orderly, id, &a, NULL));
        assert_ok(vast_replicas_newest(shuffled, id, &b, &time));
        assert_memory_equal(&a, &b, sizeof a);
        assert_near(vast_fixed_to_double(time), (TICKS - 1) / 16.0, 0);
    }
    vast_replicas_destroy(orderly);
    vast_replicas_destroy(shuffled);
}

TEST(prediction_never_starts_from_a_state_that_was_only_shown) {
    vast_replicas *replicas = create((vast_replicas_desc){0});
    vast_wire_entity entity = climbing(0);
    vast_fixed time;
    deliver(replicas, 0, VAST_WIRE_SHOW, &entity, 1);
    assert_int_equal(vast_replicas_newest(replicas, 1, &entity, &time), VAST_ERR_NOT_FOUND);
    deliver(replicas, 1, VAST_WIRE_SIMULATE, (vast_wire_entity[]){climbing(1)}, 1);
    deliver(replicas, 2, VAST_WIRE_SHOW, (vast_wire_entity[]){climbing(2)}, 1);
    assert_ok(vast_replicas_newest(replicas, 1, &entity, &time));
    assert_near(vast_fixed_to_double(time), 1, 0);
    assert_near(entity.walker.look.pitch, -0.5, 1e-4);
    vast_replicas_destroy(replicas);
}

static vast_wire_entity circling(uint64_t id, double time_s) {
    vast_wire_entity entity = on_line(id, 20 * cos(time_s + (double)id), 0);
    entity.body.pos = moved(entity.body.pos, 0, 0, 20 * sin(time_s + (double)id));
    entity.body.velocity = (vast_dvec3){-20 * sin(time_s + (double)id), 0, 20 * cos(time_s + (double)id)};
    return entity;
}

// The server sends 30 times a second, with a clock that is 0.1% fast. A packet takes 40 to 100 ms, or is lost.
TEST(over_a_bad_link_the_drawn_time_runs_evenly_and_a_steady_frame_allocates_nothing) {
    enum { FRAMES = 1800, IN_FLIGHT = 8 };
    static packet flying[IN_FLIGHT];
    double due_s[IN_FLIGHT] = {0}, drawn_s = 0;
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    vast_replicas *replicas = create((vast_replicas_desc){.host = &host});
    assert_true(update(replicas, 0).count == 0 && vast_fixed_to_double(update(replicas, 0).time) == 0);
    for (int frame = 0; frame < FRAMES; frame++) {
        const double now_s = 500 + frame / 60.0, server_s = 1e6 + frame * 1.001 / 60;
        if (frame % 2 == 0 && random_bits() % 5) {
            const vast_wire_entity group[] = {circling(1, server_s), circling(2, server_s)};
            flying[frame / 2 % IN_FLIGHT] = packet_at(server_s, VAST_WIRE_SHOW, group, 2);
            due_s[frame / 2 % IN_FLIGHT] = now_s + random_between(0.04, 0.1);
        }
        for (int i = 0; i < IN_FLIGHT; i++)
            if (due_s[i] > now_s - 1 / 60.0 && due_s[i] <= now_s)
                take(replicas, &flying[i], now_s);
        const vast_replicas_snapshot snapshot = update(replicas, now_s);
        const double time_s = vast_fixed_to_double(snapshot.time);
        if (frame == 120)
            heap.calls = 0;
        if (frame > 120) {
            assert_near((time_s - drawn_s) * 60, 1, 0.04);
            assert_near(server_s - time_s, 0.1 + 0.055, 0.015);
            assert_int_equal(snapshot.count, 2);
            const vast_wire_entity truth = circling(snapshot.entities[1].id, time_s);
            assert_near(gap_between(&snapshot.entities[1].body.pos, &truth.body.pos), 0, 0.4);
        }
        drawn_s = time_s;
    }
    assert_int_equal(heap.calls, 0);
    vast_replicas_destroy(replicas);
    assert_int_equal(heap.live_bytes, 0);
}

// At 30 m/s, round a bend of 100 m.
static vast_wire_entity cornering(double time_s) {
    const double angle = 0.3 * time_s;
    vast_wire_entity car = on_line(1, 100 * cos(angle), 0);
    car.body.pos = moved(car.body.pos, 0, 0, 100 * sin(angle));
    car.body.velocity = (vast_dvec3){-30 * sin(angle), 0, 30 * cos(angle)};
    car.body.rotation = vast_dquat_about((vast_dvec3){0, 1, 0}, -angle);
    return car;
}

// To and fro at up to 6 m/s, looking from side to side.
static vast_wire_entity dodging(double time_s) {
    return (vast_wire_entity){
        2, VAST_WIRE_WALKER,
        .walker = {.pos = on_line(2, 1.2 * sin(5 * time_s), 0).body.pos,
                   .velocity.x = 6 * cos(5 * time_s),
                   .look = {.up = {0, 1, 0}, .forward = {sin(sin(4 * time_s)), 0, cos(sin(4 * time_s))}},
                   .state = VAST_WALKER_GROUNDED}};
}

// The server sends 20 times a second. A packet takes 40 to 100 ms, and one in five is lost.
TEST(what_is_drawn_does_not_jump_when_a_packet_ends_a_guess) {
    enum { FRAMES = 7200, IN_FLIGHT = 8 };
    static packet flying[IN_FLIGHT];
    for (uint64_t grade = 0; grade < 2; grade++) {
        vast_replicas *replicas = create((vast_replicas_desc){0});
        double due_s[IN_FLIGHT] = {0}, kink_m[2] = {0}, off_m[2] = {0}, turn = 0;
        vast_body drawn[2][3] = {0};
        for (int frame = 0; frame < FRAMES; frame++) {
            const double now_s = 1 + frame / 60.0;
            if (frame % 3 == 0 && (frame == 0 || random_bits() % 5)) {
                const vast_wire_entity group[] = {cornering(now_s), dodging(now_s)};
                flying[frame / 3 % IN_FLIGHT] = packet_at(now_s, grade, group, 2);
                due_s[frame / 3 % IN_FLIGHT] = now_s + random_between(0.04, 0.1);
            }
            for (int i = 0; i < IN_FLIGHT; i++)
                if (due_s[i] > now_s - 1 / 60.0 && due_s[i] <= now_s)
                    take(replicas, &flying[i], now_s);
            const vast_replicas_snapshot snapshot = update(replicas, now_s);
            const double time_s = vast_fixed_to_double(snapshot.time);
            const vast_pos truth[] = {cornering(time_s).body.pos, dodging(time_s).walker.pos};
            for (size_t i = 0; i < snapshot.count; i++) {
                vast_body *last = drawn[i];
                last[2] = last[1], last[1] = last[0], last[0] = snapshot.entities[i].body;
                if (frame < 120)
                    continue;
                kink_m[i] = fmax(kink_m[i], distance_between(vast_pos_diff(&last[0].pos, &last[1].pos),
                                                             vast_pos_diff(&last[1].pos, &last[2].pos)));
                off_m[i] = fmax(off_m[i], gap_between(&last[0].pos, &truth[i]));
                turn = fmax(turn, angle_between(last[0].rotation, last[1].rotation));
            }
        }
        // By `vast_replicas_get`, which eases nothing, the kinks reach 0.3 and 0.6 m, and the turns 0.4 rad.
        assert_true(kink_m[0] < 0.08 && kink_m[1] < 0.18 && turn < 0.12);
        assert_true(off_m[0] < 0.5 && off_m[1] < 1);
        vast_replicas_destroy(replicas);
    }
}

TEST(a_wrong_guess_is_eased_out_in_a_fifth_of_a_second_unless_a_teleport_ends_it) {
    // A car stops as its packets do. When they come again it is still there, or is put elsewhere at once or soon.
    const int teleport_ticks[] = {99, 10, 12};
    for (size_t round = 0; round < COUNT(teleport_ticks); round++) {
        vast_replicas *replicas = create((vast_replicas_desc){.delay_s = 0.02});
        for (int tick = 0; tick < 20; tick++) {
            const int put = teleport_ticks[round];
            const vast_wire_entity car = on_line(1, tick >= put ? 500 : fmin(tick, 5), tick <= 5 ? 20 : 0);
            if (tick <= 5 || tick >= 10)
                deliver(replicas, tick / 20.0, VAST_WIRE_SIMULATE, &car, 1);
            const vast_replicas_snapshot snapshot = update(replicas, tick / 20.0 + 0.025);
            const double off_m = miss(replicas, vast_fixed_to_double(snapshot.time), *snapshot.entities);
            if (tick >= 10 && tick < 13 && tick < put)
                assert_near(off_m, 13 - tick, 0.1);
            else
                assert_near(off_m, 0, 1e-6);
        }
        vast_replicas_destroy(replicas);
    }
}

TEST(a_client_recovers_from_a_server_whose_time_jumps_either_way) {
    for (int way = -1; way <= 1; way += 2) {
        vast_replicas *replicas = create((vast_replicas_desc){0});
        for (int tick = 0; tick < 200; tick++) {
            const double now_s = tick / 20.0, server_s = 5000 + now_s + (tick >= 100 ? way * 3600 : 0);
            const packet p = packet_at(server_s, VAST_WIRE_SIMULATE, (vast_wire_entity[]){circling(1, server_s)}, 1);
            take(replicas, &p, now_s);
            const vast_replicas_snapshot snapshot = update(replicas, now_s);
            if (tick < 145)
                continue;
            const vast_wire_entity truth = circling(1, server_s - 0.1);
            assert_near(vast_fixed_to_double(snapshot.time), server_s - 0.1, 1e-6);
            assert_int_equal(snapshot.count, 1);
            assert_near(gap_between(&snapshot.entities->body.pos, &truth.body.pos), 0, 1e-3);
        }
        vast_replicas_destroy(replicas);
    }
}

TEST(the_ids_that_are_there_are_those_that_came_lately) {
    enum { IDS = 60 };
    int heard[IDS] = {0};
    vast_replicas *replicas = create((vast_replicas_desc){.forget_s = 0.53, .history = 3});
    for (int tick = 100; tick < 500; tick++) {
        vast_wire_entity group[IDS], found;
        size_t count = 0, alive = 0;
        for (uint64_t id = 0; id < IDS; id++)
            if (random_bits() % 8 == 0)
                group[count++] = on_line(id << 40, (double)id, 0), heard[id] = tick;
        deliver(replicas, tick / 16.0, VAST_WIRE_SHOW, group, count);
        const vast_replicas_snapshot snapshot = update(replicas, tick / 16.0);
        uint64_t listed = 0;
        for (const vast_wire_entity *e = snapshot.entities; e && e < snapshot.entities + snapshot.count; e++) {
            listed |= (uint64_t)1 << (e->id >> 40);
            found = on_line(0, (double)(e->id >> 40), 0);
            assert_near(gap_between(&e->body.pos, &found.body.pos), 0, 0.014);
        }
        for (uint64_t id = 0; id < IDS; id++) {
            const bool expected = tick - heard[id] <= 8;
            alive += expected;
            assert_int_equal(listed >> id & 1, expected);
            assert_int_equal(vast_replicas_get(replicas, id << 40, snapshot.time, NULL, &found, NULL),
                             expected ? VAST_OK : VAST_ERR_NOT_FOUND);
        }
        assert_int_equal(snapshot.count, alive);
    }
    vast_replicas_destroy(replicas);
}

TEST(a_very_late_packet_does_not_bring_back_what_was_forgotten) {
    vast_replicas *replicas = create((vast_replicas_desc){0});
    const vast_wire_entity group[] = {on_line(1, 0, 0), on_line(2, 5, 0)};
    const packet first = packet_at(0, VAST_WIRE_SHOW, group, 2);
    take(replicas, &first, 0);
    for (int tick = 1; tick < 80; tick++) {
        deliver(replicas, tick / 16.0, VAST_WIRE_SHOW, group, 1);
        if (tick > 33)
            take(replicas, &first, tick / 16.0);
        const vast_replicas_snapshot snapshot = update(replicas, tick / 16.0);
        assert_int_equal(snapshot.count, tick <= 32 ? 2 : 1);
        assert_near(vast_fixed_to_double(snapshot.time), tick / 16.0 - 0.1, 1e-6);
    }
    vast_replicas_destroy(replicas);
}

TEST(a_sender_of_ever_new_ids_cannot_take_more_than_the_stated_memory) {
    enum { EACH = 256 };
    static vast_wire_entity group[EACH];
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    vast_replicas *replicas = create((vast_replicas_desc){.host = &host});
    size_t taken = 0;
    for (uint64_t tick = 0; tick < 100; tick++) {
        for (uint64_t i = 0; i < EACH; i++)
            group[i].id = tick * EACH + i;
        const double now_s = (double)tick / 16;
        const packet p = packet_at(now_s, VAST_WIRE_SHOW, group, EACH);
        const size_t before = update(replicas, now_s).count;
        const vast_result result = vast_replicas_receive(replicas, p.bytes, p.size, now_s, NULL);
        assert_int_equal(result, before + EACH <= 4096 ? VAST_OK : VAST_ERR_LIMIT);
        taken += result == VAST_OK;
        assert_true(heap.live_bytes <= 4096 * 6000);
    }
    assert_in_range(taken, 40, 60);
    vast_replicas_destroy(replicas);
}

TEST(a_packet_that_is_refused_changes_nothing) {
    test_heap heap = {0};
    const vast_host host = test_host(&heap);
    vast_replicas *replicas = create((vast_replicas_desc){.host = &host, .max_entities = 2});
    const vast_wire_entity later[] = {on_line(1, 70, 0), on_line(2, 80, 0), on_line(3, 90, 0)};
    deliver(replicas, 10, VAST_WIRE_SIMULATE, (vast_wire_entity[]){on_line(1, 0, 1)}, 1);
    const vast_replicas_snapshot before = update(replicas, 10.2);
    const vast_wire_entity entity = before.entities[0];

    packet p = packet_at(99, VAST_WIRE_SIMULATE, later, 3);
    assert_int_equal(vast_replicas_receive(replicas, p.bytes, p.size, 10.2, NULL), VAST_ERR_LIMIT);
    p = packet_at(99, VAST_WIRE_SIMULATE, later, 2);
    assert_int_equal(vast_replicas_receive(replicas, p.bytes, p.size, NAN, NULL), VAST_ERR_ARGUMENT);
    heap.refuse_call = heap.calls + 1;
    assert_int_equal(vast_replicas_receive(replicas, p.bytes, p.size, 10.2, NULL), VAST_ERR_MEMORY);
    for (size_t bit = 0; bit < 8 * p.size; bit++) {
        assert_int_equal(vast_replicas_receive(replicas, p.bytes, bit / 8, 10.2, NULL), VAST_ERR_CORRUPT);
        p.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_int_equal(vast_replicas_receive(replicas, p.bytes, p.size, 10.2, NULL), VAST_ERR_CORRUPT);
        p.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    p.size--;
    reseal(&p);
    assert_int_equal(vast_replicas_receive(replicas, p.bytes, p.size, 10.2, NULL), VAST_ERR_CORRUPT);

    const vast_replicas_snapshot after = update(replicas, 10.2);
    assert_int_equal(after.count, 1);
    assert_memory_equal(&after.time, &before.time, sizeof after.time);
    assert_memory_equal(after.entities, &entity, sizeof entity);
    vast_replicas_destroy(replicas);
}

static vast_result receive_many(const vast_host *host) {
    vast_replicas *replicas;
    vast_result result =
        vast_replicas_create(&(vast_replicas_desc){sizeof(vast_replicas_desc), .host = host}, &replicas, NULL);
    if (result != VAST_OK)
        return result;
    for (uint64_t id = 0; id < 20 && result == VAST_OK; id++) {
        const packet p = packet_at(0, VAST_WIRE_SHOW, (vast_wire_entity[]){on_line(id, 0, 0)}, 1);
        result = vast_replicas_receive(replicas, p.bytes, p.size, 0, NULL);
        assert_int_equal(update(replicas, 0).count, id + (result == VAST_OK));
    }
    vast_replicas_destroy(replicas);
    return result;
}

TEST(each_refused_allocation_is_reported_and_leaks_nothing) {
    sweep_allocations(receive_many);
}

TEST(settings_that_make_no_sense_are_refused) {
    vast_replicas_desc bad[] = {
        {.delay_s = NAN}, {.extrapolate_s = INFINITY}, {.forget_s = -1}, {.history = 2}, {.history = 1025}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        vast_replicas *replicas = NULL;
        bad[i].struct_size = sizeof *bad;
        assert_int_equal(vast_replicas_create(&bad[i], &replicas, NULL), VAST_ERR_ARGUMENT);
        assert_null(replicas);
    }
}

RUN_TESTS(CASE(a_craft_in_orbit_sent_3_s_apart_is_within_a_tenth_of_a_millimetre_between),
          CASE(what_is_only_shown_follows_its_group_round_an_orbit_even_as_it_changes_group),
          CASE(a_clock_error_of_50_ms_moves_a_station_by_5_mm_from_the_ship_that_docks),
          CASE(a_wheel_makes_all_its_turns_between_packets_and_what_is_only_shown_goes_the_short_way),
          CASE(a_walker_climbs_a_slope_evenly_and_turns_its_head),
          CASE(a_body_at_rest_does_not_tremble_between_packets_or_after_them),
          CASE(a_teleport_is_not_smeared_if_it_is_counted_or_no_speed_explains_it),
          CASE(a_bullet_that_is_only_shown_is_not_taken_for_a_teleport),
          CASE(a_body_that_leaves_a_ships_frame_keeps_to_its_path),
          CASE(a_car_whose_packets_stop_goes_on_for_the_stated_time_and_then_stands),
          CASE(a_crate_whose_packets_stop_stays_with_its_station_in_orbit),
          CASE(a_knock_to_a_group_is_not_taken_for_an_acceleration),
          CASE(the_order_of_packets_and_their_repeats_make_no_difference),
          CASE(prediction_never_starts_from_a_state_that_was_only_shown),
          CASE(over_a_bad_link_the_drawn_time_runs_evenly_and_a_steady_frame_allocates_nothing),
          CASE(what_is_drawn_does_not_jump_when_a_packet_ends_a_guess),
          CASE(a_wrong_guess_is_eased_out_in_a_fifth_of_a_second_unless_a_teleport_ends_it),
          CASE(a_client_recovers_from_a_server_whose_time_jumps_either_way),
          CASE(the_ids_that_are_there_are_those_that_came_lately),
          CASE(a_very_late_packet_does_not_bring_back_what_was_forgotten),
          CASE(a_sender_of_ever_new_ids_cannot_take_more_than_the_stated_memory),
          CASE(a_packet_that_is_refused_changes_nothing), CASE(each_refused_allocation_is_reported_and_leaks_nothing),
          CASE(settings_that_make_no_sense_are_refused))
