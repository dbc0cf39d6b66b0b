#include "track/pattern.h"
#include "base/cpu.h"
#include "base/desc.h"
#include "base/hash.h"
#include "base/memory.h"
#include "space/vector.h"

// A block is long enough for the anchor's one forced run to be lost among the rest.
enum { LEAST_BLOCK = 512, TOURS_A_BLOCK = 4 };
#define MOST_WEIGHT 1e300

static uint32_t bit(uint32_t index) {
    return UINT32_C(1) << index;
}

static vast_result read_preset(vast_track_preset *preset, const vast_track_desc *desc, uint32_t i, vast_error *error) {
    VASTI_READ_AT(vast_track_preset, preset, desc->preset_count ? desc->presets : NULL, i, error);
    preset->weight = desc->preset_count ? preset->weight : 1;
    preset->min_run = preset->min_run ? preset->min_run : 1;
    preset->max_run = preset->max_run ? preset->max_run : preset->min_run;
    if (!(preset->weight > 0 && preset->weight <= MOST_WEIGHT))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "preset %u has a weight of %g; it must be positive and finite", i,
                          preset->weight);
    if (preset->min_run > preset->max_run)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "preset %u has a min_run of %u, above its max_run of %u", i,
                          preset->min_run, preset->max_run);
    if (preset->max_run > VAST_MAX_TRACK_RUN)
        return vasti_fail(error, VAST_ERR_LIMIT, "preset %u has runs of %u segments; the most is %d", i,
                          preset->max_run, VAST_MAX_TRACK_RUN);
    return VAST_OK;
}

// A preset that is alone has to follow itself.
static void link_presets(vasti_pattern *pattern) {
    for (uint32_t before = 0; before < pattern->count; before++)
        for (uint32_t next = 0; next < pattern->count; next++)
            if ((next != before || pattern->count == 1) && !(pattern->presets[next].never_after >> before & 1))
                pattern->followers[before] |= bit(next);
}

static uint32_t reachable_from(const vasti_pattern *pattern, uint32_t start) {
    uint32_t reached = pattern->followers[start];
    for (uint32_t round = 0; round < pattern->count; round++)
        for (uint32_t rest = reached; rest; rest &= rest - 1)
            reached |= pattern->followers[vasti_lowest_bit(rest)];
    return reached;
}

// On a track with no start and no end, a preset that cannot be returned to could never appear.
static vast_result check_rules(const vasti_pattern *pattern, vast_error *error) {
    for (uint32_t from = 0; from < pattern->count; from++)
        if (!pattern->followers[from])
            return vasti_fail(error, VAST_ERR_ARGUMENT, "the rules allow no pattern: nothing may follow preset %u",
                              from);
    for (uint32_t from = 0; from < pattern->count; from++) {
        uint32_t missed = vasti_lowest_bit(~(uint64_t)reachable_from(pattern, from));
        if (missed < pattern->count)
            return vasti_fail(error, VAST_ERR_ARGUMENT,
                              "the rules allow no pattern with every preset: preset %u never leads to preset %u", from,
                              missed);
    }
    return VAST_OK;
}

static bool run_fits(const vasti_pattern *pattern, uint32_t preset, uint32_t length, uint32_t left) {
    return length <= left && (pattern->followers[preset] & pattern->can_start[left - length]);
}

// Some loop from the anchor back to it is no longer than a tour of all presets, so one of the table's last `tour`
// lengths is a multiple of that loop, and the search ends within the table.
static void choose_block(vasti_pattern *pattern, uint32_t least) {
    pattern->can_start[0] = bit(pattern->anchor);
    uint32_t left = 0;
    do {
        left++;
        VASTI_ASSERT(left < pattern->table_size);
        for (uint32_t p = 0; p < pattern->count; p++)
            for (uint32_t length = pattern->presets[p].min_run;
                 length <= pattern->presets[p].max_run && !(pattern->can_start[left] & bit(p)); length++)
                pattern->can_start[left] |= run_fits(pattern, p, length, left) ? bit(p) : 0;
    } while (left < least || !(pattern->can_start[left] & bit(pattern->anchor)));
    pattern->block_length = left;
    pattern->phase = (uint32_t)(vasti_mix(pattern->seed) % left);
}

vast_result vasti_pattern_create(vasti_pattern *pattern, const vast_track_desc *desc, const vast_host *host,
                                 vast_error *error) {
    if (desc->preset_count > VAST_MAX_TRACK_PRESETS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a track has at most %d presets", VAST_MAX_TRACK_PRESETS);
    if (desc->preset_count && !desc->presets)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "preset_count is set, and presets is NULL");
    *pattern = (vasti_pattern){.seed = vasti_combine(desc->seed, 0),
                               .count = desc->preset_count ? (uint32_t)desc->preset_count : 1};
    uint32_t tour = 0;
    for (uint32_t i = 0; i < pattern->count; i++) {
        VASTI_TRY(read_preset(&pattern->presets[i], desc, i, error));
        tour += pattern->presets[i].max_run;
        if (pattern->presets[i].weight > pattern->presets[pattern->anchor].weight)
            pattern->anchor = i;
    }
    link_presets(pattern);
    VASTI_TRY(check_rules(pattern, error));
    uint32_t least = TOURS_A_BLOCK * tour > LEAST_BLOCK ? TOURS_A_BLOCK * tour : LEAST_BLOCK;
    pattern->table_size = least + tour;
    pattern->can_start = vasti_allocate(host, pattern->table_size, sizeof *pattern->can_start, error);
    if (!pattern->can_start)
        return VAST_ERR_MEMORY;
    choose_block(pattern, least);
    return VAST_OK;
}

void vasti_pattern_release(vasti_pattern *pattern, const vast_host *host) {
    vasti_release(host, pattern->can_start, pattern->table_size, sizeof *pattern->can_start);
}

static uint32_t draw_preset(const vasti_pattern *pattern, uint32_t allowed, uint32_t luck) {
    double total = 0;
    for (uint32_t rest = allowed; rest; rest &= rest - 1)
        total += pattern->presets[vasti_lowest_bit(rest)].weight;
    double mark = total * (luck * 0x1p-32);
    for (; allowed & (allowed - 1); allowed &= allowed - 1) {
        mark -= pattern->presets[vasti_lowest_bit(allowed)].weight;
        if (mark < 0)
            break;
    }
    return vasti_lowest_bit(allowed);
}

// Only near the end of a block does a length not fit, and then the next that does is taken.
static uint32_t draw_length(const vasti_pattern *pattern, uint32_t preset, uint32_t left, uint32_t luck) {
    uint32_t least = pattern->presets[preset].min_run, most = pattern->presets[preset].max_run;
    uint32_t length = least + luck % (most - least + 1);
    while (!run_fits(pattern, preset, length, left))
        length = length < most ? length + 1 : least;
    return length;
}

static vasti_run run_after(const vasti_pattern *pattern, const vasti_run *before) {
    vasti_run run = {.first = before->first + before->length, .preset = pattern->anchor};
    uint64_t luck = vasti_combine(pattern->seed, (uint64_t)run.first);
    uint32_t left = before->left ? before->left : pattern->block_length;
    if (before->left)
        run.preset =
            draw_preset(pattern, pattern->followers[before->preset] & pattern->can_start[left], (uint32_t)luck);
    run.length = draw_length(pattern, run.preset, left, (uint32_t)(luck >> 32));
    run.left = left - run.length;
    return run;
}

void vasti_pattern_seek(const vasti_pattern *pattern, vasti_run *run, int64_t index) {
    if (!run->length || index < run->first || index > run->first + run->length + run->left) {
        int64_t block = pattern->block_length;
        *run = (vasti_run){.first = index - ((index + pattern->phase) % block + block) % block};
    }
    while (index >= run->first + run->length)
        *run = run_after(pattern, run);
}
