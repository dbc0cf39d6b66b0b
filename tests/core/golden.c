// Hashes of what the library works out, which every platform must match: see docs/ports.md.
// The inputs use no function of libm that may differ, and never two random draws in one expression, whose order C
// leaves open.
#include "support/test.h"

#include <vast/motion.h>
#include <vast/space/phase.h>
#include <vast/track.h>

#define SUN_GM 1.32712440018e20

static uint64_t hash;

// For values with no padding.
#define MIX(value) (hash = vast_hash(hash, &(value), sizeof(value)))

static double random_size(int least_power, int most_power) {
    int power = least_power + (int)(random_bits() % (unsigned)(most_power - least_power));
    return ldexp(random_between(1, 2), power);
}

static void mix_positions(void) {
    for (int i = 0; i < 5000; i++) {
        vast_pos a = random_pos(), b = random_pos(), near[2] = {0}, corner = {0};
        vast_dvec3 step = random_vector(random_size(-40, 96)), difference = vast_pos_diff(&a, &b), offset = {0};
        vast_result added = vast_pos_add(&a, &step, &near[0]), summed = vast_pos_sum(&a, &b, &near[1]);
        MIX(added), MIX(summed), MIX(near), MIX(difference);

        vast_vec3 local[2];
        vast_pos_to_local(&a, random_size(-60, 20), near, COUNT(near), local);
        double phase = vast_phase_wave(&a, &step, b.x, random_between(-500, 500));
        MIX(local), MIX(phase);

        char text[VAST_POS_TEXT_SIZE];
        vast_pos_format(&a, text);
        hash = vast_hash(hash, text, strlen(text));

        vast_grid grid = {.origin.x = b.x, .cell_m.x = random_size(-10, 50)};
        vast_cell_key key = {0};
        if (vast_grid_locate(&grid, (uint32_t)i % 8, &(vast_pos){.x = a.x}, &key, &offset) == VAST_OK)
            vast_grid_corner(&grid, &key, &corner);
        MIX(key.x), MIX(offset), MIX(corner);
    }
    vast_pos parsed = parse_pos("26000ly+1.5mm, 1.234567890123456789Gly-3ft, 2.5e-3pc+1au+0.1µm");
    MIX(parsed);
}

static vast_orbit random_orbit(double eccentricity) {
    vast_orbit_elements elements = {.struct_size = sizeof elements, .gm = SUN_GM, .eccentricity = eccentricity};
    vast_dvec3 angles = random_vector(3);
    elements.inclination = angles.x, elements.ascending_node = angles.y, elements.periapsis_argument = angles.z;
    elements.periapsis_m = random_size(33, 42);
    elements.mean_anomaly = eccentricity == 1 ? 0 : random_between(-3, 3);
    vast_orbit orbit;
    assert_ok(vast_orbit_from_elements(&elements, &orbit, NULL));
    return orbit;
}

static void mix_orbits(void) {
    const double eccentricities[] = {0, 0.0167, 0.5, 0.999999, 1, 1.000001, 1.2, 30};
    for (size_t i = 0; i < 100 * COUNT(eccentricities); i++) {
        vast_orbit orbit = random_orbit(eccentricities[i % COUNT(eccentricities)]);
        vast_fixed period = vast_orbit_period(&orbit);
        vast_pos pos;
        vast_dvec3 velocity;
        assert_ok(vast_orbit_at(&orbit, seconds(random_size(0, 45)), &pos, &velocity, NULL));
        MIX(orbit), MIX(period), MIX(pos), MIX(velocity);
    }
}

static void mix_frames(void) {
    enum { FRAMES = 24 };
    vast_frames *frames;
    vast_frame tree[FRAMES] = {{0}};
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    for (size_t i = 1; i < FRAMES; i++) {
        vast_orbit orbit = random_orbit(0.3);
        vast_frame_motion motion = {.struct_size = sizeof motion, .orbit = i % 3 ? NULL : &orbit};
        assert_ok(vast_pos_add(&motion.pos, (vast_dvec3[]){random_vector(random_size(0, 68))}, &motion.pos));
        motion.rotation = random_rotation();
        motion.velocity = random_vector(1e4);
        motion.spin_axis = random_vector(1);
        motion.spin_period = seconds(i % 2 ? random_size(4, 30) : 0);
        assert_ok(vast_frames_add(frames, i, tree[random_bits() % i], &motion, &tree[i], NULL));
    }
    for (size_t i = 0; i < 1000; i++) {
        vast_body body = {.frame = tree[i % FRAMES], .rotation = random_rotation()};
        body.velocity = random_vector(300);
        vast_fixed time = seconds(random_size(0, 40));
        assert_ok(vast_frames_transfer(frames, &body, tree[random_bits() % FRAMES], time, &body, NULL));
        MIX(body.pos), MIX(body.rotation), MIX(body.velocity), MIX(body.spin);
    }
    vast_frames_destroy(frames);
}

static vast_result hillside(void *user, double u_m, double v_m, vast_ground *out, vast_error *error) {
    (void)user, (void)error;
    *out = (vast_ground){u_m * v_m / 200, v_m / 256};
    return VAST_OK;
}

static void mix_scatter(void) {
    static vast_placement plants[4000];
    vast_scatter_rule rule = {.struct_size = sizeof rule, .per_hectare = 400, .min_scale = 0.5, .max_scale = 2};
    rule.max_slope = 0.9, rule.max_altitude_m = 200, rule.fade_m = 30, rule.clump_m = 64, rule.bare_share = 0.3;
    rule.max_tilt = 0.4;
    for (int i = 0; i < 6; i++) {
        vast_scatter_cell cell = {.struct_size = sizeof cell, .v = -i, .size_m = 256, .ground = hillside};
        cell.u = (int64_t)(random_bits() >> (1 + 12 * i));
        rule.key = random_bits(), rule.spacing_m = i % 2 * 3;
        size_t count;
        assert_ok(vast_scatter_grow(&rule, &cell, plants, COUNT(plants), &count, NULL));
        assert_in_range(count, 100, COUNT(plants));
        for (const vast_placement *plant = plants; plant < plants + count; plant++)
            MIX(plant->id), MIX(plant->pos), MIX(plant->rotation), MIX(plant->scale);
    }
}

static void mix_stands(void) {
    static vast_placement plants[4000];
    const vast_species species[] = {{sizeof *species, .shape = {VAST_SHAPE_CAPSULE, 0.3f, {0.1f, 0, 0}, {0, 9, 0.3f}}},
                                    {sizeof *species, .shape = {VAST_SHAPE_BOX, 0, {-2, 0, -0.4f}, {2, 1, 0.4f}}},
                                    {sizeof *species}};
    const vast_scatter_rule rules[] = {{sizeof *rules, 1, 1, 0, 150, 0.5, 2, .spacing_m = 2},
                                       {sizeof *rules, 2, 2, 0, 400, 0.5, 2, .max_slope = 0.45, .max_tilt = 0.1},
                                       {sizeof *rules, 3, 2, 0, 150, .spacing_m = 3, .clump_m = 32, .bare_share = 0.3},
                                       {sizeof *rules, 4, 2, 1, 60, .max_altitude_m = 50, .fade_m = 20},
                                       {sizeof *rules, 5, 2, 2, 500}};
    const vast_scatter_stand stand = {sizeof stand, NULL, rules, COUNT(rules), species, COUNT(species)};
    for (int i = 0; i < 4; i++) {
        const vast_scatter_cell cell = {sizeof cell,        i % 2 ? i - 1 : INT64_MIN + i, -i, 128,
                                        .ground = hillside, .wrap_u = i % 2 ? 3 : 0};
        size_t count;
        assert_ok(vast_scatter_grow_stand(&stand, &cell, plants, COUNT(plants), &count, NULL));
        assert_in_range(count, 1000, COUNT(plants));
        for (const vast_placement *plant = plants; plant < plants + count; plant++)
            MIX(plant->id), MIX(plant->pos), MIX(plant->rotation), MIX(plant->scale);
    }
}

static void mix_track(void) {
    const double lengths_m[] = {20, 33.3, 7.125};
    const vast_track_preset presets[] = {
        {sizeof *presets, 3, 2, 9, 0}, {sizeof *presets, 1, 1, 4, 0}, {sizeof *presets, 0.5, 5, 20, 1}};
    const vast_track_trigger trigger = {.struct_size = sizeof trigger, .start_m = 3, .length_m = 11, .presets = 3};
    vast_track_desc desc = {.struct_size = sizeof desc, .seed = 5, .direction = {1, 2, -3}};
    desc.lengths_m = lengths_m, desc.length_count = COUNT(lengths_m);
    desc.presets = presets, desc.preset_count = COUNT(presets);
    desc.triggers = &trigger, desc.trigger_count = 1;
    const vast_drift drift = {.struct_size = sizeof drift, .seed = 6, .curves = {{1e-3f, 0, 0}, {0, 5e-4f, 0}}};
    vast_track *track;
    assert_ok(vast_track_create(&desc, &track, NULL));
    vast_pos rider = moved((vast_pos){0}, 1e15, 2e15, -3e15);
    for (int i = 0; i < 500; i++) {
        double step = random_between(-10, 30);
        rider = moved(rider, step, 2 * step, -3 * step);
        vast_track_news news = {.struct_size = sizeof news};
        assert_ok(vast_track_update(track, &rider, &news, NULL));
        for (vast_track_crossing crossing; vast_track_next_crossing(track, &crossing);)
            MIX(crossing);
        vast_bend bend;
        assert_ok(vast_drift_bend(&drift, news.distance, (vast_vec3){0}, &bend, NULL));
        vast_vec3 drawn = vast_bend_point(&bend, (vast_vec3){3, 1, -400});
        MIX(news.distance),
            hash = vast_hash(hash, vast_track_segment(track, news.rider), offsetof(vast_segment, reserved)), MIX(drawn);
    }
    vast_track_destroy(track);
}

static void collide(void *user, vast_probe *probe) {
    vast_cylinder *ring = user;
    vast_cylinder_collide(ring, probe);
    vast_pos crate = moved(ring->centre, 4, -ring->radius_m, 0);
    vast_dvec3 centre = vast_pos_diff(&crate, &probe->centre);
    vast_probe_box(probe, &centre, &(vast_dquat){0, 0, 0.28, 0.96}, &(vast_dvec3){1, 0.5, 4});
}

// A minute of running and jumping inside a spinning ring, where any difference grows.
static void mix_walker(void) {
    vast_cylinder ring = {parse_pos("26000ly,0,0"), {0, 0, 1}, .radius_m = 30, .width_m = 8, .closed = 1};
    vast_gravity_field field = {sizeof field, VAST_GRAVITY_SPIN_TRUE, ring.centre, .spin_rad_s = 0.57};
    vast_gravity *gravity;
    assert_ok(vast_gravity_create(NULL, &field, 1, &gravity, NULL));
    vast_walker_desc desc = {.struct_size = sizeof desc, .gravity = gravity, .collide = collide, .user = &ring};
    vast_walker walker = {.pos = moved(ring.centre, 0, 1 - ring.radius_m, 0), .look.forward.x = 1};
    uint64_t landings = 0;
    for (int tick = 0; tick < 3600; tick++) {
        vast_walker_input input = {.forward = 1, .speed_m_s = 4, .jump_m_s = tick % 200 == 199 ? 5 : 0};
        vast_walker_events events;
        assert_ok(vast_look_turn(&walker.look, NULL, random_between(-0.05, 0.05), 0.001, 1. / 60, NULL));
        assert_ok(vast_walker_step(&walker, &desc, &input, 1. / 60, &events, NULL));
        landings += events.landed != 0;
        MIX(walker.pos), MIX(walker.velocity), MIX(walker.look), MIX(walker.state);
    }
    assert_true(landings > 10);
    vast_gravity_destroy(gravity);
}

static vast_wire_entity random_entity(uint64_t id, const vast_pos *centre) {
    vast_wire_entity entity = {.id = id, .kind = id % 3 == 1, .tag = random_bits() % 5};
    assert_ok(vast_pos_add(centre, (vast_dvec3[]){random_vector(1)}, &entity.body.pos));
    entity.body.rotation = random_rotation();
    entity.body.velocity = vast_dvec3_along(random_vector(10), (vast_dvec3){0.6, 0, -0.8}, id % 7 == 6 ? 0 : 7800);
    entity.body.spin = random_vector(20);
    entity.walker = (vast_walker){.pos = entity.body.pos, .velocity = entity.body.velocity, .state = id % 4};
    entity.walker.look.up = entity.walker.floor.normal = random_vector(1);
    entity.walker.look.pitch = random_between(-1.5, 1.5);
    entity.walker.floor.velocity = entity.body.velocity;
    return entity;
}

// The bytes of packets, and where a client then has their entities.
static void mix_wire(void) {
    static vast_wire_entity entities[60];
    vast_replicas *replicas;
    assert_ok(vast_replicas_create(NULL, &replicas, NULL));
    for (int tick = 0; tick < 24; tick++) {
        const vast_pos centre = moved(parse_pos("26000ly,-3ly,1m"), 292.5 * tick, 0, -390.0 * tick);
        for (size_t i = 0; i < COUNT(entities); i++)
            entities[i] = random_entity(i * i, &centre);
        const vast_wire_group group = {sizeof group,         NULL, entities, COUNT(entities), seconds(tick / 16.0),
                                       .grade = tick / 6 % 2};
        for (size_t next = 0, size; next < group.count;) {
            uint8_t bytes[600];
            assert_ok(vast_wire_write(&group, &next, bytes, sizeof bytes, &size, NULL));
            hash = vast_hash(hash, bytes, size);
            if (tick % 12 < 9)
                assert_ok(vast_replicas_receive(replicas, bytes, size, tick / 16.0 + random_between(0, 0.02), NULL));
        }
        vast_replicas_snapshot snapshot;
        assert_ok(vast_replicas_update(replicas, tick / 16.0 + 0.02, &snapshot, NULL));
        MIX(snapshot.time);
        hash = vast_hash(hash, snapshot.entities, snapshot.count * sizeof *snapshot.entities);
    }
    vast_replicas_destroy(replicas);
}

// Each part has its own hash, so a change that is meant for one cannot hide a change in another.
TEST(every_platform_gets_the_same_bits) {
    const struct {
        const char *name;
        void (*mix)(void);
        uint64_t golden;
    } parts[] = {{"positions", mix_positions, 0x96bc44f584240125}, {"orbits", mix_orbits, 0xc517bd8bb0e51d6f},
                 {"frames", mix_frames, 0x4584fe308e99242d},       {"scatter", mix_scatter, 0xf128ad441415e13b},
                 {"track", mix_track, 0x789443b36cc61c9c},         {"walker", mix_walker, 0xf29642b3d491f51b},
                 {"stands", mix_stands, 0xf48f580d7bf8d507},       {"wire", mix_wire, 0xfabd7b0b83cb38bb}};
    int differing = 0;
    for (size_t i = 0; i < COUNT(parts); i++) {
        hash = 0;
        parts[i].mix();
        print_error("%016llx %s%s\n", (unsigned long long)hash, parts[i].name,
                    hash == parts[i].golden ? "" : " differs");
        differing += hash != parts[i].golden;
    }
    assert_int_equal(differing, 0);
}

RUN_TESTS(CASE(every_platform_gets_the_same_bits))
