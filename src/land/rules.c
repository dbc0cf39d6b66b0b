#include "land/rules.h"
#include "base/cpu.h"
#include "foliage/scatter.h"
#include "land/land.h"

const vasti_rules *vasti_land_hold_rules(const vast_land *land) {
    vasti_lock(&land->rules->lock);
    vasti_rules *rules = land->rules->current;
    rules->holders++;
    vasti_unlock(&land->rules->lock);
    return rules;
}

static void destroy(const vast_host *host, vasti_rules *rules) {
    vasti_release(host, rules->items, rules->count, sizeof *rules->items);
    vasti_release(host, rules->numbers, rules->count, sizeof *rules->numbers);
    vasti_release(host, rules, 1, sizeof *rules);
}

void vasti_land_let_go_rules(const vast_land *land, const vasti_rules *rules) {
    vasti_rules *held = (vasti_rules *)rules;
    if (!held)
        return;
    vasti_lock(&land->rules->lock);
    const bool is_last = --held->holders == 0;
    vasti_unlock(&land->rules->lock);
    if (is_last)
        destroy(&land->host, held);
}

bool vasti_land_knows_rule(const vast_land *land, size_t number) {
    vasti_lock(&land->rules->lock);
    const bool known = number < land->rules->number_count;
    vasti_unlock(&land->rules->lock);
    return known;
}

const vast_scatter_rule *vasti_rules_numbered(const vasti_rules *rules, size_t number) {
    // No rule comes later than its number.
    for (size_t i = number < rules->count ? number + 1 : rules->count; i-- > 0 && rules->numbers[i] >= number;)
        if (rules->numbers[i] == number)
            return &rules->items[i];
    return NULL;
}

vast_result vasti_rules_create(const vast_land *land, size_t count, vasti_rules **out, vast_error *error) {
    vasti_rules *rules = vasti_allocate(&land->host, 1, sizeof *rules, error);
    if (!rules)
        return VAST_ERR_MEMORY;
    *rules = (vasti_rules){.count = count, .holders = 1};
    rules->items = vasti_allocate(&land->host, count, sizeof *rules->items, error);
    rules->numbers = rules->items ? vasti_allocate(&land->host, count, sizeof *rules->numbers, error) : NULL;
    if (!rules->numbers) {
        destroy(&land->host, rules);
        return VAST_ERR_MEMORY;
    }
    *out = rules;
    return VAST_OK;
}

vast_result vasti_land_rule_read(const vast_land *land, vast_scatter_rule *ours, const vast_scatter_rule *theirs,
                                 size_t index, vast_error *error) {
    VASTI_TRY(vasti_rule_read(ours, theirs, index, land->layout.cell_m, error));
    if (ours->species >= land->species_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "rule %zu has species %u, but there are %zu", index, ours->species,
                          land->species_count);
    if (land->ground.material_count < VAST_MAX_MATERIALS && ours->materials >> land->ground.material_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "rule %zu grows on material %u, but there are %zu", index,
                          vasti_highest_bit(ours->materials), land->ground.material_count);
    if (ours->image > land->scatter.image_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "rule %zu names density image %llu, but there are %zu", index,
                          (unsigned long long)ours->image, land->scatter.image_count);
    return VAST_OK;
}

double vasti_rules_candidates(const vast_land *land, const vasti_rules *rules) {
    double expected = 0;
    for (size_t i = 0; i < rules->count; i++)
        expected += vasti_rule_candidates(&rules->items[i], land->layout.cell_m);
    return expected;
}

vast_result vasti_rules_check_count(const vast_land *land, const vasti_rules *rules, vast_error *error) {
    if (vasti_rules_candidates(land, rules) > VAST_MAX_PATCH_PLANTS)
        return vasti_fail(error, VAST_ERR_LIMIT, "the rules together grow more than %d plants in a cell",
                          VAST_MAX_PATCH_PLANTS);
    return VAST_OK;
}

vast_result vasti_land_read_rules(vast_land *land, const vast_land_desc *desc, vast_error *error) {
    land->rules = vasti_allocate(&land->host, 1, sizeof *land->rules, error);
    if (!land->rules)
        return VAST_ERR_MEMORY;
    VASTI_TRY(vasti_rules_create(land, desc->rule_count, &land->rules->current, error));
    vasti_rules *rules = land->rules->current;
    land->rules->number_count = rules->count;
    for (size_t i = 0; i < rules->count; i++) {
        rules->numbers[i] = i;
        VASTI_TRY(vasti_land_rule_read(land, &rules->items[i], desc->rules, i, error));
        for (size_t j = 0; j < i; j++)
            if (rules->items[j].key == rules->items[i].key)
                return vasti_fail(error, VAST_ERR_ARGUMENT,
                                  "rules %zu and %zu have one key, so their plants would share ids and places", j, i);
    }
    return vasti_rules_check_count(land, rules, error);
}

void vasti_land_release_rules(vast_land *land) {
    if (land->rules)
        vasti_land_let_go_rules(land, land->rules->current);
    vasti_release(&land->host, land->rules, 1, sizeof *land->rules);
}
