// One session of the co-op example, through a network that loses, repeats and reorders. Each test follows on the last.
//
// A command is lost with its link, as when a busy machine is silent for too long, so each is repeated until it works.
#include "coop/support/programs.h"
#include "coop/support/relay.h"
#include "game/country.h"

#include <signal.h>

static const char NEVER[] = "1e9";
// What docs/wire.md states for showing, and a little for the digits that are printed.
static const double SHOWN_M = 0.0082, SHOWN_DEGREES = 0.42;
static const double CAR_HALF_WIDTH_M = 0.9, CAR_HALF_HEIGHT_M = 0.4, CAR_HALF_LENGTH_M = 1.8;
static const double TRUNK_M = 0.35, WALKER_M = 0.3, AXE_M = 3, PI = 3.14159265358979323846;

static program server, ann, bob, cat;
static program *const CLIENTS[] = {&ann, &bob, &cat};
static view truth; // The server's last.
static vast_land *land;
static vast_loader *loader;
static seen_tree anns_tree, bobs_tree, cats_tree;
static bool is_cut_short;

// A chapter that fails leaves nothing for the later ones to go on from.
#define CHAPTER(name)                                                                                                  \
    static void name##_body(void);                                                                                     \
    TEST(name) {                                                                                                       \
        if (is_cut_short)                                                                                              \
            skip();                                                                                                    \
        is_cut_short = true;                                                                                           \
        name##_body();                                                                                                 \
        is_cut_short = false;                                                                                          \
    }                                                                                                                  \
    static void name##_body(void)

// ---- Asking

static vast_dvec3 camp(size_t number) {
    const vast_pos pos = country_camp(number);
    return vast_pos_to_metres(&pos);
}

static vast_dvec3 foot_of(const seen_tree *tree) {
    return (vast_dvec3){tree->x, 0, tree->z};
}

static double apart(vast_dvec3 a, vast_dvec3 b) {
    return hypot(a.x - b.x, a.z - b.z);
}

static double above_ground(vast_dvec3 at) {
    vast_pos pos;
    vast_ground ground;
    assert_ok(vast_pos_from_metres(&at, &pos));
    assert_ok(vast_loader_ground(loader, &pos, &ground, NULL));
    return at.y - ground.height_m;
}

// How far a point is from a car's sides, seen from above.
static double outside(const seen_thing *car, vast_dvec3 at) {
    const double x = at.x - car->at.x, z = at.z - car->at.z, s = sin(car->heading * PI / 180),
                 c = cos(car->heading * PI / 180);
    return hypot(fmax(fabs(x * c + z * s) - CAR_HALF_WIDTH_M, 0), fmax(fabs(x * s - z * c) - CAR_HALF_LENGTH_M, 0));
}

static bool has_everyone(const view *v) {
    size_t started = 0, here = 0;
    for (size_t i = 0; i < COUNT(CLIENTS); i++)
        started += CLIENTS[i]->pid != 0;
    for (size_t i = 0; i < v->player_count; i++)
        here += strcmp(v->players[i].state, "here") == 0;
    return here == started;
}

// Whenever the server is asked, nothing may have sunk into the ground.
static const view *ask_server(void) {
    AWAIT(truth = look(&server), has_everyone(&truth));
    for (const seen_thing *thing = truth.things; thing < truth.things + truth.thing_count; thing++)
        if (above_ground(thing->at) < (strcmp(thing->kind, "car") == 0 ? CAR_HALF_HEIGHT_M - 0.15 : -0.02))
            fail_msg("%s's %s is %g m above the ground", thing->owner, thing->kind, above_ground(thing->at));
    return &truth;
}

static const seen_thing *car_of(const program *p) {
    const seen_thing *car = thing_in(&truth, "car", p->name);
    if (!car)
        fail_msg("%s has no car", p->name);
    return car;
}

static bool is_driving(const program *p) {
    return strcmp(car_of(p)->state, "driven") == 0;
}

// Its walker, or the car that it drives.
static const seen_thing *self_of(const program *p) {
    return is_driving(p) ? car_of(p) : thing_in(&truth, "walker", p->name);
}

static bool is_shown(const seen_thing *real, const seen_thing *seen) {
    return seen && strcmp(real->state, seen->state) == 0 && fabs(seen->at.x - real->at.x) <= SHOWN_M &&
           fabs(seen->at.y - real->at.y) <= SHOWN_M && fabs(seen->at.z - real->at.z) <= SHOWN_M &&
           fabs(remainder(seen->heading - real->heading, 360)) <= SHOWN_DEGREES;
}

// Whether it has the server's fellings, and the things within a kilometre of it and no others.
static bool agrees(program *client) {
    const view seen = look(client);
    size_t near = 0;
    ask_server();
    for (const seen_thing *real = truth.things; real < truth.things + truth.thing_count; real++)
        if (apart(real->at, self_of(client)->at) < 1000) {
            near++;
            if (!is_shown(real, thing_in(&seen, real->kind, real->owner)))
                return false;
        }
    return seen.thing_count == near && have_same_trees(&seen, &truth);
}

static void await_agreement(void) {
    for (size_t i = 0; i < COUNT(CLIENTS); i++)
        AWAIT(!CLIENTS[i]->pid || agrees(CLIENTS[i]));
}

static bool has_same_wood(program *client, vast_dvec3 centre) {
    const view seen = trees_round(client, centre, 40), real = trees_round(&server, centre, 40);
    return real.tree_count >= 10 && have_same_trees(&seen, &real);
}

static bool stands(program *p, const seen_tree *tree) {
    const view wood = trees_round(p, foot_of(tree), 1);
    return tree_in(&wood, tree->id);
}

static bool is_as_it_was(const view *was, double within_m) {
    for (const seen_thing *thing = was->things; thing < was->things + was->thing_count; thing++) {
        const seen_thing *now = thing_in(&truth, thing->kind, thing->owner);
        if (!now || strcmp(now->state, thing->state) != 0 || distance_between(now->at, thing->at) > within_m)
            return false;
    }
    return truth.thing_count == was->thing_count && have_same_trees(&truth, was);
}

// Until nothing has moved for this long of the server's time.
static void await_rest(double rest_s, double within_m) {
    static view was;
    was = *ask_server();
    UNTIL(truth.time_s - was.time_s >= rest_s) {
        ask_server();
        if (!is_as_it_was(&was, within_m))
            was = truth;
    }
}

// ---- Playing

static void head_for(program *p, const char *pace, vast_dvec3 goal) {
    const vast_dvec3 at = self_of(p)->at;
    tell(p, "%s %.2f", pace, atan2(goal.x - at.x, at.z - goal.z) * 180 / PI);
}

// A walker that has stuck, as against the side of a car, steps to its right for a while.
static void find_way(program *p, const char *pace, vast_dvec3 goal) {
    static vast_dvec3 was;
    static double moved_s, called_s, aside_until_s;
    const vast_dvec3 at = self_of(p)->at;
    if (apart(at, was) > 0.5 || fabs(truth.time_s - called_s) > 1) {
        was = at;
        moved_s = truth.time_s;
    }
    called_s = truth.time_s;
    if (truth.time_s - moved_s > 1)
        aside_until_s = truth.time_s + 0.7;
    if (truth.time_s < aside_until_s && truth.time_s > aside_until_s - 1)
        goal = (vast_dvec3){at.x - (goal.z - at.z), 0, at.z + (goal.x - at.x)};
    head_for(p, pace, goal);
}

static void walk_to(program *p, vast_dvec3 goal, double within_m) {
    UNTIL(ask_server(), apart(self_of(p)->at, goal) < within_m) {
        find_way(p, apart(self_of(p)->at, goal) > within_m + 1.5 ? "hurry" : "go", goal);
    }
    tell(p, "stop");
}

static seen_tree tree_nearest(program *p, vast_dvec3 to) {
    const view wood = trees_round(p, to, 30);
    const seen_tree *best = wood.trees;
    assert_true(wood.tree_count > 0);
    for (const seen_tree *tree = wood.trees; tree < wood.trees + wood.tree_count; tree++)
        if (apart(foot_of(tree), to) < apart(foot_of(best), to))
            best = tree;
    return *best;
}

static int logs_of(const program *p) {
    size_t i = 0;
    while (strcmp(truth.players[i].name, p->name) != 0)
        i++;
    return truth.players[i].logs;
}

static void fell(program *p, const seen_tree *tree) {
    ask_server();
    const int logs = logs_of(p);
    UNTIL(ask_server(), logs_of(p) > logs) {
        walk_to(p, foot_of(tree), AXE_M);
        tell(p, "fell %s", tree->id);
    }
}

static void get_in(program *p) {
    UNTIL(ask_server(), is_driving(p)) {
        if (apart(self_of(p)->at, car_of(p)->at) > 4)
            find_way(p, "go", car_of(p)->at);
        else
            tell(p, "stop\nin");
    }
}

static void visit(program *p, const program *host) {
    UNTIL(ask_server(), apart(self_of(p)->at, self_of(host)->at) < 15) {
        tell(p, "visit %s", host->name);
    }
}

static void stop_server(int signal) {
    const int status = stop_program(&server, signal);
    relay_to(0);
    assert_int_equal(status, signal == SIGKILL ? SIGKILL : 0);
}

// ---- The session

CHAPTER(players_start_far_apart_and_are_sent_only_what_is_near) {
    enter_scratch_folder();
    assert_ok(vast_land_create(country_land(), &land, NULL));
    assert_ok(vast_loader_create(land, &COUNTRY_HILLS, &loader, NULL));
    start_server(&server, NEVER, NEVER, "2");
    relay_to(server.port);
    start_client(&ann, "ann", relay_open());
    ask_server();
    start_client(&bob, "bob", relay_open());
    await_agreement();
    assert_true(apart(self_of(&ann)->at, self_of(&bob)->at) > 120000);
    assert_int_not_equal(car_of(&ann)->island, car_of(&bob)->island);
    assert_int_equal(truth.thing_count, 4);
}

CHAPTER(cars_far_apart_both_rest_on_the_ground) {
    await_rest(0.3, 0.002);
    assert_near(above_ground(car_of(&ann)->at), CAR_HALF_HEIGHT_M, 0.06);
    assert_near(above_ground(car_of(&bob)->at), CAR_HALF_HEIGHT_M, 0.06);
}

CHAPTER(a_felling_reaches_a_player_far_away) {
    anns_tree = tree_nearest(&ann, vast_dvec3_along(camp(0), (vast_dvec3){-1, 0, 0}, 8));
    fell(&ann, &anns_tree);
    await_agreement();
    assert_int_equal(truth.tree_count, 1);
    assert_non_null(tree_in(&truth, anns_tree.id));
    AWAIT(!stands(&ann, &anns_tree));
    AWAIT(has_same_wood(&ann, camp(0)));
}

CHAPTER(a_felling_out_of_reach_is_predicted_and_then_corrected) {
    const seen_tree far = tree_nearest(&ann, vast_dvec3_along(camp(0), (vast_dvec3){1, 0, 0}, 25));
    tell(&ann, "fell %s\ntrees %.2f %.2f 1", far.id, far.x, far.z);
    const view predicted = read_view(&ann);
    assert_null(tree_in(&predicted, far.id));
    walk_to(&ann, camp(0), 2.5);
    AWAIT(stands(&ann, &far));
    await_agreement();
    assert_int_equal(truth.tree_count, 1);
    assert_int_equal(logs_of(&ann), 1);
    AWAIT(has_same_wood(&ann, camp(0)));
}

CHAPTER(a_car_rides_the_ground_and_a_trunk_stops_it_until_it_is_felled) {
    get_in(&bob);
    const vast_dvec3 start = car_of(&bob)->at;
    bobs_tree = tree_nearest(&bob, vast_dvec3_along(start, (vast_dvec3){0, 0, -1}, 10));
    const vast_dvec3 trunk = foot_of(&bobs_tree);
    double touched_s = INFINITY, highest_m = 0;
    UNTIL(ask_server()->time_s - touched_s > 0.7) {
        const double gap_m = outside(car_of(&bob), trunk) - TRUNK_M;
        assert_true(gap_m > -0.3);
        if (gap_m > 3)
            highest_m = fmax(highest_m, above_ground(car_of(&bob)->at));
        touched_s = gap_m < 0.2 ? fmin(touched_s, truth.time_s) : INFINITY;
        head_for(&bob, "go", trunk);
    }
    assert_true(apart(start, car_of(&bob)->at) > 6);
    assert_true(highest_m < 1.2);
    assert_near(above_ground(car_of(&bob)->at), 0.8, 0.25);

    UNTIL(ask_server(), !is_driving(&bob)) {
        tell(&bob, "stop\nout");
    }
    fell(&bob, &bobs_tree);
    get_in(&bob);
    UNTIL(ask_server(), outside(car_of(&bob), trunk) == 0) {
        head_for(&bob, "go", trunk);
    }
    tell(&bob, "stop");
}

CHAPTER(a_late_joiner_has_the_servers_forest_loaded_or_not) {
    start_client(&cat, "cat", relay_open());
    const view first = look(&cat);
    assert_int_equal(first.tree_count, 2);
    assert_non_null(tree_in(&first, anns_tree.id));
    assert_non_null(tree_in(&first, bobs_tree.id));
    assert_int_equal(trees_round(&cat, camp(0), 40).tree_count, 0);

    visit(&cat, &ann);
    AWAIT(has_same_wood(&cat, camp(0)));
    assert_false(stands(&cat, &anns_tree));
    AWAIT(has_same_wood(&bob, camp(1)));
}

CHAPTER(players_meet_in_one_island_and_bump_into_each_other) {
    walk_to(&cat, self_of(&ann)->at, 2.5);
    UNTIL(ask_server(), apart(self_of(&cat)->at, self_of(&ann)->at) < 2 * WALKER_M + 0.1) {
        find_way(&cat, "go", self_of(&ann)->at);
    }
    for (const double met_s = truth.time_s; ask_server()->time_s < met_s + 0.5;) {
        assert_true(apart(self_of(&cat)->at, self_of(&ann)->at) > 2 * WALKER_M - 0.1);
        head_for(&cat, "go", self_of(&ann)->at);
    }
    assert_int_equal(self_of(&cat)->island, self_of(&ann)->island);

    double touched_s = INFINITY;
    UNTIL(ask_server()->time_s - touched_s > 0.5) {
        const double gap_m = outside(car_of(&ann), self_of(&cat)->at) - WALKER_M;
        assert_true(gap_m > -0.15);
        touched_s = gap_m < 0.1 ? fmin(touched_s, truth.time_s) : touched_s;
        head_for(&cat, "go", car_of(&ann)->at);
    }
    tell(&cat, "stop");
}

CHAPTER(a_car_from_far_away_shoves_another) {
    const vast_dvec3 parked = car_of(&ann)->at;
    visit(&bob, &cat);
    UNTIL(ask_server(), apart(car_of(&ann)->at, parked) > 0.1) {
        head_for(&bob, "hurry", car_of(&ann)->at);
    }
    assert_true(outside(car_of(&ann), car_of(&bob)->at) > CAR_HALF_WIDTH_M - 0.2);
    assert_int_equal(car_of(&bob)->island, car_of(&ann)->island);
    tell(&bob, "stop");
}

// The server's path, between two of its answers that are close in time, is all but straight.
static bool is_on_path(const seen_thing *seen, double time_s, const vast_dvec3 *path, const double *times_s,
                       size_t count) {
    for (size_t i = 1; i < count; i++)
        if (times_s[i - 1] <= time_s && time_s < times_s[i]) {
            const vast_dvec3 way = vast_dvec3_along(path[i], path[i - 1], -1);
            const double span_s = times_s[i] - times_s[i - 1];
            return vast_dvec3_length(way) > 2 * span_s &&
                   distance_between(seen->at, vast_dvec3_along(path[i - 1], way, (time_s - times_s[i - 1]) / span_s)) <
                       2 * SHOWN_M;
        }
    return false;
}

CHAPTER(a_friend_who_walks_is_seen_where_the_server_had_it_then) {
    static vast_dvec3 path[8192];
    static double times_s[COUNT(path)];
    cats_tree = tree_nearest(&cat, vast_dvec3_along(camp(0), (vast_dvec3){-1, 0, 0}, 8));
    const vast_dvec3 ends[] = {foot_of(&cats_tree), camp(0)};
    size_t count = 0, matches = 0, turns = 0;
    UNTIL(matches == 10) {
        times_s[count] = ask_server()->time_s;
        path[count] = self_of(&cat)->at;
        const view seen = look(&ann);
        const seen_thing *walker = thing_in(&seen, "walker", "cat");
        matches += walker && is_on_path(walker, seen.time_s, path, times_s, count);
        turns += apart(path[count++], ends[turns % 2]) < AXE_M;
        find_way(&cat, "go", ends[turns % 2]);
    }
    walk_to(&cat, foot_of(&cats_tree), AXE_M);
}

CHAPTER(garbage_datagrams_change_nothing) {
    static view before;
    await_rest(0.4, 0.002);
    before = truth;
    relay_forge(true);
    AWAIT(relayed.forged > 100);
    await_agreement();
    relay_forge(false);
    assert_true(is_as_it_was(&before, 0.02));
}

CHAPTER(all_of_it_survives_a_restart) {
    static view before;
    before = *ask_server();
    stop_server(SIGTERM);
    start_server(&server, "0.5", NEVER, "2");
    truth = look(&server);
    assert_true(truth.time_s >= before.time_s);
    assert_int_equal(truth.player_count, 3);
    assert_true(have_same_trees(&truth, &before));
    assert_int_equal(system("cp coop.vsave older.vsave"), 0);

    relay_to(server.port);
    ask_server();
    await_agreement();
    assert_true(is_as_it_was(&before, 0.05));
    assert_true(is_driving(&bob) && logs_of(&ann) == 1 && logs_of(&bob) == 1 && logs_of(&cat) == 0);
    AWAIT(has_same_wood(&bob, camp(0)));
}

CHAPTER(a_crash_keeps_what_the_timer_saved) {
    fell(&cat, &cats_tree);
    const double felled_s = truth.time_s;
    await_agreement();
    AWAIT(ask_server(), server.saved_s >= felled_s);
    stop_server(SIGKILL);
    start_server(&server, NEVER, NEVER, "2");
    truth = look(&server);
    assert_int_equal(truth.tree_count, 3);
    assert_int_equal(logs_of(&cat), 1);
    stop_server(SIGINT);
}

CHAPTER(clients_follow_a_server_back_to_an_older_save_and_trees_regrow) {
    assert_int_equal(rename("older.vsave", "coop.vsave"), 0);
    start_server(&server, NEVER, "0.5", "2");
    relay_to(server.port);
    AWAIT(ask_server()->tree_count == 0);
    assert_int_equal(logs_of(&cat), 0);
    AWAIT(stands(&ann, &anns_tree) && stands(&ann, &cats_tree));

    fell(&cat, &cats_tree);
    UNTIL(ask_server()->tree_count == 0) {
        find_way(&cat, "hurry", camp(0));
    }
    tell(&cat, "stop");
    await_agreement();
    for (size_t i = 0; i < COUNT(CLIENTS); i++)
        AWAIT(stands(CLIENTS[i], &cats_tree) && has_same_wood(CLIENTS[i], camp(0)));
}

CHAPTER(the_network_was_bad_and_every_program_exits_cleanly) {
    assert_near((double)relayed.dropped / (double)relayed.taken, 0.2, 0.04);
    assert_true(relayed.repeated > 50 && relayed.overtaken > 50);
    stop_server(SIGTERM);
    for (size_t i = 0; i < COUNT(CLIENTS); i++)
        assert_int_equal(stop_program(CLIENTS[i], SIGTERM), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(players_start_far_apart_and_are_sent_only_what_is_near),
        CASE(cars_far_apart_both_rest_on_the_ground),
        CASE(a_felling_reaches_a_player_far_away),
        CASE(a_felling_out_of_reach_is_predicted_and_then_corrected),
        CASE(a_car_rides_the_ground_and_a_trunk_stops_it_until_it_is_felled),
        CASE(a_late_joiner_has_the_servers_forest_loaded_or_not),
        CASE(players_meet_in_one_island_and_bump_into_each_other),
        CASE(a_car_from_far_away_shoves_another),
        CASE(a_friend_who_walks_is_seen_where_the_server_had_it_then),
        CASE(garbage_datagrams_change_nothing),
        CASE(all_of_it_survives_a_restart),
        CASE(a_crash_keeps_what_the_timer_saved),
        CASE(clients_follow_a_server_back_to_an_older_save_and_trees_regrow),
        CASE(the_network_was_bad_and_every_program_exits_cleanly),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, kill_programs);
    vast_loader_destroy(loader);
    vast_land_destroy(land);
    return failed;
}
