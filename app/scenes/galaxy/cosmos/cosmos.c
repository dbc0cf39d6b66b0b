#include "scenes/galaxy/cosmos/cosmos.h"
#include "base/number.h"
#include "scenes/galaxy/cosmos/sol.h"

#include <vast/space/clock.h>

enum { CLOCK_RATE = 120 * 256, PORT_LEVEL = 2 };
// A day in August, when the Earth lies between the Sun and the galaxy's centre, a little to one side.
#define BEST_TIME_S (214.69 * 86400)
#define PORT_DISTANCE_LY 100.0
#define TIMETABLE_S 17.0

static const char *const ship_names[SHIPS] = {"Wayfarer", "Kestrel", "Halcyon", "Petrel", "Sandpiper", "Albatross"};

vast_dquat cosmos_best_view(void) {
    return vast_dquat_multiply(vast_dquat_looking((vast_dvec3){-0.14, -0.12, 0.99}, (vast_dvec3){0, 1, 0}),
                               vast_dquat_about((vast_dvec3){0, 0, 1}, -0.55));
}

static vast_fixed time_of(int64_t clock) {
    return vast_clock_time(&(vast_clock){.rate = CLOCK_RATE, .tick = clock});
}

vast_fixed cosmos_time(const cosmos *c, double alpha) {
    return time_of(c->clock - llround((1 - alpha) * (double)c->last_step));
}

star cosmos_find_star(const cosmos *c, uint32_t level, vast_dvec3 place) {
    star stars[STARS_A_FLAT_CELL];
    star_list cell = {stars, 0};
    while (!cell.count) {
        vast_cell_key key = star_cell_at(level, place);
        star_cell_make(&c->source, &key, &cell);
        place = vast_dvec3_along(place, vast_dvec3_unit(place), -star_cell_ly(level));
    }
    return stars[0];
}

static bool open_ports(cosmos *c, vast_error *error) {
    TRY(system_fill_sol(c->systems, c->frames, c->galaxy, error));
    for (size_t i = 1; i < PORTS; i++) {
        double angle = 2 * M_PI * (double)i / (PORTS - 1) + 0.3;
        vast_dvec3 way = {sin(angle), i % 2 ? 0.35 : -0.35, cos(angle)};
        star found = cosmos_find_star(c, PORT_LEVEL, vast_dvec3_along(SUN_PLACE_LY, way, PORT_DISTANCE_LY));
        TRY(system_fill(&c->systems[i], c->frames, c->galaxy, &found, error));
    }
    return true;
}

static bool park_ships(cosmos *c, uint64_t first_key, vast_error *error) {
    vast_dquat view = cosmos_best_view();
    vast_dquat pose = vast_dquat_multiply(vast_dquat_multiply(view, vast_dquat_about((vast_dvec3){1, 0, 0}, 0.42)),
                                          vast_dquat_about((vast_dvec3){0, 1, 0}, -2.25));
    vast_dvec3 above = vast_dquat_rotate(view, vast_dvec3_unit((vast_dvec3){0.33, 0.62, 0.71}));
    for (size_t i = 0; i < SHIPS; i++) {
        const globe *port = &c->systems[i].globes[c->systems[i].home];
        c->ships[i].name = ship_names[i];
        TRY_VAST(vast_frames_add(c->frames, first_key + i, port->frame, NULL, &c->ships[i].frame, error));
        TRY(ship_park(&c->ships[i], c->frames, port, dvec_scale(above, 1.55 * port->facts.radius_m), pose,
                      time_of(llround(BEST_TIME_S * CLOCK_RATE)), error));
    }
    return true;
}

bool cosmos_create(cosmos *c, const cosmos_desc *desc, vast_error *error) {
    *c = (cosmos){.frames = desc->frames,
                  .source = {desc->seed, desc->catalogue.count > 0},
                  .catalogue = desc->catalogue,
                  .last_visited = PORTS,
                  .clock = llround((BEST_TIME_S - desc->lead_s) * CLOCK_RATE)};
    uint64_t key = desc->first_key;
    vast_frame_motion centre = {.struct_size = sizeof centre, .pos = desc->centre};
    TRY_VAST(vast_frames_add(c->frames, key++, (vast_frame){0}, &centre, &c->galaxy, error));
    for (size_t i = 0; i < SYSTEMS; i++, key += SYSTEM_FRAMES)
        TRY(system_create(&c->systems[i], c->frames, key, error));
    return open_ports(c, error) && park_ships(c, key, error);
}

bool cosmos_launch(cosmos *c, size_t ship_index, vast_error *error) {
    ship *s = &c->ships[ship_index];
    size_t port = 0;
    while (s->port != &c->systems[port].globes[c->systems[port].home])
        port++;
    size_t next = (port + 1 + (ship_index + s->jumps) % (PORTS - 1)) % PORTS;
    return ship_launch(s, c->frames, &c->systems[next], cosmos_time(c, 1), error);
}

bool cosmos_step(cosmos *c, double step_s, double warp, vast_error *error) {
    c->last_step = llround(step_s * warp * CLOCK_RATE);
    c->clock += c->last_step;
    c->age_s += step_s;
    for (size_t i = 0; i < SHIPS; i++) {
        if (i > 0 && fmod(c->age_s + TIMETABLE_S * (double)i / (SHIPS - 1), TIMETABLE_S) < step_s)
            TRY(cosmos_launch(c, i, error));
        TRY(ship_step(&c->ships[i], c->frames, step_s, cosmos_time(c, 1), error));
    }
    return true;
}

static bool holds(const cosmos *c, const star_system *s, vast_frame frame) {
    while (frame.bits && frame.bits != s->globes[0].frame.bits)
        if (vast_frames_key(c->frames, frame, NULL, &frame) != VAST_OK)
            return false;
    return frame.bits;
}

bool cosmos_visit(cosmos *c, const star *s, vast_frame kept, const star_system **out, vast_error *error) {
    for (*out = c->systems; *out < c->systems + SYSTEMS; ++*out)
        if ((*out)->count && vast_dvec3_length(dvec_sub((*out)->star.place, s->place)) == 0)
            return true;
    do
        c->last_visited = c->last_visited + 1 < SYSTEMS ? c->last_visited + 1 : PORTS;
    while (holds(c, &c->systems[c->last_visited], kept));
    *out = &c->systems[c->last_visited];
    return system_fill(&c->systems[c->last_visited], c->frames, c->galaxy, s, error);
}

static uint64_t hash_frame(const cosmos *c, uint64_t hash, vast_frame frame) {
    vast_body body = {.frame = frame};
    vast_frames_transfer(c->frames, &body, c->galaxy, cosmos_time(c, 1), &body, NULL);
    body.frame = (vast_frame){0};
    return vast_hash(hash, &body, sizeof body);
}

uint64_t cosmos_hash(const cosmos *c) {
    uint64_t hash = (uint64_t)c->clock;
    for (const star_system *s = c->systems; s < c->systems + SYSTEMS; s++)
        for (size_t i = 0; i < s->count; i++)
            hash = hash_frame(c, hash, s->globes[i].ground);
    for (size_t i = 0; i < SHIPS; i++)
        hash = hash_frame(c, hash, c->ships[i].frame);
    return hash;
}
