// What each member will soon need of the land, and whether that is there. A member looks over a ball round the way that
// it is going, and looks again when it nears the ball's edge, or the tiles in it change.
#include "foliage/search.h"
#include "land/ground_search.h"
#include "land/rules.h"
#include "physics/scenery_state.h"
#include "space/fixed.h"
#include "stream/streamer.h"

// An outlook reaches this far ahead, and is renewed halfway. A loader is never late, so it needs less.
#define LOOKAHEAD_S 2.0
#define LOADER_LOOKAHEAD_S 0.5
#define FARTHEST_LOOK_M 1000.0
#define SLACK_M 4.0
// What is not loaded gives no word of a change, so an outlook that rests on it lasts only so long.
#define GUESS_LASTS_S 0.5
// A member's colliders reach this far past it, and as far again as this acceleration takes it in a step.
#define SKIN_M 0.25
#define SKIN_M_S2 20.0
// The land is loaded at least this far round a member, for the game's own questions.
#define LOADED_ROUND_M 8.0
// Most placed plants are no larger, and stand no farther off the ground. Cells tell of larger props, and higher ones
// are found in the cells that load for a member within VASTI_UNSEEN_M of the ground.
#define USUAL_PLACED_SCALE 2.0
#define PLANT_HEADROOM_M 16.0
// A member is grounded within this of what it may touch, and stays so within twice this.
#define GROUNDED_WITHIN_M 32.0
// One that is this near to height zero asks for the finest ground at once, since it is most likely to need it.
#define LOW_M 500.0
// Each tier's samples are 2^this times as close as the last one's, and none but the finest is closer than this.
enum { LEVELS_A_TIER = 3 };
#define CLOSEST_COARSE_SAMPLES_M 64.0

static double solid_reach_m(const vast_foliage *foliage) {
    double reach_m = 0;
    for (size_t i = 0; i < foliage->kind_count; i++) {
        const vast_shape *shape = &foliage->kinds[i].shape;
        const vast_dvec3 a = vasti_abs(vasti_widen(shape->a)), b = vasti_abs(vasti_widen(shape->b)),
                         corner = {vasti_max(a.x, b.x), vasti_max(a.y, b.y), vasti_max(a.z, b.z)};
        if (vasti_shape_solid(shape))
            reach_m = vasti_max(reach_m, vasti_length(corner) + shape->radius_m);
    }
    return reach_m;
}

// A rule may come at any time.
static void allow_for_rules(vasti_scenery *scenery) {
    const vasti_rules *rules = scenery->land->rules->current;
    double lean_m = scenery->lean_m;
    for (size_t i = 0; i < rules->count; i++)
        lean_m = vasti_max(lean_m, rules->items[i].max_scale * scenery->solid_reach_m);
    for (size_t i = 0; lean_m > scenery->lean_m && i < scenery->visitors.count; i++)
        scenery->visitors.items[i].outlook.age_s = HUGE_VAL;
    scenery->lean_m = lean_m;
}

void vasti_survey_prepare(vasti_scenery *scenery) {
    const vast_terrain *terrain = scenery->land->terrain;
    const uint32_t top = terrain->levels - 1;
    scenery->tier_count = 1;
    if (top > LEVELS_A_TIER && vasti_tile_spacing(terrain, top - LEVELS_A_TIER) >= CLOSEST_COARSE_SAMPLES_M)
        scenery->tier_levels[scenery->tier_count++] = top - LEVELS_A_TIER;
    if (top > 0)
        scenery->tier_levels[scenery->tier_count++] = top;
    scenery->solid_reach_m = solid_reach_m(scenery->land->foliage);
    scenery->lean_m = USUAL_PLACED_SCALE * scenery->solid_reach_m;
    allow_for_rules(scenery);
}

// ---- What is in a ball

static vasti_ground_search ground_search(const vasti_scenery *scenery, double more_headroom_m) {
    return (vasti_ground_search){scenery->land->terrain, scenery->land,
                                 .headroom_m = (scenery->lean_m > 0 ? PLANT_HEADROOM_M : 0) + more_headroom_m};
}

// What the cells of plants under a ball say.
typedef struct cell_news {
    bool lacks;    // One is not loaded.
    double lean_m; // The scenery's, or more if a large prop reaches one of them.
} cell_news;

static cell_news ask_cells(const vasti_scenery *scenery, const vast_pos *centre, double radius_m) {
    const vast_land *land = scenery->land;
    const vasti_layer *layer = &land->streamer->layers[land->layout.levels];
    cell_news news = {.lean_m = scenery->lean_m};
    vast_pos flat;
    vasti_place place;
    if (scenery->lean_m == 0 || vast_surface_flatten(&land->surface, centre, &flat, NULL) != VAST_OK ||
        !vasti_layer_locate(layer, &flat, &place))
        return news;
    const double across_m = vasti_surface_reach(&land->surface, vast_fixed_to_double(flat.y), radius_m).x,
                 reach_m = vasti_max(across_m, radius_m);
    vasti_sweep sweep;
    vasti_sweep_begin(&sweep, layer, &place, (vast_dvec3){across_m, 0, radius_m});
    while (vasti_sweep_next(&sweep)) {
        const vasti_cell *cell = vasti_land_loaded(land, &sweep.key);
        if (sweep.distance_m > reach_m)
            continue;
        news.lacks |= !cell;
        news.lean_m = vasti_max(news.lean_m, cell ? cell->prop_reach_m : 0);
    }
    return news;
}

// The same, where `lacks` is of every cell whose plants may reach the ball.
static cell_news ask_plants(const vasti_scenery *scenery, const vast_pos *centre, double radius_m) {
    const double lean_m = ask_cells(scenery, centre, radius_m).lean_m;
    return (cell_news){ask_cells(scenery, centre, radius_m + lean_m).lacks, lean_m};
}

static vast_result stop_at_once(void *user, const vasti_found *found) {
    (void)user, (void)found;
    return VAST_ERR_LIMIT;
}

// Such as a prop that floats in the sky, in a cell that someone else has had loaded.
static bool has_solid_in(const vasti_scenery *scenery, const vast_pos *centre, double radius_m) {
    const vast_volume ball = {*centre, {0, 0, 0, 1}, .radius_m = radius_m};
    return scenery->lean_m > 0 &&
           vasti_search(scenery->land->foliage, &ball, VAST_QUERY_SOLID, stop_at_once, NULL) != VAST_OK;
}

static vast_result pos_after(const vast_actor *actor, double time_s, vast_pos *out, vast_error *error) {
    const vast_dvec3 way = vasti_scale(actor->velocity, time_s);
    if (vast_pos_add(&actor->pos, &way, out) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "a body is going " VASTI_RANGE_TEXT);
    return VAST_OK;
}

// Whether loaded ground is near enough to a ball that a prop of its cell may be in that, as a bridge is.
static vast_result may_meet_props(const vasti_scenery *scenery, const vast_pos *centre, double radius_m, bool *may,
                                  vast_error *error) {
    vasti_ground_search ground = ground_search(scenery, VASTI_UNSEEN_M);
    if (scenery->lean_m > 0)
        VASTI_TRY(vasti_search_ground(&ground, centre, radius_m, error));
    *may = ground.is_near;
    return VAST_OK;
}

static vast_result must_wait_now(const vasti_scenery *scenery, const vast_actor *actor, double step_s, bool *must_wait,
                                 vast_error *error) {
    const double radius_m = actor->radius_m + vasti_length(actor->velocity) * step_s / 2;
    vasti_ground_search ground = ground_search(scenery, 0);
    vast_pos centre;
    VASTI_TRY(pos_after(actor, step_s / 2, &centre, error));
    VASTI_TRY(vasti_search_ground(&ground, &centre, radius_m + scenery->lean_m, error));
    *must_wait = ground.lacks;
    if (ground.lacks || !ask_plants(scenery, &centre, radius_m).lacks)
        return VAST_OK;
    return may_meet_props(scenery, &centre, radius_m + scenery->lean_m, must_wait, error);
}

// ---- Outlooks

static bool wants_finest(const vasti_outlook *outlook) {
    return outlook->wishes[0].radius_m > 0;
}

static double lookahead_s(const vast_physics *physics, double speed, double step_s) {
    const double usual_s = physics->desc.loader ? LOADER_LOOKAHEAD_S : LOOKAHEAD_S;
    return vasti_max(speed * usual_s > FARTHEST_LOOK_M ? FARTHEST_LOOK_M / speed : usual_s, 2 * step_s);
}

static bool is_low(const vasti_scenery *scenery, const vasti_outlook *outlook) {
    vast_pos flat;
    return vast_surface_flatten(&scenery->land->surface, &outlook->centre, &flat, NULL) == VAST_OK &&
           fabs(vast_fixed_to_double(flat.y)) - outlook->radius_m < LOW_M;
}

// Wishes for coarse tiers from the top down, and says whether the finest is needed too. While a coarse one loads, a
// member keeps the finest if it had that.
static vast_result go_down_tiers(const vasti_scenery *scenery, vasti_outlook *outlook, double headroom_m,
                                 bool had_finest, bool *needs_finest, vast_error *error) {
    const double radius_m = outlook->radius_m + scenery->lean_m;
    *needs_finest = true;
    for (uint32_t tier = scenery->tier_count - 1; tier > 0; tier--) {
        vasti_ground_search coarse = ground_search(scenery, headroom_m);
        coarse.level = scenery->tier_levels[tier];
        coarse.watch = &outlook->watch;
        VASTI_TRY(vasti_search_ground(&coarse, &outlook->centre, radius_m, error));
        outlook->wishes[tier] = vasti_wish_for(scenery, tier, &outlook->centre, radius_m);
        if (!coarse.is_near) {
            *needs_finest = coarse.lacks && had_finest;
            break;
        }
    }
    return VAST_OK;
}

static vast_result look(const vast_physics *physics, const vast_actor *actor, double step_s, vasti_outlook *outlook,
                        vast_error *error) {
    const vasti_scenery *scenery = physics->scenery;
    const double speed = vasti_length(actor->velocity), ahead_s = lookahead_s(physics, speed, step_s),
                 headroom_m = (outlook->is_grounded ? 2 : 1) * GROUNDED_WITHIN_M;
    vasti_outlook made = {.radius_m = actor->radius_m + speed * ahead_s / 2 + SLACK_M};
    const double radius_m = made.radius_m + scenery->lean_m;
    vasti_ground_search ground = ground_search(scenery, headroom_m);
    ground.watch = &made.watch;
    VASTI_TRY(pos_after(actor, ahead_s / 2, &made.centre, error));
    VASTI_TRY(vasti_search_ground(&ground, &made.centre, radius_m, error));
    const bool is_over_land = made.watch.count > 0;
    bool needs_finest = ground.is_near || (ground.lacks && is_low(scenery, &made));
    if (!needs_finest && is_over_land)
        VASTI_TRY(may_meet_props(scenery, &made.centre, radius_m, &needs_finest, error));
    if (!needs_finest && is_over_land)
        VASTI_TRY(go_down_tiers(scenery, &made, headroom_m, wants_finest(outlook), &needs_finest, error));
    const cell_news plants = needs_finest ? ask_plants(scenery, &made.centre, made.radius_m) : (cell_news){0};
    made.lean_m = plants.lean_m;
    if (needs_finest)
        made.wishes[0] =
            vasti_wish_for(scenery, 0, &made.centre, made.radius_m + vasti_max(made.lean_m, LOADED_ROUND_M));
    made.is_grounded = ground.is_near || has_solid_in(scenery, &made.centre, made.radius_m + headroom_m);
    made.is_complete = !ground.lacks && !plants.lacks;
    made.age_s = made.is_complete && ground.is_near && !ground.is_guessed ? -HUGE_VAL : 0;
    *outlook = made;
    return VAST_OK;
}

static bool still_holds(const vast_physics *physics, const vasti_outlook *outlook, const vast_actor *actor,
                        double step_s) {
    const vasti_scenery *scenery = physics->scenery;
    const double speed = vasti_length(actor->velocity), ahead_s = lookahead_s(physics, speed, step_s),
                 room_m = outlook->radius_m - actor->radius_m;
    const vast_dvec3 at = vasti_pos_diff(&actor->pos, &outlook->centre);
    if (outlook->age_s > GUESS_LASTS_S || room_m > 2 * SLACK_M + speed * ahead_s ||
        vasti_length(vasti_along(at, actor->velocity, step_s / 2)) + speed * step_s / 2 >= room_m ||
        vasti_length(vasti_along(at, actor->velocity, ahead_s / 2)) >= room_m ||
        vasti_tile_watch_fired(&outlook->watch, scenery->land->terrain))
        return false;
    if (scenery->prop_loads_seen != scenery->land->prop_loads && wants_finest(outlook) &&
        ask_cells(scenery, &outlook->centre, outlook->radius_m).lean_m > outlook->lean_m)
        return false;
    // A cell of plants that the observers want can go only if someone else loads the land, or memory is short. One that
    // comes may have a prop in the air.
    const bool awaits_props = wants_finest(outlook) && !outlook->is_grounded;
    return (!awaits_props && physics->desc.loader && !vasti_streamer_has_budget(scenery->land->streamer)) ||
           !vasti_foliage_changed_near(scenery->land->foliage, scenery->foliage_seen, &outlook->centre, (vast_dvec3){0},
                                       outlook->radius_m);
}

static bool wishes_differ(const vasti_wish *a, const vasti_wish *b) {
    for (int i = 0; i < VASTI_MOST_TIERS; i++)
        if (a[i].x != b[i].x || a[i].z != b[i].z || a[i].radius_m != b[i].radius_m)
            return true;
    return false;
}

static vast_result renew_outlooks(vast_physics *physics, double step_s, vast_error *error) {
    vasti_scenery *scenery = physics->scenery;
    if (scenery->terrain_seen != scenery->land->terrain->revision)
        VASTI_TRY(vasti_lift_buried(physics, error));
    for (size_t i = 0; i < scenery->visitors.count; i++) {
        vasti_visitor *visitor = &scenery->visitors.items[i];
        const vast_actor *actor = &scenery->actors.items[i];
        if (!visitor->id.generation || still_holds(physics, &visitor->outlook, actor, step_s))
            continue;
        const vasti_outlook before = visitor->outlook;
        VASTI_TRY(look(physics, actor, step_s, &visitor->outlook, error));
        scenery->wishes_changed |= wishes_differ(before.wishes, visitor->outlook.wishes);
        if (physics->members.items[i].native)
            vasti_note_footing(scenery, i);
    }
    scenery->terrain_seen = scenery->land->terrain->revision;
    scenery->foliage_seen = scenery->land->foliage->dirty_count;
    scenery->prop_loads_seen = scenery->land->prop_loads;
    return VAST_OK;
}

// ---- The survey

static double skin_m(double step_s) {
    return SKIN_M + SKIN_M_S2 * step_s * step_s;
}

static vast_result read_actor(const vast_physics *physics, const vasti_member *member, double step_s, vast_actor *actor,
                              vast_error *error) {
    *actor = (vast_actor){.radius_m = member->now.radius_m + skin_m(step_s)};
    if (member->is_teleported) {
        vast_body state;
        VASTI_TRY(vasti_member_state(physics, member, &state, error));
        actor->pos = state.pos;
        actor->velocity = state.velocity;
        return VAST_OK;
    }
    actor->velocity = vasti_member_velocity(physics, member);
    if (vast_pos_add(&vasti_member_world(physics, member)->origin.pos, &member->now.state.pos, &actor->pos) != VAST_OK)
        return vasti_fail(error, VAST_ERR_RANGE, "a body is " VASTI_RANGE_TEXT);
    return VAST_OK;
}

// A body with no mass is stopped by nothing, so it needs nothing.
static vast_result read_members(vast_physics *physics, double step_s, vast_error *error) {
    vasti_scenery *scenery = physics->scenery;
    const size_t count = physics->members.count;
    VASTI_TRY(VASTI_RESERVE(&physics->host, scenery->visitors, count, error));
    VASTI_TRY(VASTI_RESERVE(&physics->host, scenery->actors, count, error));
    scenery->visitors.count = scenery->actors.count = count;
    for (size_t i = 0; i < count; i++) {
        const vasti_member *member = &physics->members.items[i];
        vasti_visitor *visitor = &scenery->visitors.items[i];
        const vast_body_id id = member->native && member->now.mass_kg == 0 ? (vast_body_id){0} : member->id;
        if (id.generation)
            VASTI_TRY(read_actor(physics, member, step_s, &scenery->actors.items[i], error));
        if (id.generation != visitor->id.generation) {
            *visitor = (vasti_visitor){.id = id};
            scenery->wishes_changed = true;
        } else if (member->is_teleported) {
            const vast_dvec3 way = vasti_pos_diff(&scenery->actors.items[i].pos, &visitor->outlook.centre);
            const bool is_far = !(vasti_length(way) < visitor->outlook.radius_m);
            const vasti_outlook outlook = visitor->outlook;
            *visitor = (vasti_visitor){.id = id};
            scenery->wishes_changed |= is_far;
            if (!is_far)
                visitor->outlook = outlook;
            if (!is_far && member->native)
                vasti_note_footing(scenery, i);
        }
        visitor->outlook.age_s += step_s;
    }
    return VAST_OK;
}

static vast_result fill(vast_physics *physics, vast_error *error) {
    const vasti_scenery *scenery = physics->scenery;
    const vast_result result = vasti_land_fill(scenery->land, physics->desc.loader, scenery->observers.items,
                                               scenery->observers.count, true, error);
    return result == VAST_ERR_NOT_READY ? VAST_OK : result;
}

// Each fill may show that the next tier is needed, or lift a body to where another is.
enum { MOST_FILLS = 2 * VASTI_MOST_TIERS };

static vast_result load_for_members(vast_physics *physics, double step_s, vast_error *error) {
    const vasti_scenery *scenery = physics->scenery;
    for (int fills = 0; fills < MOST_FILLS; fills++) {
        VASTI_TRY(vasti_observers_gather(physics, error));
        VASTI_TRY(fill(physics, error));
        if (scenery->terrain_seen == scenery->land->terrain->revision &&
            scenery->foliage_seen == scenery->land->foliage->dirty_count &&
            scenery->prop_loads_seen == scenery->land->prop_loads)
            break;
        VASTI_TRY(renew_outlooks(physics, step_s, error));
        if (!scenery->wishes_changed)
            break;
    }
    return VAST_OK;
}

vast_result vasti_scenery_survey(vast_physics *physics, double step_s, vast_error *error) {
    const vasti_scenery *scenery = physics->scenery;
    VASTI_TRY(read_members(physics, step_s, error));
    allow_for_rules(physics->scenery);
    VASTI_TRY(renew_outlooks(physics, step_s, error));
    if (physics->desc.loader)
        VASTI_TRY(load_for_members(physics, step_s, error));
    VASTI_TRY(vasti_observers_gather(physics, error));
    for (size_t i = 0; i < scenery->visitors.count; i++) {
        vasti_member *member = &physics->members.items[i];
        const vasti_visitor *visitor = &scenery->visitors.items[i];
        member->is_waiting = false;
        if (visitor->id.generation && !visitor->outlook.is_complete)
            VASTI_TRY(must_wait_now(scenery, &scenery->actors.items[i], step_s, &member->is_waiting, error));
        member->is_grounded = visitor->outlook.is_grounded || member->is_waiting;
    }
    return VAST_OK;
}

vast_result vasti_scenery_await(vast_physics *physics, const vast_pos *pos, vast_dvec3 velocity, double radius_m,
                                bool *must_wait, vast_error *error) {
    vasti_scenery *scenery = physics->scenery;
    const vast_actor actor = {*pos, velocity, .radius_m = radius_m + skin_m(physics->step_s)};
    vasti_outlook outlook = {0};
    VASTI_TRY(must_wait_now(scenery, &actor, physics->step_s, must_wait, error));
    for (int fills = 0; *must_wait && physics->desc.loader && fills < VASTI_MOST_TIERS; fills++) {
        // The members' own observers stay, so that nothing unloads under them.
        scenery->wishes_changed = true;
        VASTI_TRY(look(physics, &actor, physics->step_s, &outlook, error));
        VASTI_TRY(vasti_observers_add(physics, &outlook, error));
        VASTI_TRY(fill(physics, error));
        VASTI_TRY(must_wait_now(scenery, &actor, physics->step_s, must_wait, error));
    }
    return VAST_OK;
}
