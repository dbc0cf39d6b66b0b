// A counting sort that visits only the counts that it used.
#include "foliage/plant_groups.h"
#include "base/cpu.h"

typedef struct vasti_group_tally {
    size_t ranges; // How many there are, and then where the next one goes.
    size_t plants;
} tally;

static size_t word_count(const vasti_group_sorter *sorter) {
    return (sorter->key_count + 63) / 64;
}

vast_result vasti_group_sorter_init(vasti_group_sorter *sorter, const vast_host *host, size_t species_count,
                                    const uint32_t *drawn_as, vast_error *error) {
    *sorter = (vasti_group_sorter){.species_count = species_count};
    while ((size_t)1 << sorter->species_bits < species_count)
        sorter->species_bits++;
    sorter->key_count = (size_t)VAST_MAX_LODS << sorter->species_bits;
    sorter->drawn_as = vasti_allocate(host, species_count, sizeof *sorter->drawn_as, error);
    sorter->tallies = sorter->drawn_as ? vasti_allocate(host, sorter->key_count, sizeof(tally), error) : NULL;
    sorter->used = sorter->tallies ? vasti_allocate(host, word_count(sorter), sizeof *sorter->used, error) : NULL;
    if (!sorter->used)
        return VAST_ERR_MEMORY;
    for (size_t i = 0; i < species_count; i++) {
        if (drawn_as && drawn_as[i] >= species_count)
            return vasti_fail(error, VAST_ERR_NOT_FOUND, "species %zu is drawn as species %u, but there are %zu", i,
                              drawn_as[i], species_count);
        sorter->drawn_as[i] = (uint16_t)(drawn_as ? drawn_as[i] : i);
    }
    return VAST_OK;
}

void vasti_group_sorter_release(vasti_group_sorter *sorter, const vast_host *host) {
    vasti_release(host, sorter->drawn_as, sorter->species_count, sizeof *sorter->drawn_as);
    vasti_release(host, sorter->tallies, sorter->key_count, sizeof(tally));
    vasti_release(host, sorter->used, word_count(sorter), sizeof *sorter->used);
}

static size_t key_of(const vasti_group_sorter *sorter, const vast_range *range) {
    return (size_t)range->lod << sorter->species_bits | sorter->drawn_as[range->species];
}

static void count_ranges(const vasti_group_sorter *sorter, const vast_range *ranges, size_t count) {
    for (const vast_range *range = ranges; range < ranges + count; range++) {
        size_t key = key_of(sorter, range);
        tally *t = &sorter->tallies[key];
        if (!t->ranges++)
            sorter->used[key / 64] |= UINT64_C(1) << key % 64;
        t->plants += range->count;
    }
}

static void list_groups(vasti_plant_groups *out, const vasti_group_sorter *sorter, const uint32_t *indices) {
    size_t next = 0, species_mask = ((size_t)1 << sorter->species_bits) - 1;
    for (size_t word = 0; word < word_count(sorter); word++)
        for (uint64_t *bits = &sorter->used[word]; *bits; *bits &= *bits - 1) {
            size_t key = word * 64 + vasti_lowest_bit(*bits), count = sorter->tallies[key].ranges;
            out->groups.items[out->groups.count++] = (vast_plant_group){
                (uint32_t)(key & species_mask),
                (uint32_t)(key >> sorter->species_bits),
                {out->ranges.items + next, count, indices, .plant_count = sorter->tallies[key].plants}};
            sorter->tallies[key].ranges = next;
            next += count;
        }
}

vast_result vasti_plant_groups_sort(vasti_plant_groups *out, vasti_group_sorter *sorter, const vast_host *host,
                                    const vast_visible *visible, vast_error *error) {
    const size_t count = visible->range_count;
    out->ranges.count = out->groups.count = 0;
    if (!count)
        return VAST_OK;
    VASTI_TRY(VASTI_RESERVE(host, out->ranges, count, error));
    VASTI_TRY(VASTI_RESERVE(host, out->groups, count < sorter->key_count ? count : sorter->key_count, error));
    // A copy, which no store below can be taken to change.
    const vasti_group_sorter own = *sorter;
    count_ranges(&own, visible->ranges, count);
    list_groups(out, &own, visible->indices);
    vast_range *sorted = out->ranges.items;
    for (const vast_range *range = visible->ranges, *end = range + count; range < end; range++)
        sorted[own.tallies[key_of(&own, range)].ranges++] = *range;
    for (const vast_plant_group *group = out->groups.items; group < out->groups.items + out->groups.count; group++)
        own.tallies[(size_t)group->lod << own.species_bits | group->species] = (tally){0};
    out->ranges.count = count;
    return VAST_OK;
}
