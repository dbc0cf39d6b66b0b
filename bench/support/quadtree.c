#include "support/quadtree.h"

enum { CHUNK_M = 32, DEPTH = 12, PLANES = 6 };

typedef struct ranked_plant {
    uint32_t code, index; // The first is its chunk's Morton code.
} ranked_plant;

static uint32_t code_of(vast_vec3 pos) {
    uint32_t x = (uint32_t)(floorf(pos.x / CHUNK_M) + (1 << (DEPTH - 1))), code = 0,
             z = (uint32_t)(floorf(pos.z / CHUNK_M) + (1 << (DEPTH - 1)));
    for (int bit = 0; bit < DEPTH; bit++)
        code |= (x >> bit & 1) << 2 * bit | (z >> bit & 1) << (2 * bit + 1);
    return code;
}

static int by_code(const void *a, const void *b) {
    uint32_t first = ((const ranked_plant *)a)->code, second = ((const ranked_plant *)b)->code;
    return (first > second) - (first < second);
}

static quadtree_node bound(const flat *f, const ranked_plant *first, const ranked_plant *end) {
    quadtree_node node = {0};
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (const ranked_plant *plant = first; plant < end; plant++) {
            low = fminf(low, f->boxes[plant->index][0][axis]);
            high = fmaxf(high, f->boxes[plant->index][1][axis]);
        }
        node.centre[axis] = (low + high) / 2;
        node.half[axis] = (high - low) / 2;
    }
    return node;
}

// Fills the node `at` from the plants `first` up to `end`. Levels at which they do not divide are left out.
// NOLINTNEXTLINE(misc-no-recursion): at most DEPTH deep.
static void build(quadtree *q, const flat *f, const ranked_plant *plants, size_t at, size_t first, size_t end) {
    quadtree_node node = bound(f, plants + first, plants + end);
    node.first_chunk = (uint32_t)q->chunk_count;
    uint32_t differing = plants[first].code ^ plants[end - 1].code;
    if (!differing) {
        size_t chunk = q->chunk_count++;
        q->x[chunk] = node.centre[0], q->y[chunk] = node.centre[1], q->z[chunk] = node.centre[2];
        q->firsts[chunk + 1] = (uint32_t)end;
    } else {
        int shift = (31 - __builtin_clz(differing)) / 2 * 2;
        size_t starts[5];
        node.first_child = (uint32_t)q->nodes.count;
        for (size_t i = first; i < end; i++)
            if (i == first || plants[i].code >> shift != plants[i - 1].code >> shift) {
                starts[node.child_count++] = i;
                PUSH(q->nodes, (quadtree_node){0});
            }
        starts[node.child_count] = end;
        for (size_t i = 0; i < node.child_count; i++)
            build(q, f, plants, node.first_child + i, starts[i], starts[i + 1]);
    }
    node.chunk_count = (uint32_t)q->chunk_count - node.first_chunk;
    q->nodes.items[at] = node;
}

void quadtree_create(quadtree *q, const flat *f) {
    ranked_plant *plants = allocate(f->count, sizeof *plants);
    for (uint32_t i = 0; i < f->count; i++)
        plants[i] = (ranked_plant){code_of(f->spheres[i].centre), i};
    qsort(plants, f->count, sizeof *plants, by_code);
    *q = (quadtree){.plants = allocate(f->count, sizeof *q->plants)};
    size_t chunks = 0;
    for (size_t i = 0; i < f->count; i++) {
        q->plants[i] = plants[i].index;
        chunks += i == 0 || plants[i].code != plants[i - 1].code;
    }
    q->x = allocate(chunks, sizeof *q->x), q->y = allocate(chunks, sizeof *q->y), q->z = allocate(chunks, sizeof *q->z);
    q->firsts = allocate(chunks + 1, sizeof *q->firsts);
    q->draws = allocate(chunks, sizeof *q->draws);
    PUSH(q->nodes, (quadtree_node){0});
    build(q, f, plants, 0, 0, f->count);
    free(plants);
}

void quadtree_destroy(quadtree *q) {
    void *arrays[] = {q->nodes.items, q->x, q->y, q->z, q->firsts, q->plants, q->draws};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

typedef struct walk {
    const quadtree *tree;
    vast_plane planes[PLANES], sizes[PLANES]; // The second are the first's magnitudes.
    vast_vec3 eye;
    quadtree_draw *next;
} walk;

static inline void draw_chunks(walk *w, uint32_t first, uint32_t count) {
    const float *restrict x = w->tree->x + first, *restrict y = w->tree->y + first, *restrict z = w->tree->z + first;
    quadtree_draw *restrict draws = w->next;
    const vast_vec3 eye = w->eye;
    for (uint32_t i = 0; i < count; i++) {
        float dx = x[i] - eye.x, dy = y[i] - eye.y, dz = z[i] - eye.z, square = dx * dx + dy * dy + dz * dz;
        draws[i] =
            (quadtree_draw){first + i, (uint32_t)((square > 50 * 50) + (square > 150 * 150) + (square > 400 * 400))};
    }
    w->next += count;
}

// `crossing` has a bit for each plane that the nodes' parent was not wholly inside.
// NOLINTNEXTLINE(misc-no-recursion): at most DEPTH deep.
static void descend(walk *w, const quadtree_node *node, const quadtree_node *end, unsigned crossing) {
    for (; node < end; node++) {
        unsigned left = crossing;
        bool outside = false;
        for (unsigned untested = crossing; untested && !outside; untested &= untested - 1) {
            int i = __builtin_ctz(untested);
            const vast_plane *p = &w->planes[i], *size = &w->sizes[i];
            float distance = p->x * node->centre[0] + p->y * node->centre[1] + p->z * node->centre[2] + p->d,
                  reach = size->x * node->half[0] + size->y * node->half[1] + size->z * node->half[2];
            outside = distance < -reach;
            left &= ~((unsigned)(distance > reach) << i);
        }
        if (outside)
            continue;
        const quadtree_node *children = w->tree->nodes.items + node->first_child;
        if (!node->child_count)
            draw_chunks(w, node->first_chunk, 1);
        else if (!left)
            draw_chunks(w, node->first_chunk, node->chunk_count);
        else
            descend(w, children, children + node->child_count, left);
    }
}

size_t quadtree_cull(const quadtree *q, const vast_plane *planes, vast_vec3 eye) {
    walk w = {.tree = q, .eye = eye, .next = q->draws};
    for (int i = 0; i < PLANES; i++) {
        w.planes[i] = planes[i];
        w.sizes[i] = (vast_plane){fabsf(planes[i].x), fabsf(planes[i].y), fabsf(planes[i].z), 0};
    }
    descend(&w, q->nodes.items, q->nodes.items + 1, (1 << PLANES) - 1);
    return (size_t)(w.next - q->draws);
}
