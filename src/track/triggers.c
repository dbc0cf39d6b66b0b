#include "track/triggers.h"
#include "base/desc.h"
#include "base/sort.h"
#include "space/vector.h"

// Where one trigger ends and another starts, the rider leaves before entering, whichever way it goes.
static bool edge_before(const vasti_edge *a, const vasti_edge *b) {
    return a->steps != b->steps         ? a->steps < b->steps
           : a->is_start != b->is_start ? b->is_start
                                        : a->trigger < b->trigger;
}
VASTI_DEFINE_SORT(sort_edges, vasti_edge, edge_before)

static vast_result add_trigger(vasti_triggers *triggers, const vast_track_desc *desc, uint32_t i, double longest_steps,
                               vast_error *error) {
    vast_track_trigger own;
    VASTI_READ_AT(vast_track_trigger, &own, desc->triggers, i, error);
    double start = rint(own.start_m * 0x1p32);
    if (!(start >= 0 && start < longest_steps))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "trigger %u starts at %g m, which is in no segment", i,
                          own.start_m);
    if (!(own.length_m > 0))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "trigger %u has a length of %g m; it must be positive", i,
                          own.length_m);
    if ((uint64_t)own.presets >> (desc->preset_count ? desc->preset_count : 1))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "trigger %u names a preset that the track lacks", i);
    vasti_edge edge = {
        (uint64_t)start, (uint64_t)start, i, own.presets ? own.presets : UINT32_MAX, own.once_per_run != 0, true};
    triggers->edges[triggers->count++] = edge;
    edge.steps += (uint64_t)vasti_clamp(rint(own.length_m * 0x1p32), 1, longest_steps);
    edge.is_start = false;
    triggers->edges[triggers->count++] = edge;
    return VAST_OK;
}

vast_result vasti_triggers_read(vasti_triggers *triggers, const vast_track_desc *desc, const vasti_ruler *ruler,
                                vast_error *error) {
    if (desc->trigger_count > VAST_MAX_TRACK_TRIGGERS)
        return vasti_fail(error, VAST_ERR_LIMIT, "a track has at most %d triggers", VAST_MAX_TRACK_TRIGGERS);
    if (desc->trigger_count && !desc->triggers)
        return vasti_fail(error, VAST_ERR_ARGUMENT, "trigger_count is set, and triggers is NULL");
    double longest_steps = 0;
    for (int64_t i = 0; i < ruler->count; i++)
        longest_steps = vasti_max(longest_steps, (double)vasti_ruler_length(ruler, i));
    for (uint32_t i = 0; i < desc->trigger_count; i++)
        VASTI_TRY(add_trigger(triggers, desc, i, longest_steps, error));
    sort_edges(triggers->edges, triggers->count);
    return VAST_OK;
}

static bool mark_before(vasti_mark a, vasti_mark b) {
    return a.segment != b.segment ? a.segment < b.segment : a.steps < b.steps;
}

void vasti_triggers_sweep(vasti_triggers *triggers, vasti_mark from, vasti_mark to) {
    triggers->backwards = mark_before(to, from);
    triggers->low = triggers->backwards ? to : from;
    triggers->high = triggers->backwards ? from : to;
    triggers->segment = from.segment;
    triggers->edges_done = 0;
}

// An edge at the very end of a segment belongs to that segment, and is passed only once the rider is in the next.
static bool next_in_segment(vasti_triggers *triggers, const vasti_pattern *pattern, const vasti_ruler *ruler,
                            vast_track_crossing *out) {
    int64_t segment = triggers->segment;
    uint64_t length = vasti_ruler_length(ruler, segment);
    while (triggers->edges_done < triggers->count) {
        size_t place = triggers->edges_done++;
        const vasti_edge *edge = &triggers->edges[triggers->backwards ? triggers->count - 1 - place : place];
        vasti_mark mark = {segment, edge->steps < length ? edge->steps : length};
        if (edge->trigger_start >= length || !mark_before(triggers->low, mark) || mark_before(triggers->high, mark))
            continue;
        vasti_pattern_seek(pattern, &triggers->run, segment);
        if (!(edge->presets >> triggers->run.preset & 1) || (edge->once_per_run && triggers->run.first != segment))
            continue;
        *out = (vast_track_crossing){segment, vasti_ruler_distance(ruler, mark), edge->trigger,
                                     edge->is_start != triggers->backwards};
        return true;
    }
    return false;
}

bool vasti_triggers_next(vasti_triggers *triggers, const vasti_pattern *pattern, const vasti_ruler *ruler,
                         vast_track_crossing *out) {
    while (!next_in_segment(triggers, pattern, ruler, out)) {
        if (!triggers->count || triggers->segment == (triggers->backwards ? triggers->low : triggers->high).segment)
            return false;
        triggers->segment += triggers->backwards ? -1 : 1;
        triggers->edges_done = 0;
    }
    return true;
}
