#include "game/game.h"
#include "terminal/console.h"

static const double PLAYER_KG = 80, PLAYER_RADIUS_M = 0.5, DOOR_M = 5;
static const double SPEEDS_M_S[] = {[PACE_STILL] = 0, [PACE_SLOW] = 3, [PACE_FAST] = 6};
// A client swings from where it saw itself a moment ago.
static const double AXE_SLACK_M = 1.5;

static bool is_driving(const game *g, size_t who) {
    return g->saved.things[CARS + who].tag == TAG_DRIVEN;
}

const vast_pos *game_pos(const game *g, size_t who) {
    return thing_pos(&g->saved.things[is_driving(g, who) ? CARS + who : who]);
}

// The count of players, if there is none of that name.
static size_t player_named(const game *g, const char *name) {
    size_t who = 0;
    while (who < g->saved.player_count && strcmp(g->saved.players[who].name, name) != 0)
        who++;
    return who;
}

// ---- Finding room

static vast_pos above_ground(const game *g, vast_pos from, vast_dvec3 offset_m) {
    vast_ground ground;
    must(vast_pos_add(&from, &offset_m, &from));
    must(vast_loader_ground(g->loader, &from, &ground, &error));
    must(vast_fixed_from_double(ground.height_m + offset_m.y, &from.y));
    return from;
}

static bool has_body_near(const game *g, const vast_pos *pos, double reach_m) {
    size_t count;
    must(vast_islands_near(vast_physics_islands(g->physics), pos, reach_m, NULL, 0, &count, &error));
    return count > 0;
}

// A place close by and 1 m up, with no trunk and no body within `radius_m`.
static bool find_room(const game *g, const vast_pos *around, double radius_m, vast_pos *out) {
    for (int i = 0; i < 64; i++) {
        vast_obstacle trunk;
        *out = above_ground(g, *around, vast_dvec3_along((vast_dvec3){0, 1, 0}, compass(i * PI / 4), 3 + i / 8.0));
        if (!has_body_near(g, out, radius_m) && vast_foliage_nearest(vast_land_foliage(g->land), out, radius_m,
                                                                     VAST_QUERY_SOLID, &trunk, NULL, NULL) != VAST_OK)
            return true;
    }
    return false;
}

static void place_walker(game *g, size_t who, const vast_pos *pos) {
    g->saved.things[who].walker = (vast_walker){.pos = above_ground(g, *pos, (vast_dvec3){0, 0.05, 0})};
    g->saved.things[who].teleports++;
}

// Upright, and facing north.
static void place_car(game *g, size_t who, const vast_pos *pos) {
    vast_wire_entity *car = &g->saved.things[CARS + who];
    car->body = (vast_body){.pos = above_ground(g, *pos, (vast_dvec3){0, 1, 0}), .rotation.w = 1};
    car->teleports++;
    if (g->bodies[CARS + who].generation)
        must(vast_physics_set(g->physics, g->bodies[CARS + who], &car->body, &error));
}

static void add_walker(game *g, size_t who) {
    must(vast_physics_add_walker(g->physics, &g->saved.things[who].walker, NULL, PLAYER_KG, &g->bodies[who], &error));
}

static void remove_walker(game *g, size_t who) {
    if (g->bodies[who].generation)
        must(vast_physics_remove(g->physics, g->bodies[who]));
    g->bodies[who] = (vast_body_id){0};
}

// ---- What players do

static void start_at_camp(game *g, size_t who, const char *name) {
    const vast_pos camp = country_camp(who), beside = above_ground(g, camp, (vast_dvec3){3, 0, 0});
    memcpy(g->saved.players[who].name, name, strlen(name) + 1);
    g->saved.things[who] = (vast_wire_entity){.id = who, .kind = VAST_WIRE_WALKER};
    g->saved.things[CARS + who] = (vast_wire_entity){.id = CARS + who, .kind = VAST_WIRE_BODY};
    place_walker(g, who, &camp);
    place_car(g, who, &beside);
    car_add(g, who);
}

const char *game_join(game *g, const char *name, size_t *who) {
    if (!is_name(name))
        return "that is not a name";
    *who = player_named(g, name);
    if (*who == MAX_PLAYERS)
        return "every camp is taken";
    if (g->is_here[*who])
        return "that name is in use";
    if (*who == g->saved.player_count)
        start_at_camp(g, g->saved.player_count++, name);
    if (!is_driving(g, *who))
        add_walker(g, *who);
    g->is_here[*who] = true;
    return NULL;
}

void game_leave(game *g, size_t who) {
    remove_walker(g, who);
    g->is_here[who] = false;
    g->controls[who].pace = PACE_STILL;
}

// The id is only a claim: it counts if the server finds that tree within reach.
void game_fell(game *g, size_t who, const vast_plant_id *tree) {
    const vast_volume reach = {.pos = *game_pos(g, who), .rotation.w = 1, .radius_m = AXE_M + AXE_SLACK_M};
    vast_obstacle near[32];
    size_t count;
    if (is_driving(g, who) || g->saved.stump_count == MAX_STUMPS)
        return;
    must(vast_foliage_obstacles(vast_land_foliage(g->land), &reach, VAST_QUERY_SOLID, near, 32, &count, &error));
    for (size_t i = 0; i < count && i < 32; i++) {
        const vast_plant_id id = vast_land_identify(g->land, near[i].patch, near[i].id);
        if (memcmp(&id, tree, sizeof id) != 0)
            continue;
        must(vast_land_fell(g->land, &id, NULL, &error));
        g->saved.stumps[g->saved.stump_count++] =
            (stump){id, above_ground(g, near[i].volume.pos, (vast_dvec3){0}), g->saved.clock.tick};
        g->saved.players[who].logs++;
        return;
    }
}

void game_get_in(game *g, size_t who) {
    vast_wire_entity *car = &g->saved.things[CARS + who];
    if (is_driving(g, who) || metres_between(game_pos(g, who), &car->body.pos) > DOOR_M)
        return;
    if (vast_dquat_rotate(car->body.rotation, (vast_dvec3){0, 1, 0}).y < 0.5)
        place_car(g, who, &car->body.pos);
    remove_walker(g, who);
    car->tag = TAG_DRIVEN;
}

void game_get_out(game *g, size_t who) {
    vast_pos pos;
    if (!is_driving(g, who) || !find_room(g, game_pos(g, who), PLAYER_RADIUS_M, &pos))
        return;
    g->saved.things[CARS + who].tag = 0;
    place_walker(g, who, &pos);
    add_walker(g, who);
}

// At most once a second, since the server has to load where it leads.
void game_visit(game *g, size_t who, const char *friend_name) {
    const size_t other = player_named(g, friend_name);
    int64_t *next_tick = &g->saved.players[who].next_travel_tick;
    vast_pos pos;
    if (other == who || other == g->saved.player_count || !g->is_here[other] || g->saved.clock.tick < *next_tick)
        return;
    *next_tick = g->saved.clock.tick + TICK_RATE;
    if (!find_room(g, game_pos(g, other), is_driving(g, who) ? CAR_RADIUS_M : PLAYER_RADIUS_M, &pos))
        return;
    if (is_driving(g, who))
        place_car(g, who, &pos);
    else
        place_walker(g, who, &pos);
}

// ---- Each tick

static void walk(game *g, size_t who) {
    vast_walker *walker = &g->saved.things[who].walker;
    const vast_walker_input input = {.forward = 1, .speed_m_s = SPEEDS_M_S[g->controls[who].pace]};
    walker->look = (vast_look){.up.y = 1, .forward = compass(g->controls[who].heading)};
    must(vast_physics_walk(g->physics, g->bodies[who], walker, &input, NULL, &error));
}

// A tree waits until nothing stands on its stump.
static void regrow(game *g) {
    size_t kept = 0;
    for (const stump *s = g->saved.stumps; s < g->saved.stumps + g->saved.stump_count; s++)
        if ((double)(g->saved.clock.tick - s->felled_tick) < g->regrow_s * TICK_RATE || has_body_near(g, &s->pos, 0.5))
            g->saved.stumps[kept++] = *s;
        else
            must(vast_land_revert(g->land, &s->tree, &error));
    g->saved.stump_count = kept;
}

void game_tick(game *g) {
    for (size_t who = 0; who < g->saved.player_count; who++)
        if (is_driving(g, who))
            car_drive(g, who);
        else if (g->is_here[who])
            walk(g, who);
    if (g->saved.clock.tick % TICK_RATE == 0)
        regrow(g);
}
