#include "shapes/view.h"
#include "base/sort.h"

#include <string.h>

// A shape that is narrower than this share of the blur, each way, covers under a 255th of a point's ground.
#define LEAST_SHARE_OF_BLUR (1.0 / 16)
// Bounds are wider by this, to allow for rounding.
#define ROUNDING_SAMPLES 0x1p-16
// A little over half the diagonal of a square.
#define HALF_DIAGONAL 0.7072

typedef struct gathering {
    vasti_shape_view *view;
    uint32_t effects;
    double margin_m, least_m, step_m;
    size_t found; // Past the view's capacity they are counted and not kept.
} gathering;

// A shape's box, with its reach and a margin, in metres from the view's corner. On a ring, one that the view
// meets on two laps spans it.
static vasti_rect box_in_view(const vasti_shape_view *view, const vasti_land_shape *shape, double margin_m) {
    const vasti_lattice *lattice = &view->set->lattice;
    const vasti_site *anchor = &shape->anchor, *corner = &view->corner;
    const vasti_rect *bounds = &shape->outline.bounds;
    const double grown_m = shape->reach_m + margin_m + lattice->spacing_m * ROUNDING_SAMPLES,
                 lap_m = (double)lattice->tiles.period * VASTI_TILE_QUADS * lattice->spacing_m;
    double x_m = (vasti_samples_between(corner->tile_x, anchor->tile_x, anchor->u) - corner->u) * lattice->spacing_m,
           z_m = (vasti_samples_between(corner->tile_z, anchor->tile_z, anchor->v) - corner->v) * lattice->spacing_m;
    vasti_rect box = {x_m + bounds->min_x - grown_m, z_m + bounds->min_z - grown_m, x_m + bounds->max_x + grown_m,
                      z_m + bounds->max_z + grown_m};
    if (lap_m > 0) {
        const double back_m = floor(box.max_x / lap_m) * lap_m;
        box.min_x -= back_m;
        box.max_x -= back_m;
        if (box.min_x + lap_m <= view->size_m)
            box = (vasti_rect){0, box.min_z, view->size_m, box.max_z};
    }
    return box;
}

static bool keep(void *user, vasti_land_shape *shape) {
    gathering *g = user;
    vasti_shape_view *view = g->view;
    if (!(shape->desc.effects & g->effects))
        return true;
    const vasti_rect box = box_in_view(view, shape, g->margin_m);
    if (box.max_x < 0 || box.max_z < 0 || box.min_x > view->size_m || box.min_z > view->size_m ||
        vasti_max(box.max_x - box.min_x, box.max_z - box.min_z) < g->least_m ||
        (g->step_m > 0 && (floor(box.max_x / g->step_m) * g->step_m < box.min_x ||
                           floor(box.max_z / g->step_m) * g->step_m < box.min_z)))
        return true;
    if (g->found < view->shapes.capacity)
        view->shapes.items[g->found] = (vasti_seen_shape){.shape = shape, .box = box};
    g->found++;
    return true;
}

void vasti_shape_view_close(vasti_shape_view *view) {
    for (size_t i = 0; i < view->shapes.count; i++)
        vasti_shape_set_let_go(view->set, view->shapes.items[i].shape);
    view->shapes.count = 0;
    view->effects = 0;
}

static bool comes_before(const vasti_seen_shape *a, const vasti_seen_shape *b) {
    return vasti_land_shape_before(a->shape, b->shape);
}

VASTI_DEFINE_SORT(sort_seen, vasti_seen_shape, comes_before)

// Nothing is allocated under the lock, so a search that finds more than there is room for is made again.
static vast_result gather(gathering *g, vasti_shape_set *set, vasti_site corner, double size_m, vast_error *error) {
    vasti_shape_view *view = g->view;
    vasti_shape_view_close(view);
    view->set = set;
    view->corner = corner;
    view->size_m = size_m;
    view->blur_m = 0;
    for (bool fits = false; !fits;) {
        VASTI_TRY(VASTI_RESERVE(&set->host, view->shapes, g->found, error));
        g->found = 0;
        vasti_lock(&set->lock);
        vasti_shape_set_search(set, vasti_site_moved(&set->lattice, corner, -g->margin_m, -g->margin_m),
                               size_m + 2 * g->margin_m, 1, keep, g);
        fits = g->found <= view->shapes.capacity;
        for (size_t i = 0; fits && i < g->found; i++)
            view->shapes.items[i].shape->holders++;
        vasti_unlock(&set->lock);
    }
    view->shapes.count = g->found;
    sort_seen(view->shapes.items, view->shapes.count);
    return VAST_OK;
}

static vast_result find_blocks(vasti_shape_view *view, const vasti_seen_shape *seen, double margin_m,
                               vast_error *error) {
    const vasti_lattice *lattice = &view->set->lattice;
    const vasti_land_shape *shape = seen->shape;
    const double block_m = view->size_m / VASTI_VIEW_SIDE, slack_m = lattice->spacing_m * ROUNDING_SAMPLES,
                 round_m = HALF_DIAGONAL * block_m + view->blur_m / 2 + slack_m,
                 limit_m = shape->reach_m + round_m + margin_m;
    const unsigned first = vasti_shape_view_block(view, seen->box.min_x, seen->box.min_z),
                   last = vasti_shape_view_block(view, seen->box.max_x, seen->box.max_z);
    VASTI_TRY(VASTI_RESERVE(&view->set->host, view->unsorted, view->unsorted.count + VASTI_VIEW_BLOCKS, error));
    for (unsigned row = first / VASTI_VIEW_SIDE; row <= last / VASTI_VIEW_SIDE; row++)
        for (unsigned column = first % VASTI_VIEW_SIDE; column <= last % VASTI_VIEW_SIDE; column++) {
            const vasti_site middle =
                vasti_site_moved(lattice, view->corner, (column + 0.5) * block_m, (row + 0.5) * block_m);
            const vasti_shape_point at = vasti_land_shape_point(shape, lattice, middle, limit_m);
            if (at.distance_m > limit_m)
                continue;
            vasti_block_shape *found = &view->unsorted.items[view->unsorted.count++];
            *found = (vasti_block_shape){.shape = shape,
                                         .least_m = at.distance_m - round_m,
                                         .most_m = vasti_max(at.distance_m, -limit_m) + round_m,
                                         .bounds.radius_m = HUGE_VAL,
                                         .effects = shape->desc.effects,
                                         .block = row * VASTI_VIEW_SIDE + column};
            if (found->least_m > shape->reach_m || found->most_m + margin_m <= shape->flat_m || lattice->tiles.period)
                continue;
            found->stretch = vasti_outline_stretch(&shape->outline, at.x_m, at.z_m, shape->read_m + round_m);
            if (!found->stretch.end)
                continue;
            found->bounds = vasti_stretch_bounds(&shape->outline, found->stretch);
            found->bounds.axis.x += (column + 0.5) * block_m - at.x_m;
            found->bounds.axis.z += (row + 0.5) * block_m - at.z_m;
            found->bounds.radius_m += slack_m;
        }
    return VAST_OK;
}

static vast_result sort_into_blocks(vasti_shape_view *view, double margin_m, vast_error *error) {
    uint32_t *starts = view->block_starts;
    view->blocks_a_metre = view->size_m > 0 ? VASTI_VIEW_SIDE / view->size_m : 0;
    view->unsorted.count = 0;
    memset(starts, 0, sizeof view->block_starts);
    for (size_t i = 0; i < view->shapes.count; i++)
        VASTI_TRY(find_blocks(view, &view->shapes.items[i], margin_m, error));
    if (!view->unsorted.count)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&view->set->host, view->by_block, view->unsorted.count, error));
    for (size_t i = 0; i < view->unsorted.count; i++)
        starts[view->unsorted.items[i].block]++;
    for (int block = 1; block <= VASTI_VIEW_BLOCKS; block++)
        starts[block] += starts[block - 1];
    for (size_t i = view->unsorted.count; i-- > 0;) {
        view->by_block.items[--starts[view->unsorted.items[i].block]] = view->unsorted.items[i];
        view->effects |= view->unsorted.items[i].effects;
    }
    return VAST_OK;
}

vast_result vasti_shape_view_open(vasti_shape_view *view, vasti_shape_set *set, vasti_site corner, double size_m,
                                  double blur_m, uint32_t effects, vast_error *error) {
    gathering g = {view, effects, .margin_m = blur_m / 2, .least_m = (1 + LEAST_SHARE_OF_BLUR) * blur_m};
    VASTI_TRY(gather(&g, set, corner, size_m, error));
    view->blur_m = blur_m;
    return sort_into_blocks(view, 0, error);
}

vast_result vasti_shape_view_open_wide(vasti_shape_view *view, vasti_shape_set *set, vasti_site corner, double size_m,
                                       double margin_m, uint32_t effects, vast_error *error) {
    VASTI_TRY(gather(&(gathering){view, effects, .margin_m = margin_m}, set, corner, size_m, error));
    return sort_into_blocks(view, margin_m, error);
}

vast_result vasti_shape_view_list(vasti_shape_view *view, vasti_shape_set *set, vasti_site corner, double size_m,
                                  double step, uint32_t effects, vast_error *error) {
    return gather(&(gathering){view, effects, .step_m = step * set->lattice.spacing_m}, set, corner, size_m, error);
}

void vasti_shape_view_free(vasti_shape_view *view, const vast_host *host) {
    VASTI_RELEASE_ARRAY(host, view->shapes);
    VASTI_RELEASE_ARRAY(host, view->unsorted);
    VASTI_RELEASE_ARRAY(host, view->by_block);
    *view = (vasti_shape_view){0};
}

void vasti_shape_view_release(vasti_shape_view *view) {
    if (!view->set)
        return;
    vasti_shape_view_close(view);
    vasti_shape_view_free(view, &view->set->host);
}

void vasti_shape_view_visit(const vasti_shape_view *view, double x_m, double z_m, uint32_t effects,
                            vasti_shape_visitor *visit, void *user) {
    if (!(view->effects & effects))
        return;
    const vasti_lattice *lattice = &view->set->lattice;
    const unsigned block = vasti_shape_view_block(view, x_m, z_m);
    const vasti_site site = vasti_site_moved(lattice, view->corner, x_m, z_m);
    for (uint32_t i = view->block_starts[block]; i < view->block_starts[block + 1]; i++) {
        const vasti_block_shape *here = &view->by_block.items[i];
        const vasti_land_shape *shape = here->shape;
        if (!(here->effects & effects))
            continue;
        double weight = shape->desc.strength;
        if (here->most_m > shape->desc.radius_m) {
            const double limit_m = shape->reach_m + view->blur_m / 2;
            if (vasti_block_shape_is_past(here, x_m, z_m, limit_m))
                continue;
            weight =
                vasti_land_shape_weight(shape, vasti_block_shape_distance(here, lattice, site, limit_m), view->blur_m);
        }
        if (weight > 0)
            visit(user, &shape->desc, weight);
    }
}
