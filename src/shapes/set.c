// A quadtree over the tiles of level 0. A shape is listed in the two by two nodes, at most, that are as wide as its
// box.
#include "shapes/set.h"
#include "base/sort.h"
#include "space/grid.h"

// Added to tiles' indices. Its bits alternate, so that the land's zero is far from the edge of every large node.
#define BIAS UINT64_C(0x2aaaaaaaaaaaaaaa)
#define LAST_TILE 0x1p60
enum { MOST_DEPTH = 63, VISIT_BATCH = 512 };

typedef struct vasti_shape_entry entry;

typedef struct vasti_shape_node {
    struct vasti_shape_node *children[4], *parent;
    entry *first;
    uint64_t x, z; // Its tiles' biased indices, shifted by its height.
    uint32_t height;
    int32_t finest; // The lowest `level` of any shape here or below.
} node;

// Biased indices of tiles, both ends included.
typedef struct tile_range {
    uint64_t x[2], z[2];
} tile_range;

static uint64_t biased(int64_t tile, double samples) {
    return (uint64_t)tile + (uint64_t)(int64_t)vasti_clamp(floor(samples / VASTI_TILE_QUADS), -LAST_TILE, LAST_TILE) +
           BIAS;
}

// One that crosses a ring's seam takes in the whole way round.
static tile_range range_of(const vasti_lattice *lattice, vasti_site from, vasti_rect rect, double margin_m) {
    // A little more allows for rounding.
    const double per_m = 1 / lattice->spacing_m, grown = margin_m * per_m + 0x1p-10;
    tile_range range = {{biased(from.tile_x, from.u + rect.min_x * per_m - grown),
                         biased(from.tile_x, from.u + rect.max_x * per_m + grown)},
                        {biased(from.tile_z, from.v + rect.min_z * per_m - grown),
                         biased(from.tile_z, from.v + rect.max_z * per_m + grown)}};
    const uint64_t period = lattice->tiles.period;
    if (period) {
        uint64_t first = (uint64_t)vasti_index_wrap((int64_t)(range.x[0] - BIAS), period),
                 last = first + (range.x[1] - range.x[0]);
        range.x[0] = BIAS + (last < period ? first : 0);
        range.x[1] = BIAS + (last < period ? last : period - 1);
    }
    return range;
}

static bool holds(const node *n, uint32_t height, uint64_t x, uint64_t z) {
    return n->height >= height && x >> (n->height - height) == n->x && z >> (n->height - height) == n->z;
}

// Sets a link that searches follow.
static void publish(vasti_shape_set *set, node **link, node *to) {
    vasti_lock(&set->lock);
    *link = to;
    vasti_unlock(&set->lock);
}

// Finds a node, and makes it and those above it if need be.
static vast_result reach_node(vasti_shape_set *set, uint32_t height, uint64_t x, uint64_t z, node **out,
                              vast_error *error) {
    for (node *n = set->root; !n || !holds(n, height, x, z); n = set->root) {
        node *root = vasti_allocate(&set->host, 1, sizeof *root, error);
        if (!root)
            return VAST_ERR_MEMORY;
        *root = n ? (node){.x = n->x / 2, .z = n->z / 2, .height = n->height + 1, .finest = n->finest}
                  : (node){.x = x, .z = z, .height = height};
        if (n) {
            root->children[n->x % 2 + n->z % 2 * 2] = n;
            n->parent = root;
        }
        publish(set, &set->root, root);
    }
    for (*out = set->root; (*out)->height > height;) {
        const uint32_t below = (*out)->height - 1;
        const uint64_t child_x = x >> (below - height), child_z = z >> (below - height);
        node **link = &(*out)->children[child_x % 2 + child_z % 2 * 2];
        if (!*link) {
            node *child = vasti_allocate(&set->host, 1, sizeof *child, error);
            if (!child)
                return VAST_ERR_MEMORY;
            *child = (node){.parent = *out, .x = child_x, .z = child_z, .height = below};
            publish(set, link, child);
        }
        *out = *link;
    }
    return VAST_OK;
}

// Entry 1 is for the second column, 2 for the second row, and 3 for both.
static vast_result find_nodes(vasti_shape_set *set, vasti_land_shape *shape, vast_error *error) {
    const tile_range range = range_of(&set->lattice, shape->anchor, shape->outline.bounds, shape->reach_m);
    uint32_t height = 0;
    while ((range.x[1] >> height) - (range.x[0] >> height) > 1 || (range.z[1] >> height) - (range.z[0] >> height) > 1)
        height++;
    for (unsigned i = 0; i < 4; i++) {
        const uint64_t x = (range.x[0] >> height) + i % 2, z = (range.z[0] >> height) + i / 2;
        shape->entries[i] = (entry){.shape = shape};
        if (x <= range.x[1] >> height && z <= range.z[1] >> height)
            VASTI_TRY(reach_node(set, height, x, z, &shape->entries[i].node, error));
    }
    return VAST_OK;
}

static void link_entries(vasti_land_shape *shape) {
    for (entry *e = shape->entries; e < shape->entries + 4; e++) {
        if (!e->node)
            continue;
        e->next = e->node->first;
        if (e->next)
            e->next->previous = e;
        e->node->first = e;
        for (node *n = e->node; n && n->finest > shape->level; n = n->parent)
            n->finest = shape->level;
    }
}

static void unlink_entries(vasti_land_shape *shape) {
    for (entry *e = shape->entries; e < shape->entries + 4; e++) {
        if (!e->node)
            continue;
        *(e->previous ? &e->previous->next : &e->node->first) = e->next;
        if (e->next)
            e->next->previous = e->previous;
    }
}

static bool is_empty(const node *n) {
    return !n->first && !n->children[0] && !n->children[1] && !n->children[2] && !n->children[3];
}

// Stops at the first that is as fine as the node was, which in a crowd is soon.
static int32_t finest_in(const node *n) {
    int32_t finest = 0;
    for (int i = 0; i < 4; i++)
        finest = n->children[i] && n->children[i]->finest < finest ? n->children[i]->finest : finest;
    for (const entry *e = n->first; e && finest > n->finest; e = e->next)
        finest = e->shape->level < finest ? e->shape->level : finest;
    return finest;
}

// Frees the nodes that a shape has left empty, and brings the others up to date.
static void tidy(vasti_shape_set *set, const vasti_land_shape *gone) {
    for (const entry *e = gone->entries; e < gone->entries + 4; e++)
        for (node *n = e->node, *parent; n; n = parent) {
            const int32_t finest = finest_in(n);
            const bool is_freed = is_empty(n);
            parent = n->parent;
            vasti_lock(&set->lock);
            n->finest = finest;
            if (is_freed)
                *(parent ? &parent->children[n->x % 2 + n->z % 2 * 2] : &set->root) = NULL;
            vasti_unlock(&set->lock);
            if (is_freed)
                vasti_release(&set->host, n, 1, sizeof *n);
        }
}

// One more than its index, or zero.
static size_t place_of(const vasti_shape_set *set, uint64_t key) {
    const vast_cell_key lookup = vasti_number_key(key);
    return vasti_cell_map_get(&set->by_key, &lookup);
}

static void store_at(vasti_shape_set *set, size_t place, vasti_land_shape *shape) {
    const vast_cell_key lookup = vasti_number_key(shape->desc.key);
    set->all.items[place - 1] = shape;
    vasti_cell_map_put(&set->by_key, &lookup, place);
}

// Either may be NULL. A search sees the one or the other.
static void exchange(vasti_shape_set *set, vasti_land_shape *old, vasti_land_shape *shape) {
    vasti_lock(&set->lock);
    if (old)
        unlink_entries(old);
    if (shape)
        link_entries(shape);
    set->revision++;
    vasti_unlock(&set->lock);
    if (old)
        tidy(set, old);
}

vast_result vasti_shape_set_put(vasti_shape_set *set, vasti_land_shape *shape, vasti_land_shape **old,
                                vast_error *error) {
    VASTI_TRY(VASTI_RESERVE(&set->host, set->all, set->all.count + 1, error));
    VASTI_TRY(vasti_cell_map_reserve(&set->by_key, &set->host, set->all.count + 1, error));
    VASTI_TRY(find_nodes(set, shape, error));
    const size_t place = place_of(set, shape->desc.key);
    *old = place ? set->all.items[place - 1] : NULL;
    store_at(set, place ? place : ++set->all.count, shape);
    set->farthest_look_m = vasti_max(set->farthest_look_m, shape->look_m);
    exchange(set, *old, shape);
    return VAST_OK;
}

vasti_land_shape *vasti_shape_set_remove(vasti_shape_set *set, uint64_t key) {
    const size_t place = place_of(set, key);
    if (!place)
        return NULL;
    vasti_land_shape *old = set->all.items[place - 1];
    const vast_cell_key lookup = vasti_number_key(key);
    store_at(set, place, set->all.items[--set->all.count]);
    vasti_cell_map_remove(&set->by_key, &lookup);
    exchange(set, old, NULL);
    return old;
}

void vasti_shape_set_release(vasti_shape_set *set) {
    node *stack[3 * MOST_DEPTH + 1] = {set->root};
    for (size_t count = set->root != NULL; count;) {
        node *n = stack[--count];
        for (int i = 0; i < 4; i++)
            if (n->children[i])
                stack[count++] = n->children[i];
        vasti_release(&set->host, n, 1, sizeof *n);
    }
    for (size_t i = 0; i < set->all.count; i++)
        vasti_shape_set_let_go(set, set->all.items[i]);
    VASTI_RELEASE_ARRAY(&set->host, set->all);
    vasti_cell_map_release(&set->by_key, &set->host);
}

void vasti_shape_set_let_go(vasti_shape_set *set, vasti_land_shape *shape) {
    if (!shape)
        return;
    vasti_lock(&set->lock);
    const bool was_last = --shape->holders == 0;
    vasti_unlock(&set->lock);
    if (was_last)
        vasti_land_shape_destroy(&set->host, shape);
}

bool vasti_shape_set_search(const vasti_shape_set *set, vasti_site corner, double size_m, int32_t level,
                            vasti_shape_finder *find, void *user) {
    if (!set->root)
        return true;
    const tile_range range = range_of(&set->lattice, corner, (vasti_rect){0, 0, size_m, size_m}, 0);
    const node *stack[3 * MOST_DEPTH + 1];
    stack[0] = set->root;
    for (size_t count = 1; count;) {
        const node *n = stack[--count];
        const uint64_t first_x = range.x[0] >> n->height, first_z = range.z[0] >> n->height;
        if (n->finest >= level || n->x < first_x || n->x > range.x[1] >> n->height || n->z < first_z ||
            n->z > range.z[1] >> n->height)
            continue;
        // A shape is found in the first of its columns and rows that the square has.
        const ptrdiff_t repeats = (n->x > first_x) | (n->z > first_z) << 1;
        for (const entry *e = n->first; e; e = e->next)
            if (!((e - e->shape->entries) & repeats) && e->shape->level < level && !find(user, e->shape))
                return false;
        for (int i = 0; i < 4; i++)
            if (n->children[i])
                stack[count++] = n->children[i];
    }
    return true;
}

int32_t vasti_shape_set_level(const vasti_shape_set *set) {
    return set->root ? set->root->finest : 0;
}

const vasti_land_shape *vasti_shape_set_find(const vasti_shape_set *set, uint64_t key) {
    const size_t place = place_of(set, key);
    return place ? set->all.items[place - 1] : NULL;
}

// ---- Visiting a point

typedef const vasti_land_shape *shape_pointer;

// The first shapes there that come after one that has been visited. With no memory to take, a very deep pile needs
// several searches.
typedef struct batch {
    const vasti_lattice *lattice;
    vasti_site site;
    uint32_t effects;
    const vasti_land_shape *after, *last; // Either may be NULL.
    size_t count;
    shape_pointer *shapes; // Room for twice VISIT_BATCH.
} batch;

static bool comes_before(const shape_pointer *a, const shape_pointer *b) {
    return vasti_land_shape_before(*a, *b);
}

VASTI_DEFINE_SORT(sort_shapes, shape_pointer, comes_before)

static double weight_at(const batch *b, const vasti_land_shape *shape) {
    return vasti_land_shape_weight(shape, vasti_land_shape_point(shape, b->lattice, b->site, shape->reach_m).distance_m,
                                   0);
}

static bool add_to_batch(void *user, vasti_land_shape *shape) {
    batch *b = user;
    if (!(shape->desc.effects & b->effects) || (b->after && !vasti_land_shape_before(b->after, shape)) ||
        (b->last && vasti_land_shape_before(b->last, shape)) || weight_at(b, shape) == 0)
        return true;
    b->shapes[b->count++] = shape;
    if (b->count == 2 * (size_t)VISIT_BATCH) {
        sort_shapes(b->shapes, b->count);
        b->count = VISIT_BATCH;
        b->last = b->shapes[VISIT_BATCH - 1];
    }
    return true;
}

void vasti_shape_set_visit(const vasti_shape_set *set, vasti_site site, uint32_t effects, vasti_shape_visitor *visit,
                           void *user) {
    shape_pointer shapes[2 * VISIT_BATCH];
    batch b = {.lattice = &set->lattice, .site = site, .effects = effects, .shapes = shapes};
    do {
        b.after = b.last;
        b.last = NULL;
        b.count = 0;
        vasti_shape_set_search(set, site, 0, 1, add_to_batch, &b);
        sort_shapes(shapes, b.count);
        for (size_t i = 0; i < b.count; i++)
            visit(user, &shapes[i]->desc, weight_at(&b, shapes[i]));
    } while (b.last);
}
