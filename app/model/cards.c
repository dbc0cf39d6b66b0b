// After Cook, Halstead, Planck and Ryu, "Stochastic simplification of aggregate detail", 2007.
#include "model/cards.h"

#include <meshoptimizer.h>
#include <string.h>

enum { MOST_CARD_TRIANGLES = 48, FEWEST_CARDS = 24 };
// Of the model's size.
#define WIDEST_CARD 0.4f

// Triangles that are joined at their corners.
typedef struct island {
    vec3s box[2];
    size_t triangles;
    bool card, kept;
} island;

typedef struct islands {
    ARRAY(island) all;
    uint32_t *of_triangle;
} islands;

static uint32_t root_of(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

static void find_islands(const model *m, vast_model_part part, islands *found) {
    const vast_model_vertex *vertices = m->vertices.items;
    uint32_t *welded = allocate(part.index_count, sizeof *welded),
             *parents = allocate(m->vertices.count, sizeof *parents),
             *numbers = allocate(m->vertices.count, sizeof *numbers); // Of each root's island, from 1.
    meshopt_generateShadowIndexBuffer(welded, m->indices.items + part.first_index, part.index_count, vertices,
                                      m->vertices.count, sizeof vertices->pos, sizeof *vertices);
    for (size_t i = 0; i < part.index_count; i++)
        parents[welded[i]] = welded[i];
    for (size_t i = 0; i < part.index_count; i++) {
        uint32_t first = root_of(parents, welded[i - i % 3]);
        parents[root_of(parents, welded[i])] = first;
    }
    RESERVE(found->all, 1);
    found->of_triangle = allocate(part.index_count / 3, sizeof *found->of_triangle);
    for (size_t i = 0; i < part.index_count; i++) {
        uint32_t *number = &numbers[root_of(parents, welded[i])];
        vec3s pos = vec3_from(vertices[welded[i]].pos);
        if (!*number) {
            PUSH(found->all, (island){.box = {pos, pos}});
            *number = (uint32_t)found->all.count;
        }
        island *home = &found->all.items[found->of_triangle[i / 3] = *number - 1];
        box_add(home->box, pos);
        home->triangles += i % 3 == 0;
    }
    free(welded);
    free(parents);
    free(numbers);
}

// Keeps cards at even steps along a curve that fills space, so that no side of the crown goes bare. Gives how much each
// must grow, which is 1 if there are too few to thin.
static float choose_cards(islands *found, float size_m, double share) {
    ARRAY(vec3s) centres = {0};
    index_list cards = {0};
    for (uint32_t i = 0; i < found->all.count; i++) {
        island *each = &found->all.items[i];
        if (each->triangles <= MOST_CARD_TRIANGLES && glms_aabb_size(each->box) < WIDEST_CARD * size_m) {
            PUSH(centres, glms_aabb_center(each->box));
            PUSH(cards, i);
        }
    }
    double kept = 0;
    if (cards.count >= FEWEST_CARDS) {
        uint32_t *ranks = allocate(cards.count, sizeof *ranks);
        meshopt_spatialSortRemap(ranks, centres.items->raw, cards.count, sizeof *centres.items);
        share = fmax(share, FEWEST_CARDS / 2.0 / (double)cards.count);
        for (size_t i = 0; i < cards.count; i++) {
            island *card = &found->all.items[cards.items[i]];
            card->card = true;
            card->kept = floor((ranks[i] + 1) * share + 0.5) > floor(ranks[i] * share + 0.5);
            kept += card->kept;
        }
        free(ranks);
    }
    free(centres.items);
    free(cards.items);
    return kept > 0 ? (float)sqrt((double)cards.count / kept) : 1;
}

// A card that grew out of the crown is moved back in, and cut to size if it is larger than the crown.
static vec3s grow(const island *card, const vec3s *crown, float growth, vec3s pos) {
    vec3s centre = glms_vec3_center(card->box[0], card->box[1]);
    for (int axis = 0; axis < 3; axis++) {
        float low = crown[0].raw[axis], high = crown[1].raw[axis], half = card->box[1].raw[axis] - centre.raw[axis];
        float factor = half * growth * 2 > high - low ? (high - low) / 2 / half : growth;
        float middle = fminf(fmaxf(centre.raw[axis], low + half * factor), high - half * factor);
        pos.raw[axis] = fminf(fmaxf(middle + (pos.raw[axis] - centre.raw[axis]) * factor, low), high);
    }
    return pos;
}

void model_thin_cards(model *m, vast_model_part part, float size_m, double share, index_list *others) {
    islands found = {0};
    find_islands(m, part, &found);
    float growth = choose_cards(&found, size_m, share);
    vec3s crown[2];
    glms_aabb_invalidate(crown);
    for (const island *each = found.all.items; each < found.all.items + found.all.count; each++)
        for (int corner = 0; each->card && corner < 2; corner++)
            box_add(crown, each->box[corner]);
    uint32_t *copies = allocate(m->vertices.count, sizeof *copies), corners[3];
    for (size_t i = 0; i < part.index_count; i++) {
        const island *home = &found.all.items[found.of_triangle[i / 3]];
        uint32_t index = m->indices.items[part.first_index + i];
        if (!home->card)
            PUSH(*others, index);
        if (!home->kept)
            continue;
        if (!copies[index]) {
            vast_model_vertex grown = m->vertices.items[index];
            grown.pos = vec3_to(grow(home, crown, growth, vec3_from(grown.pos)));
            copies[index] = (uint32_t)m->vertices.count;
            PUSH(m->vertices, grown);
        }
        corners[i % 3] = copies[index];
        if (i % 3 == 2)
            model_triangle(m, corners[0], corners[1], corners[2]);
    }
    free(copies);
    free(found.all.items);
    free(found.of_triangle);
}
