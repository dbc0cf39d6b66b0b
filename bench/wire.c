// Bytes for each of a hundred tumbling bodies, 26,000 ly out, with their ids, the header and the checksum.
#include "base/number.h"
#include "support/bench.h"

#include <stdio.h>

enum { BODIES = 100, IDS_IN_THE_WORLD = 10000, GROUPS = 50, MTU = 1200, MOST_PACKETS = 8, ROUNDS = 31, CALLS = 20 };

typedef struct scene {
    vast_dvec3 half_m; // Of the box that they are spread over.
    double group_m_s, own_m_s, spin_rad_s;
} scene;

// A wreck in orbit, a blast in a yard on the ground, and a field of debris that is wider than any island.
static const scene ORBIT = {{50, 50, 50}, 7800, 10, 6}, GROUND = {{100, 10, 100}, 0, 10, 6};
static const scene WIDE = {{5000, 5000, 5000}, 7800, 100, 6};

typedef struct trial {
    vast_wire_entity sent[BODIES], got[BODIES];
    vast_wire_group group;
    size_t packet_count, sizes[MOST_PACKETS];
    uint8_t packets[MOST_PACKETS][VAST_WIRE_MAX_BYTES];
    vast_replicas *replicas;
} trial;

typedef struct worst {
    double bytes, m, rad, m_s, rad_s;
} worst;

static vast_dvec3 random_in(uint64_t *luck, vast_dvec3 half) {
    double x = random_range(luck, -half.x, half.x), y = random_range(luck, -half.y, half.y);
    return (vast_dvec3){x, y, random_range(luck, -half.z, half.z)};
}

static vast_dvec3 random_within(uint64_t *luck, double reach) {
    return random_in(luck, (vast_dvec3){reach, reach, reach});
}

static uint64_t unused_id(const trial *t, size_t count, uint64_t *luck) {
    for (;;) {
        uint64_t id = (uint64_t)random_range(luck, 0, IDS_IN_THE_WORLD);
        size_t i = 0;
        while (i < count && t->sent[i].id != id)
            i++;
        if (i == count)
            return id;
    }
}

static void scatter(trial *t, const scene *s, uint64_t grade, uint64_t *luck) {
    vast_pos centre;
    must(vast_pos_parse("15011ly,15011ly,-15011ly", &centre, NULL));
    const vast_dvec3 heading = vast_dvec3_unit(random_within(luck, 1));
    for (size_t i = 0; i < BODIES; i++) {
        t->sent[i] = (vast_wire_entity){.id = unused_id(t, i, luck)};
        vast_body *body = &t->sent[i].body;
        const vast_dvec3 offset = random_in(luck, s->half_m), axis = random_within(luck, 1);
        must(vast_pos_add(&centre, &offset, &body->pos));
        body->rotation = vast_dquat_about(axis, random_range(luck, 0, 2 * M_PI));
        body->velocity = vast_dvec3_along(random_within(luck, s->own_m_s), heading, s->group_m_s);
        body->spin = random_within(luck, s->spin_rad_s);
    }
    t->group = (vast_wire_group){sizeof t->group, .entities = t->sent, .count = BODIES, .grade = grade};
    must(vast_fixed_from_double(random_range(luck, 1e6, 3e7), &t->group.time));
}

static size_t encode(trial *t, size_t capacity) {
    size_t bytes = 0;
    t->packet_count = 0;
    for (size_t next = 0; next < BODIES && t->packet_count < MOST_PACKETS; bytes += t->sizes[t->packet_count++])
        must(
            vast_wire_write(&t->group, &next, t->packets[t->packet_count], capacity, &t->sizes[t->packet_count], NULL));
    return bytes;
}

static size_t decode(trial *t) {
    size_t count = 0;
    for (size_t i = 0; i < t->packet_count; i++) {
        vast_wire_group group = {.struct_size = sizeof group};
        must(vast_wire_read(NULL, t->packets[i], t->sizes[i], t->got + count, BODIES - count, &group, NULL));
        count += group.count;
    }
    return count;
}

static double longest_part(vast_dvec3 v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

static void compare(const vast_body *a, const vast_body *b, worst *w) {
    const vast_dquat turn = vast_dquat_multiply(a->rotation, vast_dquat_inverse(b->rotation));
    w->m = fmax(w->m, longest_part(vast_pos_diff(&a->pos, &b->pos)));
    w->rad = fmax(w->rad, 2 * atan2(vast_dvec3_length((vast_dvec3){turn.x, turn.y, turn.z}), fabs(turn.w)));
    w->m_s = fmax(w->m_s, longest_part(vast_dvec3_along(a->velocity, b->velocity, -1)));
    w->rad_s = fmax(w->rad_s, longest_part(vast_dvec3_along(a->spin, b->spin, -1)));
}

// Raises `w` to the worst of many groups. False if a body did not arrive.
static bool measure(trial *t, const scene *s, uint64_t grade, size_t capacity, worst *w) {
    uint64_t luck = 1;
    for (int round = 0; round < GROUPS; round++) {
        scatter(t, s, grade, &luck);
        w->bytes = fmax(w->bytes, (double)encode(t, capacity) / BODIES);
        const size_t count = decode(t);
        qsort(t->got, count, sizeof *t->got, compare_words);
        for (const vast_wire_entity *sent = t->sent; sent < t->sent + BODIES; sent++) {
            const vast_wire_entity *got = bsearch(sent, t->got, count, sizeof *t->got, compare_words);
            if (!got)
                return false;
            compare(&sent->body, &got->body, w);
        }
    }
    return true;
}

static void run_encode(void *user, size_t call) {
    (void)call;
    encode(user, VAST_WIRE_MAX_BYTES);
}

static void run_decode(void *user, size_t call) {
    (void)call;
    decode(user);
}

// A frame in which a packet comes, and every body is placed between two of its states.
static void run_client(void *user, size_t call) {
    (void)call;
    trial *t = user;
    vast_replicas_snapshot snapshot;
    must(vast_replicas_receive(t->replicas, t->packets[0], t->sizes[0], 0, NULL));
    must(vast_replicas_update(t->replicas, 0, &snapshot, NULL));
}

static void send_a_past(trial *t, double seconds) {
    for (int tick = 0; tick < 4; tick++) {
        must(vast_fixed_add(t->group.time, seconds, &t->group.time));
        for (vast_wire_entity *e = t->sent; e < t->sent + BODIES; e++) {
            const vast_dvec3 travel = vast_dvec3_along((vast_dvec3){0}, e->body.velocity, seconds);
            const vast_dquat turn = vast_dquat_about(e->body.spin, vast_dvec3_length(e->body.spin) * seconds);
            must(vast_pos_add(&e->body.pos, &travel, &e->body.pos));
            e->body.rotation = vast_dquat_multiply(turn, e->body.rotation);
        }
        run_encode(t, 0);
        run_client(t, 0);
    }
}

static void report_of(const char *what, uint64_t grade, const char *unit, double value, double target) {
    char key[80];
    snprintf(key, sizeof key, "%s_to_%s%s", what, grade == VAST_WIRE_SHOW ? "show" : "simulate", unit);
    if (target)
        report_at_most(key, value, target);
    else
        report(key, value);
}

static void time_grade(trial *t, uint64_t grade) {
    uint64_t luck = 1;
    scatter(t, &ORBIT, grade, &luck);
    must(vast_replicas_create(NULL, &t->replicas, NULL));
    send_a_past(t, 1.0 / 15);
    method methods[] = {{run_encode, t, 0}, {run_decode, t, 0}, {run_client, t, 0}};
    race_warm(methods, COUNT_OF(methods), ROUNDS, CALLS);
    report_of("encode", grade, "_ns", methods[0].seconds * 1e9 / BODIES, 0);
    report_of("decode", grade, "_ns", methods[1].seconds * 1e9 / BODIES, 0);
    report_of("receive_and_place", grade, "_ns", methods[2].seconds * 1e9 / BODIES, 0);
    vast_replicas_destroy(t->replicas);
}

static bool run_grade(trial *t, uint64_t grade) {
    const bool show = grade == VAST_WIRE_SHOW;
    worst whole = {0}, cut = {0}, wide = {0};
    if (!measure(t, &ORBIT, grade, VAST_WIRE_MAX_BYTES, &whole) ||
        !measure(t, &GROUND, grade, VAST_WIRE_MAX_BYTES, &whole) || !measure(t, &ORBIT, grade, MTU, &cut) ||
        !measure(t, &GROUND, grade, MTU, &cut) || !measure(t, &WIDE, grade, VAST_WIRE_MAX_BYTES, &wide))
        return false;
    report_of("bytes", grade, "", whole.bytes, show ? 11 : 28);
    report_of("bytes", grade, "_in_packets_of_1200", cut.bytes, 0);
    report_of("bytes", grade, "_10_km_wide", wide.bytes, 0);
    report_of("error", grade, "_m", fmax(whole.m, wide.m), show ? 0.008 : 0.00004);
    report_of("error", grade, "_rad", fmax(whole.rad, wide.rad), show ? 0.007 : 0.001);
    if (!show) {
        report_of("error", grade, "_m_s", fmax(whole.m_s, wide.m_s), 0.00002);
        report_of("error", grade, "_rad_s", fmax(whole.rad_s, wide.rad_s), 0.002);
    }
    time_grade(t, grade);
    return true;
}

bool bench_wire(vast_error *error) {
    trial *t = allocate(1, sizeof *t);
    report("bytes_exact_as_in_1_0_0", VAST_BODY_BYTES);
    const bool arrived = run_grade(t, VAST_WIRE_SHOW) && run_grade(t, VAST_WIRE_SIMULATE);
    free(t);
    return arrived || fail(error, "a body that was sent did not arrive");
}
