#include "support/test.h"

#include <vast/track.h>

#define FAR INT64_C(1000000000000)
#define PRESET(...)                                                                                                    \
    { .struct_size = sizeof(vast_track_preset), __VA_ARGS__ }
#define TRIGGER(...)                                                                                                   \
    { .struct_size = sizeof(vast_track_trigger), __VA_ARGS__ }

static const double uneven[] = {20, 20, 5, 20};
static const vast_track_preset presets[] = {PRESET(.weight = 3, 4, 9), PRESET(.weight = 1, 2, 2, .never_after = 1 << 2),
                                            PRESET(.weight = 2, 1, 5),
                                            PRESET(.weight = 1, 3, 4, .never_after = 1 << 0)};

static vast_track_desc usual(void) {
    return (vast_track_desc){sizeof(vast_track_desc), .seed = 7,          .lengths_m = uneven,
                             COUNT(uneven),           .presets = presets, COUNT(presets)};
}

static vast_track *create(vast_track_desc desc) {
    vast_track *track;
    assert_ok(vast_track_create(&desc, &track, NULL));
    return track;
}

static vast_segment look_up(const vast_track *track, int64_t index) {
    vast_segment segment;
    assert_ok(vast_track_look_up(track, index, &segment, NULL));
    return segment;
}

static vast_track_news move_to(vast_track *track, vast_pos rider) {
    vast_track_news news = {.struct_size = sizeof news};
    assert_ok(vast_track_update(track, &rider, &news, NULL));
    return news;
}

static vast_track_news ride_to(vast_track *track, double metres) {
    return move_to(track, moved((vast_pos){0}, 0, 0, -metres));
}

TEST(segments_of_different_lengths_leave_no_gap) {
    vast_track *track = create(usual());
    assert_null(vast_track_segment(track, 0));
    vast_track_news news = ride_to(track, 0);
    assert_true(news.rider == 0 && news.first_kept == -3 && news.kept_count == 84 && news.renewed_count == 84);
    const double starts[] = {-45, -25, -20, 0, 20, 40, 45, 65};
    for (int i = 0; i < 8; i++) {
        assert_true(vast_fixed_to_double(vast_track_segment(track, i - 3)->distance) == starts[i]);
        assert_true(vast_fixed_to_double(vast_track_segment(track, i - 3)->pos.z) == -starts[i]);
    }
    assert_null(vast_track_segment(track, -4));
    assert_null(vast_track_segment(track, 81));
    vast_track_destroy(track);
}

TEST(segments_meet_to_a_nanometre_in_any_direction_however_far) {
    for (int round = 0; round < 50; round++) {
        vast_track_desc desc = usual();
        desc.start = parse_pos("26000ly,-3au,1e20");
        desc.direction = random_vector(3);
        desc.lengths_m = (double[]){0.1, 33.3, 7};
        desc.length_count = 3;
        vast_track *track = create(desc);
        int64_t index = (round % 2 ? FAR : -1000000 * FAR) + round;
        vast_dvec3 d = desc.direction;
        double k = 1 / distance_between(d, (vast_dvec3){0});
        vast_track_news news = move_to(track, moved(look_up(track, index).pos, d.x * 1e-6, d.y * 1e-6, d.z * 1e-6));
        assert_int_equal(news.rider, index);
        for (int64_t i = index - 3; i < index + 80; i++) {
            const vast_segment *a = vast_track_segment(track, i), *b = vast_track_segment(track, i + 1);
            double length = desc.lengths_m[(i % 3 + 3) % 3];
            vast_dvec3 span = {d.x * k * length, d.y * k * length, d.z * k * length};
            assert_near(distance_between(vast_pos_diff(&b->pos, &a->pos), span), 0, 1e-9);
        }
        vast_track_destroy(track);
    }
}

// The host's own copy, which changes only when it is told.
TEST(a_host_that_is_told_of_renewals_has_the_right_track_after_any_move) {
    test_heap heap = {0};
    vast_host host = test_host(&heap);
    vast_track_desc desc = usual();
    desc.host = &host;
    vast_track *track = create(desc), *fresh = create(usual());
    size_t calls = heap.calls;
    vast_segment own[84] = {0};
    double metres = 0;
    for (int step = 0; step < 1500; step++) {
        metres += random_between(-1, 1) * (step % 100 == 99 ? 1e14 : step % 10 == 9 ? 3000 : 40);
        int64_t before = step ? own[0].index : INT64_MIN;
        vast_track_news news = ride_to(track, metres);
        assert_in_range(news.renewed_count, 0, 84);
        for (int64_t i = news.first_renewed; i < news.first_renewed + news.renewed_count; i++) {
            assert_int_not_equal(i, before);
            own[vast_track_segment(track, i)->slot] = *vast_track_segment(track, i);
        }
        for (int64_t i = news.first_kept; i < news.first_kept + 84; i += 1 + step % 5) {
            vast_segment right = look_up(fresh, i);
            assert_memory_equal(&own[right.slot], &right, sizeof right);
        }
        vast_pos rider = moved((vast_pos){0}, 0, 0, -metres);
        const vast_segment *at = vast_track_segment(track, news.rider);
        double into = vast_pos_diff(&at->pos, &rider).z;
        assert_true(into >= 0 && into < at->length_m);
    }
    assert_int_equal(heap.calls, calls);
    vast_track_destroy(track);
    vast_track_destroy(fresh);
}

// Finds the runs from the presets alone, and counts what follows what.
static void check_runs(const vast_track_desc *desc, int64_t from, int count, int follows[][VAST_MAX_TRACK_PRESETS]) {
    vast_track *track = create(*desc);
    vast_segment before = look_up(track, from);
    uint32_t length = before.run_place + 1;
    for (int64_t i = from + 1; i < from + count; i++, length++) {
        move_to(track, before.pos);
        vast_segment now = *vast_track_segment(track, i);
        if (now.preset != before.preset) {
            assert_in_range(length, desc->presets[before.preset].min_run, desc->presets[before.preset].max_run);
            assert_int_equal(length, before.run_length);
            assert_false(desc->presets[now.preset].never_after >> before.preset & 1);
            follows[before.preset][now.preset]++;
            length = 0;
        }
        assert_int_equal(now.run_place, length);
        assert_int_equal(now.run_luck == before.run_luck, length > 0);
        before = now;
    }
    vast_track_destroy(track);
}

TEST(presets_come_by_their_weights) {
    int follows[VAST_MAX_TRACK_PRESETS][VAST_MAX_TRACK_PRESETS] = {0};
    vast_track_desc desc = usual();
    check_runs(&desc, FAR, 200000, follows);
    assert_near((double)follows[0][2] / follows[0][1], 2, 0.12);
    assert_near((double)follows[2][0] / follows[2][3], 3, 0.2);
}

TEST(any_rules_that_are_accepted_hold_across_every_seam) {
    int accepted = 0;
    for (int round = 0; round < 200; round++) {
        vast_track_preset own[6];
        vast_track_desc desc = usual();
        desc.seed = random_bits();
        desc.presets = own;
        desc.preset_count = 2 + random_bits() % 5;
        for (size_t i = 0; i < desc.preset_count; i++) {
            uint32_t least = 1 + random_bits() % 13, most = least + (round % 2 ? random_bits() % 4 : 0);
            own[i] =
                (vast_track_preset)PRESET(.weight = random_between(0.5, 2), least, most, random_bits() & random_bits());
        }
        vast_track *track;
        if (vast_track_create(&desc, &track, NULL) != VAST_OK)
            continue;
        vast_track_destroy(track);
        accepted++;
        check_runs(&desc, -800, 1600, (int[VAST_MAX_TRACK_PRESETS][VAST_MAX_TRACK_PRESETS]){0});
    }
    assert_in_range(accepted, 80, 190);
}

TEST(another_seed_gives_another_track) {
    vast_track_desc desc = usual();
    desc.seed++;
    vast_track *a = create(usual()), *b = create(desc);
    int same = 0;
    for (int i = 0; i < 1000; i++)
        same += look_up(a, i).preset == look_up(b, i).preset;
    assert_in_range(same, 200, 650);
    vast_track_destroy(a);
    vast_track_destroy(b);
}

TEST(a_one_metre_trigger_at_100_m_s_and_24_hz_is_entered_and_left_once_every_time) {
    vast_track_desc desc = usual();
    desc.triggers = &(vast_track_trigger)TRIGGER(.start_m = 3, .length_m = 1);
    desc.trigger_count = 1;
    vast_track *track = create(desc);
    int64_t seen = 0;
    for (int frame = 0; frame <= 24 * 65; frame++) {
        ride_to(track, frame * 100.0 / 24);
        for (vast_track_crossing c; vast_track_next_crossing(track, &c); seen++) {
            assert_true(c.segment == seen / 2 && c.entered == (seen % 2 == 0));
            assert_true(vast_fixed_to_double(c.distance) ==
                        vast_fixed_to_double(look_up(track, c.segment).distance) + 3 + seen % 2);
        }
    }
    assert_int_equal(seen, 2 * 400);
    vast_track_destroy(track);
}

static int64_t segment_holding(const vast_track *track, const vast_track_trigger *t, double metres) {
    int64_t index = (int64_t)floor(metres / 65) * 4;
    while (vast_fixed_to_double(look_up(track, index + 1).distance) <= metres)
        index++;
    vast_segment s = look_up(track, index);
    double into = metres - vast_fixed_to_double(s.distance);
    bool has = (!t->presets || t->presets >> s.preset & 1) && !(t->once_per_run && s.run_place);
    return has && into >= t->start_m && into < t->start_m + t->length_m ? index : INT64_MIN;
}

// All edges and stops are on whole metres, so that the rider often stops exactly on an edge.
TEST(crossings_are_those_of_a_walk_metre_by_metre_either_way) {
    const vast_track_trigger triggers[] = {TRIGGER(.length_m = 1000), TRIGGER(.start_m = 4, 3, .presets = 5),
                                           TRIGGER(.start_m = 7, 13), TRIGGER(.length_m = 4, .once_per_run = 1)};
    vast_track_desc desc = usual();
    desc.triggers = triggers;
    desc.trigger_count = COUNT(triggers);
    desc.ahead = desc.behind = 1;
    vast_track *track = create(desc);
    int64_t inside[COUNT(triggers)];
    for (size_t t = 0; t < COUNT(triggers); t++)
        inside[t] = segment_holding(track, &triggers[t], 0);
    ride_to(track, 0);
    for (int step = 0, at = 0; step < 400; step++) {
        int to = at + (int)random_between(-1, 1.2) + (int)(random_between(-1, 1) * (step % 10 ? 12 : 200));
        ride_to(track, to);
        vast_track_crossing c;
        bool more = vast_track_next_crossing(track, &c);
        for (int way = to > at ? 1 : -1; at != to; at += way) {
            for (; more && vast_fixed_to_double(c.distance) == at + (way > 0);
                 more = vast_track_next_crossing(track, &c)) {
                assert_int_equal(inside[c.trigger], c.entered ? INT64_MIN : c.segment);
                inside[c.trigger] = c.entered ? c.segment : INT64_MIN;
            }
            for (size_t t = 0; t < COUNT(triggers); t++)
                assert_int_equal(inside[t], segment_holding(track, &triggers[t], at + way));
        }
        assert_false(more);
    }
    vast_track_destroy(track);
}

TEST(a_step_longer_than_the_pool_renews_each_slot_once_and_the_end_changes_nothing) {
    vast_track *track = create(usual());
    ride_to(track, 0);
    vast_track_news news = ride_to(track, 65.0 / 4 * FAR + 41);
    assert_true(news.rider == FAR + 2 && news.first_renewed == FAR - 1 && news.renewed_count == 84);
    assert_false(vast_track_next_crossing(track, &(vast_track_crossing){0}));
    vast_pos beyond = parse_pos("0,0,-1e25");
    assert_int_equal(vast_track_update(track, &beyond, NULL, NULL), VAST_ERR_RANGE);
    assert_int_equal(vast_track_look_up(track, INT64_MIN, &(vast_segment){0}, NULL), VAST_ERR_RANGE);
    assert_int_equal(vast_track_segment(track, FAR)->index, FAR);
    vast_track_destroy(track);
}

static void assert_refused(vast_track_desc desc, const char *cause) {
    vast_track *track = NULL;
    vast_error error;
    assert_int_not_equal(vast_track_create(&desc, &track, &error), VAST_OK);
    assert_contains(error.message, cause);
    assert_null(track);
}

#define ASSERT_PRESETS_REFUSED(cause, ...)                                                                             \
    assert_refused((vast_track_desc){sizeof(vast_track_desc), .lengths_m = uneven, 1,                                  \
                                     (vast_track_preset[]){__VA_ARGS__}, COUNT(((vast_track_preset[]){__VA_ARGS__}))}, \
                   cause)

TEST(bad_lengths_rules_and_triggers_are_named) {
    vast_track_desc desc = usual();
    const double bad[] = {0, -5, NAN, INFINITY, 1e-12};
    for (size_t i = 0; i < COUNT(bad); i++) {
        desc.lengths_m = (double[]){20, 20, bad[i], 20};
        assert_refused(desc, "segment length 2");
    }
    desc.length_count = 0;
    assert_refused(desc, "at least one segment length");
    desc = usual();
    desc.direction.x = NAN;
    assert_refused(desc, "direction");
    desc = usual();
    desc.trigger_count = 1;
    desc.triggers = &(vast_track_trigger)TRIGGER(.start_m = 20, 1);
    assert_refused(desc, "in no segment");
    desc.triggers = &(vast_track_trigger)TRIGGER(.start_m = 1);
    assert_refused(desc, "must be positive");
    desc.triggers = &(vast_track_trigger)TRIGGER(.length_m = 1, .presets = 16);
    assert_refused(desc, "names a preset");
    ASSERT_PRESETS_REFUSED("nothing may follow preset 0", PRESET(.weight = 1), PRESET(.weight = 1, .never_after = 1));
    ASSERT_PRESETS_REFUSED("never leads to preset 2", PRESET(.weight = 1), PRESET(.weight = 1),
                           PRESET(.weight = 1, .never_after = 3));
    ASSERT_PRESETS_REFUSED("preset 1 has a weight", PRESET(.weight = 1), PRESET(.weight = 0));
    ASSERT_PRESETS_REFUSED("above its max_run", PRESET(.weight = 1, .min_run = 3, 2));
    ASSERT_PRESETS_REFUSED("the most is 256", PRESET(.weight = 1, .min_run = 257));
}

static vast_result create_and_destroy(const vast_host *host) {
    vast_track_desc desc = usual();
    desc.host = host;
    vast_track *track = NULL;
    vast_result result = vast_track_create(&desc, &track, NULL);
    vast_track_destroy(track);
    return result;
}

TEST(every_refused_allocation_is_reported) {
    sweep_allocations(create_and_destroy);
}

RUN_TESTS(CASE(segments_of_different_lengths_leave_no_gap),
          CASE(segments_meet_to_a_nanometre_in_any_direction_however_far),
          CASE(a_host_that_is_told_of_renewals_has_the_right_track_after_any_move), CASE(presets_come_by_their_weights),
          CASE(any_rules_that_are_accepted_hold_across_every_seam), CASE(another_seed_gives_another_track),
          CASE(a_one_metre_trigger_at_100_m_s_and_24_hz_is_entered_and_left_once_every_time),
          CASE(crossings_are_those_of_a_walk_metre_by_metre_either_way),
          CASE(a_step_longer_than_the_pool_renews_each_slot_once_and_the_end_changes_nothing),
          CASE(bad_lengths_rules_and_triggers_are_named), CASE(every_refused_allocation_is_reported))
