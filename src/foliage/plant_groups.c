// A counting sort that visits only the counts that it used. It sorts the ranges' numbers, which stay in the cache
// however many groups they go to, and then fetches each range once.
#include "foliage/plant_groups.h"
#include "base/cpu.h"

_Static_assert(VAST_MAX_LODS *VAST_MAX_SPECIES <= UINT16_MAX, "a key has 16 bits");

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
    sorter->counts = sorter->drawn_as ? vasti_allocate(host, sorter->key_count, sizeof *sorter->counts, error) : NULL;
    sorter->used = sorter->counts ? vasti_allocate(host, word_count(sorter), sizeof *sorter->used, error) : NULL;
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
    vasti_release(host, sorter->counts, sorter->key_count, sizeof *sorter->counts);
    vasti_release(host, sorter->used, word_count(sorter), sizeof *sorter->used);
    VASTI_RELEASE_ARRAY(host, sorter->keys);
    VASTI_RELEASE_ARRAY(host, sorter->order);
}

static void count_ranges(const vasti_group_sorter *sorter, const vast_range *ranges, size_t count) {
    const unsigned species_bits = sorter->species_bits;
    for (size_t i = 0; i < count; i++) {
        uint16_t key = (uint16_t)(ranges[i].lod << species_bits | sorter->drawn_as[ranges[i].species]);
        sorter->keys.items[i] = key;
        sorter->counts[key]++;
        sorter->used[key / 64] |= UINT64_C(1) << key % 64;
    }
}

static void list_groups(vasti_plant_groups *out, const vasti_group_sorter *sorter, const uint32_t *indices) {
    uint32_t next = 0, species_mask = (1u << sorter->species_bits) - 1;
    for (uint32_t word = 0; word < word_count(sorter); word++)
        for (uint64_t *bits = &sorter->used[word]; *bits; *bits &= *bits - 1) {
            uint32_t key = word * 64 + vasti_lowest_bit(*bits), count = sorter->counts[key];
            out->groups.items[out->groups.count++] = (vast_plant_group){
                key & species_mask, key >> sorter->species_bits, {out->ranges.items + next, count, .indices = indices}};
            sorter->counts[key] = next;
            next += count;
        }
}

static void fetch_ranges(vasti_plant_groups *out, const vasti_group_sorter *sorter, const vast_range *ranges) {
    const uint32_t *order = sorter->order.items;
    vast_range *to = out->ranges.items;
    for (vast_plant_group *group = out->groups.items; group < out->groups.items + out->groups.count; group++) {
        size_t plants = 0;
        for (const vast_range *end = to + group->plants.range_count; to < end; to++, order++) {
            *to = ranges[*order];
            plants += ranges[*order].count;
        }
        group->plants.plant_count = plants;
        sorter->counts[group->lod << sorter->species_bits | group->species] = 0;
    }
}

vast_result vasti_plant_groups_sort(vasti_plant_groups *out, vasti_group_sorter *sorter, const vast_host *host,
                                    const vast_visible *visible, vast_error *error) {
    const size_t count = visible->range_count;
    out->ranges.count = out->groups.count = 0;
    if (!count)
        return VAST_OK;
    if (count >= UINT32_MAX)
        return vasti_fail(error, VAST_ERR_LIMIT, "a pass has fewer than 2^32 - 1 ranges");
    VASTI_TRY(VASTI_RESERVE(host, sorter->keys, count, error));
    VASTI_TRY(VASTI_RESERVE(host, sorter->order, count, error));
    VASTI_TRY(VASTI_RESERVE(host, out->ranges, count, error));
    VASTI_TRY(VASTI_RESERVE(host, out->groups, count < sorter->key_count ? count : sorter->key_count, error));
    count_ranges(sorter, visible->ranges, count);
    list_groups(out, sorter, visible->indices);
    for (uint32_t i = 0; i < count; i++)
        sorter->order.items[sorter->counts[sorter->keys.items[i]]++] = i;
    fetch_ranges(out, sorter, visible->ranges);
    out->ranges.count = count;
    return VAST_OK;
}
