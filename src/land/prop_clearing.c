// A footprint clears whatever the height, so a cell needs to know where its neighbours' props are, but not their
// ground.
#include "land/prop_clearing.h"
#include "base/desc.h"
#include "foliage/patch.h"
#include "foliage/prop.h"
#include "land/batches.h"

// A plant whose root is this far from a footprint stays, however large it is.
#define FARTHEST_M 16
// Of its sphere's radius: about how far a tree's boughs reach.
#define BOUGH_SHARE (1.0 / 3)
// A patch keeps a rotation to within this many radians.
#define TURN_ERROR 0.005
enum { GRID_SIDE = 32 };

typedef struct plot {
    vasti_placed_outline outline;
    double room_m; // The most that it keeps boughs away: a crate needs less than a house.
} plot;

// What of a scattered plant must keep clear. Its trunk is a capsule, measured from its root.
typedef struct stem {
    vast_dvec3 a, b;
    double radius_m, boughs_m;
    vast_dvec3 flat_per_m; // Along each axis, at its height.
    uint32_t next;         // In its square of the grid, from 1.
    bool is_cleared;
} stem;

typedef struct clearing {
    vast_loader *loader;
    const vast_land *land;
    vasti_edit_list edits; // Of the cell in hand,
    vasti_cell_map felled; // and the ids that they fell.
    VASTI_ARRAY(plot) plots;
    uint64_t prop_bits;
    double prop_reach_m;
    VASTI_ARRAY(stem) stems;
    vast_dvec3 flat_per_m; // The most of any plant.
    double stem_reach_m;   // The most of any stem.
    uint32_t squares[GRID_SIDE][GRID_SIDE];
} clearing;

static const vasti_prop *prop_of(const vast_land *land, uint32_t species) {
    return species < land->species_count ? land->foliage->kinds[species].prop : NULL;
}

static vasti_placing placing_of(const vast_placement *plant) {
    const vast_quat q = plant->rotation;
    return (vasti_placing){vasti_widen(plant->pos), vasti_quat_unit((vast_dquat){q.x, q.y, q.z, q.w}),
                           vasti_or(plant->scale, 1)};
}

// Inside a ring, a metre that is high up spans more of the flat ones.
static vast_dvec3 flat_per_m(const vast_land *land, double height_m) {
    return vasti_surface_reach(&land->surface, height_m, 1);
}

// ---- Finding the props

// `corner` is that of its own cell, from that of the one being made.
static vast_result add_plot(clearing *c, const vast_placement *plant, vast_dvec3 corner, vast_error *error) {
    const vasti_prop *prop = prop_of(c->land, plant->species);
    if (!prop || vasti_placement_check(c->land->foliage, plant, NULL, 0, NULL) != VAST_OK)
        return VAST_OK;
    vasti_placing placing = placing_of(plant);
    placing.pos = (vast_dvec3){corner.x + placing.pos.x, 0, corner.z + placing.pos.z};
    const double half_m = c->land->layout.cell_m / 2,
                 reach_m =
                     (1 + TURN_ERROR) * vasti_prop_footprint_reach_m(&prop->footprint) * placing.scale + FARTHEST_M;
    if (fabs(placing.pos.x - half_m) > half_m + reach_m * c->flat_per_m.x ||
        fabs(placing.pos.z - half_m) > half_m + reach_m * c->flat_per_m.z)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(&c->land->host, c->plots, c->plots.count + 1, error));
    c->prop_bits |= vasti_prop_bit(plant->id);
    c->prop_reach_m = vasti_max(c->prop_reach_m, reach_m - FARTHEST_M);
    c->plots.items[c->plots.count++] = (plot){vasti_placed_outline_of(&prop->footprint, &placing),
                                              vasti_box_half(prop->footprint.bounds).y * placing.scale};
    return VAST_OK;
}

static bool is_felled(const clearing *c, uint64_t id) {
    const vast_cell_key key = vasti_number_key(id);
    return vasti_cell_map_get(&c->felled, &key);
}

static vast_result read_edits(clearing *c, const vast_cell_key *key, vast_dvec3 corner, vast_error *error) {
    const vast_land *land = c->land;
    c->edits.edits.count = 0;
    vasti_cell_map_release(&c->felled, &land->host);
    c->felled = (vasti_cell_map){0};
    VASTI_TRY(vasti_edit_log_copy(land->log, key, &c->edits, error));
    for (size_t i = 0; i < c->edits.edits.count; i++) {
        const vasti_edit *edit = &c->edits.edits.items[i];
        vast_placement plant = edit->plant;
        if (edit->cell_m != land->layout.cell_m)
            continue;
        if (edit->kind == VASTI_FELLED) {
            const vast_cell_key id = vasti_number_key(plant.id);
            VASTI_TRY(vasti_cell_map_reserve(&c->felled, &land->host, c->felled.count + 1, error));
            vasti_cell_map_put(&c->felled, &id, 1);
        } else {
            plant.species = vasti_land_species_keyed(land, edit->species_key);
            VASTI_TRY(add_plot(c, &plant, corner, error));
        }
    }
    return VAST_OK;
}

static vast_result read_cell(clearing *c, const vast_cell_key *home, int along_x, int along_z, vast_error *error) {
    const vast_land *land = c->land;
    const vast_dvec3 corner = {along_x * land->layout.cell_m, 0, along_z * land->layout.cell_m};
    vast_cell_key key;
    vast_placed placed;
    if (!vasti_tiling_neighbour(&land->cells, home, along_x, along_z, &key, NULL))
        return VAST_OK;
    VASTI_TRY(read_edits(c, &key, corner, error));
    VASTI_TRY(vasti_loader_placed(c->loader, &key, &placed, error));
    for (size_t i = 0; i < placed.count; i++) {
        const vast_placement *plant = &placed.plants[i];
        if (prop_of(land, plant->species) && !is_felled(c, plant->id) &&
            !vasti_loader_was_felled(c->loader, &placed, i))
            VASTI_TRY(add_plot(c, plant, corner, error));
    }
    return VAST_OK;
}

// The cell's own come last, which leaves its fellings in hand. It goes on past a cell that is not here yet, so that all
// of them are asked for at once.
static vast_result find_plots(clearing *c, const vast_cell_key *home, vast_error *error) {
    vast_result all = VAST_OK;
    for (int z = -1; z <= 1; z++)
        for (int x = -1; x <= 1; x++) {
            vast_result result = x || z ? read_cell(c, home, x, z, error) : VAST_OK;
            if (result != VAST_OK && result != VAST_ERR_NOT_READY)
                return result;
            all = result == VAST_OK ? all : result;
        }
    return all == VAST_OK ? read_cell(c, home, 0, 0, error) : all;
}

// ---- Clearing

static stem stem_of(const vast_land *land, const vast_placement *plant) {
    const vasti_kind *kind = &land->foliage->kinds[plant->species];
    vasti_placing placing = placing_of(plant);
    placing.pos = (vast_dvec3){0};
    stem s = {.boughs_m = kind->sphere.radius * placing.scale, .flat_per_m = flat_per_m(land, plant->pos.y)};
    // What has no trunk is a bush, and about as wide as its sphere.
    if (!vasti_shape_solid(&kind->shape))
        return s;
    const vasti_solid solid = vasti_shape_place(&kind->shape, &placing);
    const bool is_trunk = kind->shape.kind == VAST_SHAPE_CAPSULE;
    const vast_dvec3 arm = is_trunk ? vasti_rotate(solid.rotation, solid.half) : (vast_dvec3){0},
                     half = is_trunk ? (vast_dvec3){0} : vasti_turned_half(solid.rotation, solid.half);
    s.a = vasti_sub(solid.centre, arm);
    s.b = vasti_add(solid.centre, arm);
    s.radius_m = solid.radius + sqrt(half.x * half.x + half.z * half.z) + TURN_ERROR * vasti_length(s.b);
    s.boughs_m *= BOUGH_SHARE;
    return s;
}

static int square_at(const clearing *c, double at_m) {
    return (int)vasti_clamp(at_m / c->land->layout.cell_m * GRID_SIDE, 0, GRID_SIDE - 1);
}

static void sort_stems(clearing *c, const vast_placement *plants) {
    for (size_t i = 0; i < c->stems.count; i++) {
        stem *s = &c->stems.items[i];
        uint32_t *square = &c->squares[square_at(c, plants[i].pos.z)][square_at(c, plants[i].pos.x)];
        *s = stem_of(c->land, &plants[i]);
        s->next = *square;
        *square = (uint32_t)i + 1;
        const double lean_m = vasti_max(fabs(s->a.x) + fabs(s->a.z), fabs(s->b.x) + fabs(s->b.z));
        c->stem_reach_m = vasti_max(c->stem_reach_m, vasti_max(s->boughs_m, lean_m + s->radius_m));
    }
}

static bool is_in_the_way(const plot *p, const stem *s, vast_vec3 pos) {
    const vast_dvec3 root = {(pos.x - p->outline.root.x) / s->flat_per_m.x, 0,
                             (pos.z - p->outline.root.z) / s->flat_per_m.z};
    const double slack_m = TURN_ERROR * p->outline.radius_m;
    return vasti_placed_outline_meets(&p->outline, root, root, FARTHEST_M) &&
           (vasti_placed_outline_meets(&p->outline, root, root, vasti_min(s->boughs_m, p->room_m) + slack_m) ||
            vasti_placed_outline_meets(&p->outline, vasti_add(root, s->a), vasti_add(root, s->b),
                                       s->radius_m + slack_m));
}

static void clear_plot(clearing *c, const plot *p, const vast_placement *plants) {
    const vast_dvec3 root = p->outline.root,
                     reach =
                         vasti_scale(c->flat_per_m, (1 + 2 * TURN_ERROR) *
                                                        (p->outline.radius_m + vasti_min(c->stem_reach_m, FARTHEST_M)));
    for (int row = square_at(c, root.z - reach.z); row <= square_at(c, root.z + reach.z); row++)
        for (int column = square_at(c, root.x - reach.x); column <= square_at(c, root.x + reach.x); column++)
            for (uint32_t i = c->squares[row][column]; i; i = c->stems.items[i - 1].next) {
                stem *s = &c->stems.items[i - 1];
                s->is_cleared = s->is_cleared || is_in_the_way(p, s, plants[i - 1].pos);
            }
}

static vast_result clear(clearing *c, const vast_cell_key *key, size_t first, vast_error *error) {
    vast_loader *loader = c->loader;
    const size_t count = loader->plants.count - first;
    double highest_m = 0;
    for (size_t i = first; i < loader->plants.count; i++)
        highest_m = vasti_max(highest_m, loader->plants.items[i].pos.y);
    c->flat_per_m = flat_per_m(c->land, highest_m);
    VASTI_TRY(find_plots(c, key, error));
    if (!c->plots.count || !count)
        return VAST_OK;
    vast_placement *plants = loader->plants.items + first;
    VASTI_TRY(VASTI_RESERVE(&c->land->host, c->stems, count, error));
    c->stems.count = count;
    sort_stems(c, plants);
    for (size_t i = 0; i < c->plots.count; i++)
        clear_plot(c, &c->plots.items[i], plants);
    // One that was felled is left for its edit to find, which would otherwise be reported as matching nothing.
    loader->plants.count = first;
    for (size_t i = 0; i < count; i++)
        if (!c->stems.items[i].is_cleared || is_felled(c, plants[i].id))
            loader->plants.items[loader->plants.count++] = plants[i];
    return VAST_OK;
}

vast_result vasti_loader_clear_under_props(vast_loader *loader, vasti_cell *cell, size_t first, vast_error *error) {
    const vast_land *land = loader->land;
    if (!land->foliage->has_props)
        return VAST_OK;
    clearing c = {.loader = loader, .land = land};
    vast_result result = clear(&c, &cell->shown.key, first, error);
    cell->prop_bits = c.prop_bits;
    cell->prop_reach_m = c.prop_reach_m;
    VASTI_RELEASE_ARRAY(&land->host, c.edits.edits);
    VASTI_RELEASE_ARRAY(&land->host, c.plots);
    VASTI_RELEASE_ARRAY(&land->host, c.stems);
    vasti_cell_map_release(&c.felled, &land->host);
    return result;
}
