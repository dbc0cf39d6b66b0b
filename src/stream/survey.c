#include "stream/survey.h"
#include "space/fixed.h"

// Rounding must not stretch a slack.
#define SLACK_SHARE (1 - 1e-6)
#define SLACK_MARGIN_OF_CELL 1e-6

static vast_result add_link(vast_streamer *streamer, uint32_t area, vasti_tracked *cell, vast_error *error) {
    uint32_t index = streamer->unused_link;
    if (index != VASTI_NO_INDEX) {
        streamer->unused_link = streamer->links.items[index].next_in_area;
    } else {
        if (streamer->links.count == VASTI_NO_INDEX)
            return vasti_fail(error, VAST_ERR_LIMIT, "the observers together have 2^32 cells near them");
        VASTI_TRY(VASTI_RESERVE(&streamer->host, streamer->links, streamer->links.count + 1, error));
        index = (uint32_t)streamer->links.count++;
    }
    streamer->links.items[index] = (vasti_link){.cell = (uint32_t)(cell - streamer->cells.items),
                                                .area = area,
                                                .next_in_area = streamer->areas.items[area].first_link,
                                                .next_in_cell = cell->first_link,
                                                .previous_in_cell = VASTI_NO_INDEX};
    if (cell->first_link != VASTI_NO_INDEX)
        streamer->links.items[cell->first_link].previous_in_cell = index;
    streamer->areas.items[area].first_link = cell->first_link = cell->surveyed_link = index;
    cell->surveyed_area = area;
    return VAST_OK;
}

static void change_need(vast_streamer *streamer, vasti_tracked *cell, uint8_t from, uint8_t to) {
    cell->need_counts[from]--;
    cell->need_counts[to]++;
    vasti_streamer_touch(streamer, cell);
}

static void set_needs(vast_streamer *streamer, vasti_link *link, uint8_t need, uint8_t family_need) {
    vasti_tracked *cell = &streamer->cells.items[link->cell];
    if (need != link->need)
        change_need(streamer, cell, link->need, need);
    for (int i = 0; family_need != link->family_need && i < 4; i++)
        change_need(streamer, &streamer->cells.items[cell->children[i]], link->family_need, family_need);
    cell->family_links += (uint32_t)((family_need > 0) - (link->family_need > 0));
    link->need = need;
    link->family_need = family_need;
}

// `holder` is where its area's list names it.
static void remove_link(vast_streamer *streamer, uint32_t *holder) {
    uint32_t index = *holder;
    vasti_link *links = streamer->links.items, *link = &links[index];
    vasti_tracked *cell = &streamer->cells.items[link->cell];
    *(link->previous_in_cell == VASTI_NO_INDEX ? &cell->first_link : &links[link->previous_in_cell].next_in_cell) =
        link->next_in_cell;
    if (link->next_in_cell != VASTI_NO_INDEX)
        links[link->next_in_cell].previous_in_cell = link->previous_in_cell;
    set_needs(streamer, link, VASTI_UNNEEDED, VASTI_UNNEEDED);
    cell->surveyed_area = VASTI_NO_INDEX;
    if (cell->first_link == VASTI_NO_INDEX)
        vasti_streamer_touch(streamer, cell);
    *holder = link->next_in_area;
    link->area = VASTI_NO_INDEX;
    link->next_in_area = streamer->unused_link;
    streamer->unused_link = index;
}

// NULL after a failure, like the next.
static vasti_tracked *find_cell(vasti_survey *survey, size_t layer, const vast_cell_key *key) {
    vasti_tracked *cell = vasti_streamer_cell(survey->streamer, key);
    if (survey->result == VAST_OK && !cell)
        survey->result = vasti_streamer_track(survey->linking, key, layer, &cell, survey->error);
    return survey->result == VAST_OK ? cell : NULL;
}

// A survey meets cells in much the same order as the last, which saves looking most of them up.
static uint32_t guess_link(const vasti_survey *survey, const vast_cell_key *key) {
    const vast_streamer *streamer = survey->streamer;
    if (survey->last_link == VASTI_NO_INDEX)
        return VASTI_NO_INDEX;
    const uint32_t index = streamer->links.items[survey->last_link].found_next;
    const vasti_link *link = &streamer->links.items[index];
    return link->area == survey->area && vasti_cell_equal(&streamer->cells.items[link->cell].key, key) ? index
                                                                                                       : VASTI_NO_INDEX;
}

static vasti_link *find_link(vasti_survey *survey, size_t layer, const vast_cell_key *key) {
    vast_streamer *streamer = survey->linking;
    uint32_t index = guess_link(survey, key);
    if (index == VASTI_NO_INDEX) {
        vasti_tracked *cell = find_cell(survey, layer, key);
        if (cell && cell->surveyed_area != survey->area)
            survey->result = add_link(streamer, survey->area, cell, survey->error);
        if (!cell || survey->result != VAST_OK)
            return NULL;
        index = cell->surveyed_link;
        if (survey->last_link != VASTI_NO_INDEX)
            streamer->links.items[survey->last_link].found_next = index;
    }
    survey->last_link = index;
    streamer->links.items[index].found = true;
    return &streamer->links.items[index];
}

void vasti_survey_add(vasti_survey *survey, size_t layer, const vast_cell_key *key, vasti_need need) {
    if (survey->linking) {
        vasti_link *link = find_link(survey, layer, key);
        if (link)
            link->found_need = (uint8_t)need;
    } else if (need == VASTI_WANTED) {
        vasti_status_add(survey->counts, vasti_streamer_cell(survey->streamer, key));
    }
}

vasti_tops vasti_survey_tops(vasti_survey *survey, const vast_cell_key *tile) {
    const vasti_tops unknown = {NAN, NAN};
    if (!survey->linking) {
        const vasti_tracked *cell = vasti_streamer_cell(survey->streamer, tile);
        return cell ? cell->tops : unknown;
    }
    vasti_link *link = find_link(survey, vasti_tile_layer(survey->streamer, tile->level), tile);
    if (!link)
        return unknown;
    link->asked_tops = true;
    return survey->streamer->cells.items[link->cell].tops;
}

void vasti_survey_add_family(vasti_survey *survey, vasti_need need) {
    vast_streamer *streamer = survey->linking;
    if (survey->result != VAST_OK)
        return;
    vasti_link *link = &streamer->links.items[survey->last_link];
    for (int i = 0; !streamer->cells.items[link->cell].family_links && i < 4; i++) {
        const vast_cell_key key = vasti_child_key(&streamer->cells.items[link->cell].key, i);
        const vasti_tracked *child = find_cell(survey, vasti_tile_layer(streamer, key.level), &key);
        if (!child)
            return;
        streamer->cells.items[link->cell].children[i] = (uint32_t)(child - streamer->cells.items);
    }
    link->found_family_need = (uint8_t)need;
}

void vasti_survey_close_call(vasti_survey *survey, vasti_gap gap, double radius_m) {
    vasti_area *area = survey->linking ? &survey->linking->areas.items[survey->area] : NULL;
    if (area && area->call_count < VASTI_CLOSE_CALLS && gap.way_m &&
        (survey->is_straight || gap.distance_m <= radius_m))
        area->calls[area->call_count++] = (vasti_close_call){*gap.way_m, gap.distance_m, radius_m};
    else
        survey->slack_m = fabs(gap.distance_m - radius_m);
}

// A box is no farther than the point that was its nearest, and no nearer than the plane that touched it there.
static bool call_holds(const vasti_close_call *call, vast_dvec3 drift_m, double margin_m) {
    const vast_dvec3 way_m = vasti_sub(call->way_m, drift_m);
    return call->distance_m <= call->radius_m
               ? vasti_length(way_m) < call->radius_m - margin_m
               : vasti_dot(way_m, call->way_m) > (call->radius_m + margin_m) * call->distance_m;
}

bool vasti_area_holds(const vast_streamer *streamer, vasti_area *area, const vast_pos *pos) {
    area->drift_m = vasti_pos_diff(pos, &area->surveyed_from);
    if (vasti_length(area->drift_m) > area->slack_m)
        return false;
    for (size_t i = 0; i < area->call_count && !vasti_is_zero(area->drift_m); i++)
        if (!call_holds(&area->calls[i], area->drift_m, SLACK_MARGIN_OF_CELL * streamer->narrowest_m))
            return false;
    return true;
}

void vasti_survey_layer(vasti_survey *survey, size_t layer, double load_m, double unload_m) {
    const vasti_layer *own = &survey->streamer->layers[layer];
    if (survey->observer->ignored_layers >> layer & 1)
        return;
    // The box is wider by the most slack, so that no cell can come in from outside it.
    survey->slack_m = 0;
    if (!vasti_layer_locate(own, &survey->observer->pos, &survey->place))
        return;
    survey->slack_m = own->narrowest_m / VASTI_SLACKS_A_CELL;
    survey->is_straight = !(own->desc.wrap[0] | own->desc.wrap[1] | own->desc.wrap[2]);
    double reach_m = vasti_min(unload_m + survey->slack_m, survey->within_m);
    vasti_sweep sweep;
    vasti_sweep_begin(&sweep, own, &survey->place, (vast_dvec3){reach_m, reach_m, reach_m});
    while (vasti_sweep_next(&sweep)) {
        vasti_need need = vasti_survey_need(survey, (vasti_gap){sweep.distance_m, &sweep.way_m}, load_m, unload_m);
        if (need && sweep.distance_m <= survey->within_m)
            vasti_survey_add(survey, layer, &sweep.key, need);
    }
}

// Counts each link as it was found, and removes those that were not.
static void keep_found_links(vast_streamer *streamer, uint32_t area) {
    for (uint32_t *holder = &streamer->areas.items[area].first_link; *holder != VASTI_NO_INDEX;) {
        vasti_link *link = &streamer->links.items[*holder];
        if (!link->found) {
            remove_link(streamer, holder);
            continue;
        }
        if (link->found_need != link->need || link->found_family_need != link->family_need)
            set_needs(streamer, link, link->found_need, link->found_family_need);
        holder = &link->next_in_area;
    }
}

vast_result vasti_area_survey(vast_streamer *streamer, uint32_t area, vast_error *error) {
    const size_t area_count = streamer->owner.area_count;
    vasti_area *own = &streamer->areas.items[area];
    for (uint32_t index = own->first_link; index != VASTI_NO_INDEX;) {
        vasti_link *link = &streamer->links.items[index];
        streamer->cells.items[link->cell].surveyed_link = index;
        streamer->cells.items[link->cell].surveyed_area = area;
        link->found = link->asked_tops = false;
        link->found_need = link->found_family_need = VASTI_UNNEEDED;
        index = link->next_in_area;
    }
    own->call_count = 0;
    vasti_survey survey = {.streamer = streamer,
                           .observer = &streamer->watches.items[area / area_count].observer,
                           .within_m = HUGE_VAL,
                           .slack_m = HUGE_VAL,
                           .linking = streamer,
                           .area = area,
                           .last_link = VASTI_NO_INDEX,
                           .error = error};
    streamer->owner.survey(streamer->owner.self, area % area_count, &survey);
    keep_found_links(streamer, area);
    double slack_m = survey.slack_m * SLACK_SHARE - SLACK_MARGIN_OF_CELL * streamer->narrowest_m;
    own->surveyed_from = survey.observer->pos;
    own->slack_m = survey.result == VAST_OK ? vasti_max(slack_m, 0) : -1;
    own->place = survey.place;
    own->drift_m = (vast_dvec3){0};
    return survey.result;
}

void vasti_area_clear(vast_streamer *streamer, uint32_t area) {
    while (streamer->areas.items[area].first_link != VASTI_NO_INDEX)
        remove_link(streamer, &streamer->areas.items[area].first_link);
}

void vasti_streamer_count(const vast_streamer *streamer, const vast_observer *observer, double radius_m,
                          vast_stream_status *counts) {
    for (size_t area = 0; area < streamer->owner.area_count; area++) {
        vasti_survey survey = {.streamer = streamer, .observer = observer, .within_m = radius_m, .counts = counts};
        streamer->owner.survey(streamer->owner.self, area, &survey);
    }
}

void vasti_streamer_learn(vast_streamer *streamer, const vasti_tracked *cell) {
    for (uint32_t index = cell->first_link; index != VASTI_NO_INDEX;) {
        const vasti_link *link = &streamer->links.items[index];
        if (link->asked_tops) {
            streamer->areas.items[link->area].slack_m = -1;
            streamer->watches.items[link->area / streamer->owner.area_count].stale = streamer->has_learnt = true;
        }
        index = link->next_in_cell;
    }
}
