// Smoothing and grading. Each is a quadratic B-spline over nodes that are half its `smooth_m` apart, and a node is the
// mean of the ground round it.
//
// That is the ground as the earlier shapes left it, but for their own smoothing, and under a grade for their grading
// too. So no node needs another of its own kind, however many shapes lie on one another.
#include "land/sculpt.h"
#include "base/hash.h"

enum { FEWEST_NODES = 1 << 12, MOST_NODES = 1 << 20, SLOTS_TRIED = 8, PROBES_A_SIDE = 4 };

typedef struct vasti_ground_node {
    uint64_t shape_key, epoch;
    int32_t i, j;
    double height_m;
} node;

void vasti_sculptor_release(vasti_sculptor *sculptor) {
    vasti_shape_view_release(&sculptor->under_grade);
    vasti_shape_view_release(&sculptor->under_smooth);
    vasti_release(&sculptor->deriver.tiles.land->host, sculptor->nodes, sculptor->node_count, sizeof(node));
    vasti_deriver_release(&sculptor->deriver);
}

static bool is_node(const vasti_sculptor *s, const node *n, const vasti_land_shape *shape, int32_t i, int32_t j) {
    return n->epoch == s->epoch + 1 && n->shape_key == shape->desc.key && n->i == i && n->j == j;
}

// The node's own slot, or a free one, or else one to take over.
static node *slot_of(const vasti_sculptor *s, const vasti_land_shape *shape, int32_t i, int32_t j) {
    const uint64_t hash = vasti_combine(shape->desc.key, (uint64_t)(uint32_t)i << 32 | (uint32_t)j);
    node *const slots = &s->nodes[hash & (s->node_count - SLOTS_TRIED)];
    for (node *n = slots; n < slots + SLOTS_TRIED; n++)
        if (n->epoch != s->epoch + 1 || is_node(s, n, shape, i, j))
            return n;
    return &slots[s->misses % SLOTS_TRIED];
}

static bool recall(const vasti_sculptor *s, const vasti_land_shape *shape, int32_t i, int32_t j, double *height_m) {
    const node *n = slot_of(s, shape, i, j);
    *height_m = n->height_m;
    return is_node(s, n, shape, i, j);
}

static void remember(vasti_sculptor *s, const vasti_land_shape *shape, int32_t i, int32_t j, double height_m) {
    *slot_of(s, shape, i, j) = (node){shape->desc.key, s->epoch + 1, i, j, height_m};
    s->misses++;
}

// There is room for several times the nodes that one load has needed, so that it seldom works one out twice.
static vast_result reserve_nodes(vasti_sculptor *s, vast_error *error) {
    if (s->node_count && (s->misses <= s->node_count / 2 || s->node_count == MOST_NODES))
        return VAST_OK;
    const vast_host *host = &s->deriver.tiles.land->host;
    const size_t count = s->node_count ? 4 * s->node_count : FEWEST_NODES;
    node *nodes = vasti_allocate(host, count, sizeof *nodes, error);
    if (!nodes)
        return VAST_ERR_MEMORY;
    vasti_release(host, s->nodes, s->node_count, sizeof *nodes);
    s->nodes = nodes;
    s->node_count = count;
    s->misses = 0;
    return VAST_OK;
}

static const vasti_lattice *lattice_of(const vasti_sculptor *s) {
    return &s->deriver.tiles.land->shapes->lattice;
}

// Lists the shapes round a point that is in metres from a shape's anchor.
static vast_result look_round(vasti_sculptor *s, vasti_shape_view *view, const vasti_land_shape *shape,
                              vast_land_point middle, double size_m, vast_error *error) {
    const vasti_site corner =
        vasti_site_moved(lattice_of(s), shape->anchor, middle.x_m - size_m / 2, middle.z_m - size_m / 2);
    const uint32_t effects = VAST_EFFECT_LEVEL | VAST_EFFECT_RAISE | (view == &s->under_smooth ? VAST_EFFECT_GRADE : 0);
    return vasti_shape_view_list(view, s->deriver.tiles.land->shapes, corner, size_m, 0, effects, error);
}

static vast_result bare_height(vasti_sculptor *s, vasti_site site, double *height_m, vast_error *error) {
    const double spacing_m = lattice_of(s)->spacing_m;
    vasti_on_tile on;
    vast_ground ground;
    VASTI_TRY(vasti_source_tiles_under(&s->deriver.tiles, site.tile_x, site.tile_z, site.u * spacing_m,
                                       site.v * spacing_m, &on, error));
    VASTI_TRY(vasti_derive_ground(&s->deriver, &on, &ground, error));
    *height_m = ground.height_m;
    return VAST_OK;
}

// What a shape does but for smoothing and grading.
static double level_and_raise(const vasti_land_shape *shape, const vasti_shape_point *at, double height_m) {
    return vasti_sculpt_towards(shape, at, height_m, vasti_sculpt_level(shape, height_m));
}

// The nearest node to a place that is counted in nodes, and the weights of it and those on each side.
static int32_t spline_weights(double place, double weights[3]) {
    const double nearest = floor(place + 0.5), t = place - nearest + 0.5;
    weights[0] = (1 - t) * (1 - t) / 2;
    weights[1] = 0.5 + t * (1 - t);
    weights[2] = t * t / 2;
    return (int32_t)nearest;
}

// From −1/2 to 1/2.
static double probe_offset(int probe) {
    return (probe + 0.5) / PROBES_A_SIDE - 0.5;
}

// ---- Grading

typedef struct road {
    vasti_sculptor *sculptor;
    const vasti_land_shape *shape;
    int32_t last; // Node 0 is at its start, and this one at its end.
    double pitch_m;
    // Of the segments that have been visited.
    double farthest_m, weights, weighted_m;
    vast_result result;
    vast_error *error;
} road;

static vast_result height_under_road(const road *r, double along_m, double *height_m) {
    vasti_sculptor *s = r->sculptor;
    const vast_land_point point = vasti_outline_point(&r->shape->outline, along_m);
    const vasti_site site = vasti_site_moved(lattice_of(s), r->shape->anchor, point.x_m, point.z_m);
    VASTI_TRY(bare_height(s, site, height_m, r->error));
    for (size_t i = 0; i < s->under_grade.shapes.count; i++) {
        const vasti_land_shape *earlier = s->under_grade.shapes.items[i].shape;
        if (!vasti_land_shape_before(earlier, r->shape))
            break;
        const vasti_shape_point at = vasti_land_shape_point(earlier, lattice_of(s), site, earlier->faded_m);
        *height_m = level_and_raise(earlier, &at, *height_m);
    }
    return VAST_OK;
}

// The first and the last are on the ground, so that a road meets what it leads to.
static vast_result road_node(const road *r, int32_t index, double *height_m) {
    if (recall(r->sculptor, r->shape, index, 0, height_m))
        return VAST_OK;
    const int probes = index == 0 || index == r->last ? 1 : PROBES_A_SIDE;
    double sum_m = 0;
    VASTI_TRY(look_round(r->sculptor, &r->sculptor->under_grade, r->shape,
                         vasti_outline_point(&r->shape->outline, index * r->pitch_m), r->pitch_m, r->error));
    for (int probe = 0; probe < probes; probe++) {
        VASTI_TRY(height_under_road(r, (index + (probes > 1 ? probe_offset(probe) : 0)) * r->pitch_m, height_m));
        sum_m += *height_m;
    }
    remember(r->sculptor, r->shape, index, 0, *height_m = sum_m / probes);
    return VAST_OK;
}

// Past each end the nodes go on in a straight line.
static vast_result road_nodes(const road *r, int32_t middle, double nodes_m[3]) {
    for (int i = middle == 0; i < 3 - (middle == r->last); i++)
        VASTI_TRY(road_node(r, middle + i - 1, &nodes_m[i]));
    nodes_m[0] = middle == 0 ? 2 * nodes_m[1] - nodes_m[2] : nodes_m[0];
    nodes_m[2] = middle == r->last ? 2 * nodes_m[1] - nodes_m[0] : nodes_m[2];
    return VAST_OK;
}

static vast_result road_height(const road *r, double along_m, double *height_m) {
    double weights[3];
    const int32_t middle = spline_weights(r->pitch_m > 0 ? vasti_min(along_m / r->pitch_m, r->last) : 0, weights);
    struct vasti_road_nodes *last = &r->sculptor->last_road;
    if (last->epoch != r->sculptor->epoch + 1 || last->shape_key != r->shape->desc.key || last->middle != middle) {
        *last = (struct vasti_road_nodes){.shape_key = r->shape->desc.key, .middle = middle};
        VASTI_TRY(road_nodes(r, middle, last->heights_m));
        last->epoch = r->sculptor->epoch + 1;
    }
    *height_m = weights[0] * last->heights_m[0] + weights[1] * last->heights_m[1] + weights[2] * last->heights_m[2];
    return VAST_OK;
}

static void weigh_segment(void *user, double distance_m, double along_m) {
    road *r = user;
    double weight = (r->farthest_m - distance_m) * (r->farthest_m - distance_m), height_m = 0;
    r->result = r->result == VAST_OK ? road_height(r, along_m, &height_m) : r->result;
    r->weights += weight;
    r->weighted_m += weight * height_m;
}

static vast_result graded(vasti_sculptor *s, const vasti_land_shape *shape, const vasti_shape_point *at,
                          double *target_m, vast_error *error) {
    const double length_m = shape->outline.length_m,
                 spans = vasti_clamp(ceil(2 * length_m / shape->desc.smooth_m), 1, 0x1p30);
    road r = {.sculptor = s,
              .shape = shape,
              .last = (int32_t)spans,
              .pitch_m = length_m / spans,
              .farthest_m = at->distance_m + VASTI_VERGE_BLEND * vasti_max(at->distance_m - shape->whole_m, 0) +
                            VASTI_LEAST_BLEND_M,
              .error = error};
    vasti_outline_visit(&shape->outline, at->among, at->x_m, at->z_m, r.farthest_m, weigh_segment, &r);
    *target_m = r.weighted_m / r.weights;
    return r.result;
}

// ---- Smoothing

static vast_result height_under_smooth(vasti_sculptor *s, const vasti_land_shape *shape, vasti_site site,
                                       double *height_m, vast_error *error) {
    VASTI_TRY(bare_height(s, site, height_m, error));
    for (size_t i = 0; i < s->under_smooth.shapes.count; i++) {
        const vasti_land_shape *earlier = s->under_smooth.shapes.items[i].shape;
        if (!vasti_land_shape_before(earlier, shape))
            break;
        const vasti_shape_point at = vasti_land_shape_point(earlier, lattice_of(s), site, earlier->faded_m);
        double road_m;
        if (earlier->desc.effects & VAST_EFFECT_GRADE && at.distance_m <= earlier->faded_m) {
            VASTI_TRY(graded(s, earlier, &at, &road_m, error));
            *height_m = vasti_sculpt_towards(earlier, &at, *height_m, road_m);
        } else {
            *height_m = level_and_raise(earlier, &at, *height_m);
        }
    }
    return VAST_OK;
}

static vast_result smooth_node(vasti_sculptor *s, const vasti_land_shape *shape, int32_t i, int32_t j, double *height_m,
                               vast_error *error) {
    if (recall(s, shape, i, j, height_m))
        return VAST_OK;
    const double pitch_m = shape->desc.smooth_m / 2;
    double sum_m = 0;
    VASTI_TRY(look_round(s, &s->under_smooth, shape, (vast_land_point){i * pitch_m, j * pitch_m}, pitch_m, error));
    for (int probe = 0; probe < PROBES_A_SIDE * PROBES_A_SIDE; probe++) {
        const vasti_site site =
            vasti_site_moved(lattice_of(s), shape->anchor, (i + probe_offset(probe % PROBES_A_SIDE)) * pitch_m,
                             (j + probe_offset(probe / PROBES_A_SIDE)) * pitch_m);
        VASTI_TRY(height_under_smooth(s, shape, site, height_m, error));
        sum_m += *height_m;
    }
    remember(s, shape, i, j, *height_m = sum_m / (PROBES_A_SIDE * PROBES_A_SIDE));
    return VAST_OK;
}

static vast_result smoothed(vasti_sculptor *s, const vasti_land_shape *shape, const vasti_shape_point *at,
                            double *target_m, vast_error *error) {
    double across[3], along[3], node_m;
    const double pitch_m = shape->desc.smooth_m / 2;
    const int32_t i = spline_weights(at->x_m / pitch_m, across), j = spline_weights(at->z_m / pitch_m, along);
    *target_m = 0;
    for (int n = 0; n < 9; n++) {
        VASTI_TRY(smooth_node(s, shape, i + n % 3 - 1, j + n / 3 - 1, &node_m, error));
        *target_m += across[n % 3] * along[n / 3] * node_m;
    }
    return VAST_OK;
}

vast_result vasti_sculpt_target(vasti_sculptor *sculptor, const vasti_land_shape *shape, const vasti_shape_point *at,
                                double *target_m, vast_error *error) {
    VASTI_TRY(reserve_nodes(sculptor, error));
    return shape->desc.effects & VAST_EFFECT_GRADE ? graded(sculptor, shape, at, target_m, error)
                                                   : smoothed(sculptor, shape, at, target_m, error);
}
