#include "land/batches.h"
#include "base/desc.h"
#include "base/sort.h"
#include "foliage/patch.h"
#include "land/changes.h"
#include "land/loader.h"

#include <string.h>

// A patch spans a little more than this from its lowest plant to its highest.
#define TALLEST_CELL_M 2000

// ---- Cutting a batch up

typedef struct located {
    vast_cell_key cell;
    vast_placement plant;
    size_t index; // In the caller's batch.
} located;

static bool is_earlier_cell(const vast_cell_key *a, const vast_cell_key *b) {
    return a->z != b->z ? a->z < b->z : a->x < b->x;
}

static bool comes_before(const located *a, const located *b) {
    return vasti_cell_equal(&a->cell, &b->cell) ? a->plant.id < b->plant.id : is_earlier_cell(&a->cell, &b->cell);
}

VASTI_DEFINE_SORT(sort_located, located, comes_before)

static vast_result locate_all(const vast_land *land, const vast_plant_batch *desc, located *all, vast_error *error) {
    for (size_t i = 0; i < desc->count; i++) {
        vast_planting own;
        VASTI_READ_AT(vast_planting, &own, desc->plants, i, error);
        all[i].index = i;
        vast_error why;
        vast_result result = vasti_land_place(land, &own, &own.pos, &all[i].cell, &all[i].plant, &why);
        if (result != VAST_OK)
            return vasti_fail(error, result, "plant %zu of the batch: %s", i, why.message);
        VASTI_TRY(vasti_placement_check(land->foliage, &all[i].plant, NULL, i, error));
    }
    sort_located(all, desc->count);
    for (size_t i = 1; i < desc->count; i++)
        if (!comes_before(&all[i - 1], &all[i]))
            return vasti_fail(error, VAST_ERR_ARGUMENT, "plants %zu and %zu of the batch are in one cell with one id",
                              all[i - 1].index, all[i].index);
    return VAST_OK;
}

// Copies those of a cell's plants that are grounded, or those that are not.
static vast_result take_kind(const vast_land *land, const located *from, size_t count, size_t grounded_count,
                             bool grounded, vasti_piece *piece, vast_error *error) {
    vast_placement *plants = (vast_placement *)piece->placed.plants;
    double low_m = grounded ? 0 : HUGE_VAL, high_m = -low_m;
    for (const located *at = from; at < from + count; at++) {
        if ((at->index < grounded_count) != grounded)
            continue;
        plants[piece->placed.count++] = at->plant;
        piece->has_props |= land->foliage->kinds[at->plant.species].prop != NULL;
        low_m = vasti_min(low_m, at->plant.pos.y);
        high_m = vasti_max(high_m, at->plant.pos.y);
        if (high_m - low_m > TALLEST_CELL_M)
            return vasti_fail(error, VAST_ERR_LIMIT,
                              "plant %zu of the batch is over %d m above or below the rest of its cell", at->index,
                              TALLEST_CELL_M);
    }
    return VAST_OK;
}

static vast_result cut_up(const vast_land *land, const located *all, size_t grounded_count, vasti_batch *batch,
                          vast_error *error) {
    for (size_t i = 0; i < batch->count; i++)
        batch->piece_count += i == 0 || !vasti_cell_equal(&all[i - 1].cell, &all[i].cell);
    batch->plants = vasti_allocate(&land->host, batch->count, sizeof *batch->plants, error);
    batch->pieces =
        batch->plants ? vasti_allocate(&land->host, batch->piece_count, sizeof *batch->pieces, error) : NULL;
    if (!batch->pieces)
        return VAST_ERR_MEMORY;
    vasti_piece *piece = batch->pieces;
    for (size_t first = 0, end = 0; first < batch->count; first = end, piece++) {
        while (end < batch->count && vasti_cell_equal(&all[first].cell, &all[end].cell))
            end++;
        if (end - first > VAST_MAX_PATCH_PLANTS)
            return vasti_fail(error, VAST_ERR_LIMIT, "a cell holds at most %d plants", VAST_MAX_PATCH_PLANTS);
        *piece = (vasti_piece){.cell = all[first].cell, .batch = batch, .placed.plants = batch->plants + first};
        VASTI_TRY(take_kind(land, all + first, end - first, grounded_count, true, piece, error));
        piece->placed.grounded_count = piece->placed.count;
        VASTI_TRY(take_kind(land, all + first, end - first, grounded_count, false, piece, error));
        batch->has_props |= piece->has_props;
    }
    return VAST_OK;
}

static void destroy(const vast_host *host, vasti_batch *batch) {
    vasti_release(host, batch->plants, batch->count, sizeof *batch->plants);
    vasti_release(host, batch->pieces, batch->piece_count, sizeof *batch->pieces);
    vasti_release(host, batch, 1, sizeof *batch);
}

vast_result vasti_batch_create(const vast_land *land, const vast_plant_batch *batch, vasti_batch **out,
                               vast_error *error) {
    vast_plant_batch desc;
    VASTI_READ(vast_plant_batch, &desc, batch, error);
    if ((desc.count && !desc.plants) || desc.grounded_count > desc.count)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the batch has fewer plants than its count or its grounded_count");
    vasti_batch *made = vasti_allocate(&land->host, 1, sizeof *made, error);
    if (!made)
        return VAST_ERR_MEMORY;
    *made = (vasti_batch){.key = desc.key, .holders = 1, .count = desc.count};
    located *all = vasti_allocate(&land->host, desc.count, sizeof *all, error);
    vast_result result = all ? locate_all(land, &desc, all, error) : VAST_ERR_MEMORY;
    if (result == VAST_OK)
        result = cut_up(land, all, desc.grounded_count, made, error);
    vasti_release(&land->host, all, desc.count, sizeof *all);
    if (result == VAST_OK)
        *out = made;
    else
        destroy(&land->host, made);
    return result;
}

static const vasti_piece *piece_in(const vasti_batch *batch, const vast_cell_key *key) {
    size_t first = 0;
    for (size_t end = batch->piece_count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (is_earlier_cell(&batch->pieces[middle].cell, key))
            first = middle + 1;
        else
            end = middle;
    }
    return first < batch->piece_count && vasti_cell_equal(&batch->pieces[first].cell, key) ? &batch->pieces[first]
                                                                                           : NULL;
}

bool vasti_batch_changes(const vast_land *land, const vasti_batch *batch, const vast_cell_key *key) {
    for (int i = 0; batch->has_props && i < 9; i++) {
        vast_cell_key beside;
        const vasti_piece *piece = vasti_tiling_neighbour(&land->cells, key, i % 3 - 1, i / 3 - 1, &beside, NULL)
                                       ? piece_in(batch, &beside)
                                       : NULL;
        if (piece && piece->has_props)
            return true;
    }
    return piece_in(batch, key);
}

// ---- The set

static void *address_at(const vasti_cell_map *map, const vast_cell_key *key) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (void *)(uintptr_t)vasti_cell_map_get(map, key);
}

static void put_address(vasti_cell_map *map, const vast_cell_key *key, const void *address) {
    if (address)
        vasti_cell_map_put(map, key, (size_t)(uintptr_t)address);
    else
        vasti_cell_map_remove(map, key);
}

static bool has_id(const vasti_piece *piece, uint64_t id) {
    for (size_t i = 0; piece && i < piece->placed.count; i++)
        if (piece->placed.plants[i].id == id)
            return true;
    return false;
}

bool vasti_land_shows_batch_plant(const vast_land *land, const vast_plant_id *id) {
    const vasti_changes *changes = land->changes;
    for (const vasti_piece *piece = address_at(&changes->batches.by_cell, &id->cell); piece; piece = piece->next)
        if (has_id(piece, id->bits))
            return true;
    for (size_t i = 0; i < changes->regions.count; i++)
        if (changes->regions.items[i].batch && has_id(piece_in(changes->regions.items[i].batch, &id->cell), id->bits))
            return true;
    return false;
}

vasti_batch *vasti_batches_find(const vast_land *land, uint64_t key) {
    const vast_cell_key number = vasti_number_key(key);
    return address_at(&land->changes->batches.by_key, &number);
}

static void link_piece(vasti_batch_set *set, vasti_piece *piece) {
    piece->next = address_at(&set->by_cell, &piece->cell);
    if (piece->next)
        piece->next->previous = piece;
    put_address(&set->by_cell, &piece->cell, piece);
}

static void unlink_piece(vasti_batch_set *set, const vasti_piece *piece) {
    if (piece->next)
        piece->next->previous = piece->previous;
    if (piece->previous)
        piece->previous->next = piece->next;
    else
        put_address(&set->by_cell, &piece->cell, piece->next);
}

vast_result vasti_batches_put(vast_land *land, uint64_t key, vasti_batch *batch, vasti_batch **old, vast_error *error) {
    vasti_batch_set *set = &land->changes->batches;
    const size_t piece_count = batch ? batch->piece_count : 0;
    VASTI_TRY(vasti_cell_map_reserve(&set->by_key, &land->host, set->by_key.count + (batch != NULL), error));
    vasti_batch *before = vasti_batches_find(land, key);
    vasti_lock(&set->lock);
    vast_result result = vasti_cell_map_reserve(&set->by_cell, &land->host, set->by_cell.count + piece_count, error);
    for (size_t i = 0; result == VAST_OK && before && i < before->piece_count; i++)
        unlink_piece(set, &before->pieces[i]);
    for (size_t i = 0; result == VAST_OK && i < piece_count; i++)
        link_piece(set, &batch->pieces[i]);
    vasti_unlock(&set->lock);
    VASTI_TRY(result);
    const vast_cell_key number = vasti_number_key(key);
    if (batch || before)
        put_address(&set->by_key, &number, batch);
    *old = before;
    return VAST_OK;
}

void vasti_batch_let_go(const vast_land *land, vasti_batch *batch) {
    if (!batch)
        return;
    vasti_lock(&land->changes->batches.lock);
    const bool is_last = --batch->holders == 0;
    vasti_unlock(&land->changes->batches.lock);
    if (is_last)
        destroy(&land->host, batch);
}

void vasti_batches_release(vast_land *land) {
    vasti_batch_set *set = &land->changes->batches;
    for (size_t i = 0; i < set->by_key.capacity; i++)
        if (set->by_key.slots[i].value)
            vasti_batch_let_go(land, address_at(&set->by_key, &set->by_key.slots[i].key));
    vasti_cell_map_release(&set->by_key, &land->host);
    vasti_cell_map_release(&set->by_cell, &land->host);
}

// ---- Loading

// Holds them only if there is room for all. Returns how many there are.
static size_t try_to_hold(vasti_batch_set *set, const vast_cell_key *key, vasti_placed_memory *memory) {
    size_t count = 0;
    vasti_lock(&set->lock);
    const vasti_piece *first = address_at(&set->by_cell, key);
    for (const vasti_piece *piece = first; piece; piece = piece->next)
        count++;
    memory->pieces.count = 0;
    for (const vasti_piece *piece = first; piece && count <= memory->pieces.capacity; piece = piece->next) {
        piece->batch->holders++;
        memory->pieces.items[memory->pieces.count++] = piece;
    }
    vasti_unlock(&set->lock);
    return count;
}

typedef const vasti_piece *held_piece;

static bool has_lower_key(const held_piece *a, const held_piece *b) {
    return (*a)->batch->key < (*b)->batch->key;
}

VASTI_DEFINE_SORT(sort_pieces, held_piece, has_lower_key)

static void append(vasti_placed_memory *memory, const vast_placed *from, bool grounded) {
    const size_t split = from->grounded_count < from->count ? from->grounded_count : from->count,
                 count = grounded ? split : from->count - split;
    if (count)
        memcpy(memory->plants.items + memory->plants.count, from->plants + (grounded ? 0 : split),
               count * sizeof *from->plants);
    memory->plants.count += count;
}

// By the batches' keys, so that a cell does not depend on the order in which they were set.
static vast_result join(const vast_host *host, vasti_placed_memory *memory, vast_placed *placed, vast_error *error) {
    size_t count = placed->count, grounded_count = 0;
    for (size_t i = 0; i < memory->pieces.count; i++)
        count += memory->pieces.items[i]->placed.count;
    VASTI_TRY(VASTI_RESERVE(host, memory->plants, count, error));
    sort_pieces(memory->pieces.items, memory->pieces.count);
    memory->plants.count = 0;
    for (int pass = 0; pass < 2; pass++) {
        grounded_count = memory->plants.count;
        append(memory, placed, pass == 0);
        for (size_t i = 0; i < memory->pieces.count; i++)
            append(memory, &memory->pieces.items[i]->placed, pass == 0);
    }
    *placed = (vast_placed){.plants = memory->plants.items, .count = count, .grounded_count = grounded_count};
    return VAST_OK;
}

vast_result vasti_loader_placed(vast_loader *loader, const vast_cell_key *key, vast_placed *out, vast_error *error) {
    const vast_land *land = loader->land;
    vasti_placed_memory *memory = &loader->placed;
    *out = (vast_placed){0};
    if (loader->source.placed)
        VASTI_TRY(loader->source.placed(loader->source.user, key, out, error));
    VASTI_CHECK_RESERVED(vast_placed, out, error);
    memory->source_grounded_count = out->grounded_count < out->count ? out->grounded_count : out->count;
    memory->source_other_count = out->count - memory->source_grounded_count;
    for (size_t count; (count = try_to_hold(&land->changes->batches, key, memory)) > memory->pieces.count;)
        VASTI_TRY(
            vasti_grow(&land->host, &memory->pieces.items, &memory->pieces.capacity, count, sizeof(held_piece), error));
    vast_result result = memory->pieces.count ? join(&land->host, memory, out, error) : VAST_OK;
    for (size_t i = 0; i < memory->pieces.count; i++)
        vasti_batch_let_go(land, memory->pieces.items[i]->batch);
    return result;
}

bool vasti_loader_was_felled(const vast_loader *loader, const vast_placed *placed, size_t index) {
    const vasti_placed_memory *memory = &loader->placed;
    const bool is_of_source = index < placed->grounded_count
                                  ? index < memory->source_grounded_count
                                  : index - placed->grounded_count < memory->source_other_count;
    return is_of_source && vasti_edit_log_fells(loader->land->log, placed->plants[index].id);
}

void vasti_placed_memory_release(vasti_placed_memory *memory, const vast_host *host) {
    vasti_release(host, memory->pieces.items, memory->pieces.capacity, sizeof(held_piece));
    VASTI_RELEASE_ARRAY(host, memory->plants);
}
