#include "stream/queue.h"
#include "space/grid.h"

static void approach(const vast_streamer *streamer, vasti_tracked *cell, uint32_t area_index) {
    const vasti_layer *layer = &streamer->layers[cell->layer];
    const vasti_area *area = &streamer->areas.items[area_index];
    const vasti_watch *watch = &streamer->watches.items[area_index / (uint32_t)streamer->owner.area_count];
    // A heading past the load radius says no more about the order than one at it.
    double radius_m = layer->desc.load_radius_m, lookahead_s = streamer->desc.lookahead_s,
           seconds = watch->speed * lookahead_s > radius_m ? radius_m / watch->speed : lookahead_s;
    vasti_place place = area->place;
    place.offset_m[0] += area->drift_m.x;
    place.offset_m[1] += area->drift_m.y;
    place.offset_m[2] += area->drift_m.z;
    vasti_nearness nearness =
        vasti_layer_nearness(layer, &cell->key, &place, vasti_scale(watch->observer.velocity, seconds));
    // Nearness outweighs the heading, so the cell under the observer is always first.
    double rank = nearness.distance_m + nearness.ahead_m / 2;
    if (rank < cell->rank) {
        cell->rank = rank;
        cell->rank_area = area_index;
    }
    if (nearness.parent_gap < cell->parent_gap) {
        cell->parent_gap = nearness.parent_gap;
        cell->gap_area = area_index;
    }
}

// Approaches a cell from each area that needs it: by its own links, or by its parent's.
static void approach_by_links(const vast_streamer *streamer, vasti_tracked *cell, const vasti_tracked *linked) {
    for (uint32_t index = linked->first_link; index != VASTI_NO_INDEX;) {
        const vasti_link *link = &streamer->links.items[index];
        if (linked == cell ? link->need : link->family_need)
            approach(streamer, cell, link->area);
        index = link->next_in_cell;
    }
}

double vasti_cell_rank(const vast_streamer *streamer, vasti_tracked *cell) {
    if (cell->rank_epoch == streamer->rank_epoch)
        return cell->rank;
    cell->rank_epoch = streamer->rank_epoch;
    cell->rank = cell->pins ? VASTI_PINNED_RANK : HUGE_VAL;
    cell->parent_gap = HUGE_VAL;
    cell->rank_area = cell->gap_area = VASTI_NO_INDEX;
    approach_by_links(streamer, cell, cell);
    if (cell->layer < streamer->desc.layer_count && streamer->layers[cell->layer].in_tree) {
        const vast_cell_key *key = &cell->key, parent = {key->grid, key->level + 1, .x = vasti_index_up(key->x, 1),
                                                         .z = vasti_index_up(key->z, 1)};
        const vasti_tracked *above = vasti_streamer_cell(streamer, &parent);
        if (above && above->family_links)
            approach_by_links(streamer, cell, above);
    }
    return cell->rank;
}

static vasti_tracked *queued(const vast_streamer *streamer, size_t place) {
    return &streamer->cells.items[streamer->queue.items[place]];
}

static bool more_urgent(const vasti_tracked *a, const vasti_tracked *b) {
    const double first = vasti_cell_urgency(a), second = vasti_cell_urgency(b);
    return first != second ? first < second : vasti_wins_tie(&a->key, &b->key);
}

static void put(vast_streamer *streamer, size_t place, vasti_tracked *cell) {
    streamer->queue.items[place] = (uint32_t)(cell - streamer->cells.items);
    cell->queue_place = (uint32_t)place;
}

static void sink(vast_streamer *streamer, size_t place, vasti_tracked *cell) {
    for (size_t child; (child = 2 * place + 1) < streamer->queue.count; place = child) {
        child += child + 1 < streamer->queue.count && more_urgent(queued(streamer, child + 1), queued(streamer, child));
        if (!more_urgent(queued(streamer, child), cell))
            break;
        put(streamer, place, queued(streamer, child));
    }
    put(streamer, place, cell);
}

// Fills a hole in the heap with a cell of any rank.
static void sift(vast_streamer *streamer, size_t place, vasti_tracked *cell) {
    for (; place && more_urgent(cell, queued(streamer, (place - 1) / 2)); place = (place - 1) / 2)
        put(streamer, place, queued(streamer, (place - 1) / 2));
    sink(streamer, place, cell);
}

void vasti_queue_review(vast_streamer *streamer, vasti_tracked *cell) {
    const uint32_t place = cell->queue_place;
    if (vasti_cell_is_due(cell) && cell->retry_at_s <= streamer->now_s) {
        vasti_cell_rank(streamer, cell);
        sift(streamer, place == VASTI_NO_INDEX ? streamer->queue.count++ : place, cell);
    } else if (place != VASTI_NO_INDEX) {
        cell->queue_place = VASTI_NO_INDEX;
        if (place != --streamer->queue.count)
            sift(streamer, place, queued(streamer, streamer->queue.count));
    }
}

static void rank_all_again(vast_streamer *streamer) {
    streamer->rank_epoch++;
    for (size_t i = 0; i < streamer->queue.count; i++)
        vasti_cell_rank(streamer, queued(streamer, i));
    for (size_t i = streamer->queue.count / 2; i-- > 0;)
        sink(streamer, i, queued(streamer, i));
}

// Only if this area gave the cell its rank must the others be asked again.
static void follow_area(vast_streamer *streamer, vasti_tracked *cell, uint32_t area) {
    if (cell->rank_epoch != streamer->rank_epoch)
        return;
    if (cell->rank_area == area || cell->gap_area == area)
        cell->rank_epoch = 0;
    else
        approach(streamer, cell, area);
    if (cell->queue_place != VASTI_NO_INDEX)
        vasti_queue_review(streamer, cell);
}

static void follow_links(vast_streamer *streamer, uint32_t area) {
    for (uint32_t index = streamer->areas.items[area].first_link; index != VASTI_NO_INDEX;) {
        const vasti_link *link = &streamer->links.items[index];
        vasti_tracked *cell = &streamer->cells.items[link->cell];
        if (link->need)
            follow_area(streamer, cell, area);
        for (int i = 0; link->family_need && i < 4; i++)
            follow_area(streamer, &streamer->cells.items[cell->children[i]], area);
        index = link->next_in_area;
    }
}

void vasti_ranks_refresh(vast_streamer *streamer, size_t cell_count) {
    if (!streamer->moved_count)
        return;
    // Either follows a share of the links: those of the cells that need a rank, or those of the observers that moved.
    double share_of_cells = (double)(cell_count + streamer->queue.count) / (double)(streamer->by_key.count + 1);
    bool all = vasti_min(share_of_cells, 0.5) < (double)streamer->moved_count / (double)streamer->listed.count;
    if (all)
        rank_all_again(streamer);
    for (size_t i = 0, area_count = streamer->owner.area_count; i < streamer->watches.count; i++) {
        for (size_t area = 0; !all && streamer->watches.items[i].moved && area < area_count; area++)
            follow_links(streamer, (uint32_t)(i * area_count + area));
        streamer->watches.items[i].moved = false;
    }
    streamer->moved_count = 0;
}
