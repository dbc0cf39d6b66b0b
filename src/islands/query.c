// Finding bodies across all islands: near a point, and along a sweep.
#include "islands/query.h"
#include "base/desc.h"
#include "base/sort.h"
#include "islands/tree.h"

// Twice the range of positions. Its square is still finite.
#define LONGEST_M 1e29

// A ball that flies from `from`. A search round a point is one that goes nowhere.
typedef struct query {
    const vast_islands *s;
    vast_pos from;
    vast_dvec3 travel_m;
    double duration_s, radius_m;
    vast_body_id ignored;
    bool skips_loose;
    vast_body_id *bodies;
    vast_sweep_hit *hits; // A heap with the latest on top, once it is full.
    size_t capacity, count;
} query;

static bool is_sooner(const vast_sweep_hit *a, const vast_sweep_hit *b) {
    return a->share != b->share ? a->share < b->share : a->body.slot < b->body.slot;
}
VASTI_DEFINE_SORT(sort_hits, vast_sweep_hit, is_sooner)

static void keep_hit(query *q, const vast_sweep_hit *hit) {
    if (q->count < q->capacity) {
        q->hits[q->count] = *hit;
        for (size_t i = q->count + 1 == q->capacity ? q->capacity / 2 : 0; i > 0; i--)
            sort_hits_sink(q->hits, i - 1, q->capacity);
    } else if (q->capacity && is_sooner(hit, q->hits)) {
        q->hits[0] = *hit;
        sort_hits_sink(q->hits, 0, q->capacity);
    }
}

// `start` and `way` are as the ball's centre sees them. Working from the nearest point keeps a long sweep precise.
static bool cross_ball(vast_dvec3 start, vast_dvec3 way, double radius_m, vast_sweep_hit *hit) {
    double square = vasti_dot(way, way);
    bool starts_inside = vasti_dot(start, start) <= radius_m * radius_m;
    *hit = (vast_sweep_hit){.enter_m = start, .leave_m = vasti_add(start, way), .leave_share = 1};
    if (square < 1e-200)
        return starts_inside;
    double nearest_share = -vasti_dot(start, way) / square;
    vast_dvec3 nearest = vasti_along(start, way, nearest_share);
    double inside = radius_m * radius_m - vasti_dot(nearest, nearest), half = sqrt(vasti_max(inside, 0) / square);
    if (!starts_inside) {
        if (inside < 0 || nearest_share < 0 || nearest_share - half > 1)
            return false;
        hit->share = vasti_max(nearest_share - half, 0);
        hit->enter_m = vasti_along(nearest, way, -half);
    }
    if (nearest_share + half < 1) {
        hit->leave_share = vasti_max(nearest_share + half, hit->share);
        hit->leave_m = vasti_along(nearest, way, half);
    }
    return true;
}

static void search_leaf(query *q, const vasti_island_node *leaf, vast_dvec3 start, vast_dvec3 way) {
    const vast_islands *s = q->s;
    for (uint32_t body = leaf->child[1]; body != VASTI_NO_INDEX; body = s->slots.items[body].next) {
        const vasti_ball *ball = &s->balls.items[body];
        vast_body_id id = {body, s->slots.items[body].generation};
        vast_sweep_hit hit;
        if ((id.slot == q->ignored.slot && id.generation == q->ignored.generation) ||
            !cross_ball(vasti_sub(start, vasti_dvec3_of(ball->motion.pos)),
                        vasti_along(way, vasti_dvec3_of(ball->motion.velocity), -q->duration_s),
                        ball->radius_m + q->radius_m, &hit))
            continue;
        hit.body = id;
        hit.time_s = hit.share * q->duration_s;
        if (q->hits)
            keep_hit(q, &hit);
        else if (q->count < q->capacity)
            q->bodies[q->count] = id;
        q->count++;
    }
}

static void search(query *q, uint32_t index) {
    const vasti_island_node *node = &q->s->nodes.items[index];
    const vasti_island_origin *origin = &q->s->islands.items[node->island].origin;
    vast_dvec3 start = vasti_pos_diff(&q->from, &origin->pos);
    vast_dvec3 way = vasti_along(q->travel_m, origin->velocity, -q->duration_s);
    // Time runs from 0 to 1 here, since a ray takes none.
    vasti_extent bodies = node->extent, ball = {vasti_motion_of(start, way), vasti_motion_of(start, way), q->radius_m};
    for (int k = 0; k < 3; k++) {
        bodies.low.velocity[k] *= q->duration_s;
        bodies.high.velocity[k] *= q->duration_s;
    }
    vast_dvec3 size = vasti_add(vasti_abs(start), vasti_abs(way));
    if (!vasti_extents_near(&bodies, &ball, (vasti_nearness){0x1p-48 * (size.x + size.y + size.z), 1}))
        return;
    if (vasti_node_is_leaf(node)) {
        search_leaf(q, node, start, way);
    } else {
        vasti_children_fetch(q->s, node);
        search(q, node->child[0]);
        search(q, node->child[1]);
    }
}

static vast_result run(query *q, size_t *count, vast_error *error) {
    const vast_islands *s = q->s;
    if (!vasti_pos_valid(&q->from))
        return vasti_fail(error, VAST_ERR_RANGE, "a search among islands starts " VASTI_RANGE_TEXT);
    if (q->capacity && !q->bodies && !q->hits)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "there is room for %zu results, and the array is NULL",
                          q->capacity);
    if (s->root != VASTI_NO_INDEX)
        search(q, s->root);
    for (size_t i = 0; i < s->loose.count && !q->skips_loose; i++)
        search(q, s->clusters.items[s->loose.items[i]].root);
    *count = q->count;
    return VAST_OK;
}

vast_result vast_islands_near(const vast_islands *s, const vast_pos *pos, double reach_m, vast_body_id *bodies,
                              size_t capacity, size_t *count, vast_error *error) {
    if (!(reach_m >= 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a reach is zero or more, not %g", reach_m);
    query q = {.s = s, .from = *pos, .radius_m = vasti_min(reach_m, LONGEST_M), .bodies = bodies, .capacity = capacity};
    return run(&q, count, error);
}

vast_result vasti_islands_near_settled(const vast_islands *s, const vast_pos *pos, double reach_m, vast_body_id *bodies,
                                       size_t capacity, size_t *count) {
    query q = {.s = s, .from = *pos, .radius_m = reach_m, .skips_loose = true, .bodies = bodies, .capacity = capacity};
    return run(&q, count, NULL);
}

vast_result vast_islands_sweep(const vast_islands *s, const vast_sweep *given, vast_sweep_hit *hits, size_t capacity,
                               size_t *count, vast_error *error) {
    vast_sweep sweep;
    VASTI_READ(vast_sweep, &sweep, given, error);
    if (!(vasti_length(sweep.travel_m) <= LONGEST_M))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a sweep's travel is not finite, or is over %g m", LONGEST_M);
    if (!(sweep.duration_s >= 0 && sweep.duration_s <= LONGEST_M && sweep.radius_m >= 0 && sweep.radius_m <= LONGEST_M))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "a sweep's duration and radius are from 0 to %g, not %g and %g",
                          LONGEST_M, sweep.duration_s, sweep.radius_m);
    query q = {.s = s,
               .from = sweep.from,
               .travel_m = sweep.travel_m,
               .duration_s = sweep.duration_s,
               .radius_m = sweep.radius_m,
               .ignored = sweep.ignored,
               .hits = hits,
               .capacity = capacity};
    VASTI_TRY(run(&q, count, error));
    if (hits)
        sort_hits(hits, q.count < capacity ? q.count : capacity);
    return VAST_OK;
}
