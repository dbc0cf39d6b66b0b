#include "scenes/galaxy/cosmos/sky_view.h"
#include "scenes/galaxy/cosmos/sol.h"
#include "support/test.h"

#define TICK_S (1.0 / 120)

static cosmos c;
static vast_error error;

static int start(void **state) {
    vast_frames *frames;
    assert_ok(vast_frames_create(NULL, &frames, NULL));
    assert_true(cosmos_create(&c, &(cosmos_desc){frames, 1, parse_pos("1e26,0,0"), .seed = 3}, &error));
    *state = frames;
    return 0;
}

static int stop(void **state) {
    vast_frames_destroy(*state);
    return 0;
}

static vast_body seen(vast_frame what, vast_frame from, vast_fixed time) {
    vast_body body = {.frame = what};
    assert_ok(vast_frames_transfer(c.frames, &body, from, time, &body, NULL));
    return body;
}

static vast_dvec3 metres(vast_body body) {
    return vast_pos_diff(&body.pos, &(vast_pos){0});
}

static double laplace(double scale) {
    return scale * log(random_between(1e-9, 1)) * (random_bits() & 1 ? 1 : -1);
}

// Counts the stars that are really made in a sample of cells, each weighted by how unlikely it was to be drawn.
TEST(the_galaxy_has_a_hundred_billion_stars) {
    enum { SAMPLES = 4000 };
    const double across_ly = 9000, up_ly = 1000;
    star stars[STARS_A_CELL];
    double total = 0;
    for (uint32_t level = 0; level < FIRST_FLAT_LEVEL; level++)
        for (int i = 0; i < SAMPLES; i++) {
            vast_dvec3 p = {laplace(across_ly), laplace(up_ly), laplace(across_ly)};
            double odds =
                exp(-(fabs(p.x) + fabs(p.z)) / across_ly - fabs(p.y) / up_ly) / (8 * across_ly * across_ly * up_ly);
            vast_cell_key key = star_cell_at(level, p);
            star_list cell = {stars, 0};
            star_cell_make(&c.source, &key, &cell);
            total += (double)cell.count / pow(star_cell_ly(level), 3) / odds / SAMPLES;
        }
    assert_near(total, 1e11, 4e9);
}

static void hash_cell(void *user, const star_cell *cell) {
    const star_list *list = cell->stars;
    *(uint64_t *)user += vast_hash(0, list->stars, list->count * sizeof(star));
}

TEST(the_same_stars_are_there_after_any_journey) {
    star_field *field = star_field_create(&c.source);
    uint64_t before = 0, elsewhere = 0, after = 0;
    star_field_visit(field, SUN_PLACE_LY, 1, hash_cell, &before);
    star_field_visit(field, (vast_dvec3){-9000, -40, 333}, 1, hash_cell, &elsewhere);
    star_field_visit(field, SUN_PLACE_LY, 1, hash_cell, &after);
    assert_true(before == after && before != elsewhere);
    uint64_t made = star_field_cells_made(field);
    star_field_visit(field, SUN_PLACE_LY, 1, NULL, NULL);
    assert_int_equal(star_field_cells_made(field), made);
    star_field_destroy(field);
}

TEST(every_star_has_planets_and_they_are_the_same_on_each_visit) {
    vast_pos first_planets[40];
    for (size_t visit = 0; visit < 2 * COUNT(first_planets); visit++) {
        size_t i = visit % COUNT(first_planets);
        const star_system *system;
        star found = cosmos_find_star(&c, i % STAR_LEVELS, (vast_dvec3){700.0 * (double)i, 0, 9000});
        vast_pos pos = spiral_pos(found.place);
        assert_true(cosmos_visit(&c, &found, c.galaxy, &system, &error));
        assert_true(system->count >= 5);
        vast_body planet = seen(system->globes[1].frame, c.galaxy, seconds(1e7));
        assert_true(vast_dvec3_length(vast_pos_diff(&planet.pos, &pos)) > 2 * system->globes[0].facts.radius_m);
        if (visit == i)
            first_planets[i] = planet.pos;
        assert_memory_equal(&planet.pos, &first_planets[i], sizeof pos);
    }
}

// The sidereal periods are NASA's. The equinox of March 2000 was on the 20th at 07:35, when the Sun stood at longitude
// zero.
TEST(the_solar_system_keeps_its_real_time) {
    const double days[MOST_GLOBES] = {0, 87.969, 224.70, 365.256, 27.322, 686.98, 4332.6, 10759, 30685, 60189, 90560};
    const globe *globes = c.systems[0].globes;
    for (size_t i = 1; i < MOST_GLOBES; i++)
        assert_near(vast_fixed_to_double(vast_orbit_period(&globes[i].orbit)) / 86400 / days[i], 1, 0.002);
    vast_dvec3 sun = metres(seen(globes[0].frame, globes[SOL_EARTH].frame, seconds(78.816 * 86400)));
    assert_near(distance_between(sun, (vast_dvec3){0.996 * AU_M, 0, 0}), 0, 0.001 * AU_M);
}

TEST(a_jump_is_one_unbroken_path_that_ends_in_orbit) {
    const ship *s = c.ships;
    const globe *from = s->port;
    assert_true(cosmos_launch(&c, 0, &error));
    const globe *to = s->goal;
    vast_body last = seen(s->frame, c.galaxy, cosmos_time(&c, 1));
    double last_step_m = 1e3;
    for (int ticks = 0; s->goal; ticks++) {
        assert_true(ticks < 2000 && cosmos_step(&c, TICK_S, 1, &error));
        vast_body now = seen(s->frame, c.galaxy, cosmos_time(&c, 1));
        double step_m = vast_dvec3_length(vast_pos_diff(&now.pos, &last.pos));
        assert_true(step_m < 1.2 * last_step_m + 1e3 && step_m > last_step_m / 1.2 - 1e3);
        last = now, last_step_m = step_m;
    }
    assert_true(s->port == to &&
                vast_dvec3_length(metres(seen(s->frame, from->frame, seconds(0)))) > 10 * LIGHT_YEAR_M);
    for (int i = 0; i < 10; i++)
        assert_near(vast_dvec3_length(metres(seen(s->frame, to->frame, seconds(1e9 * i)))), vast_dvec3_length(s->berth),
                    1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_galaxy_has_a_hundred_billion_stars), CASE(the_same_stars_are_there_after_any_journey),
        CASE(every_star_has_planets_and_they_are_the_same_on_each_visit), CASE(the_solar_system_keeps_its_real_time),
        CASE(a_jump_is_one_unbroken_path_that_ends_in_orbit)};
    return cmocka_run_group_tests(tests, start, stop);
}
