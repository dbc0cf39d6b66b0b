// Setting and removing a rule of a running land. Each makes a new copy of all its rules.
#include "land/changes.h"

static const vasti_rules *latest_rules(const vast_land *land) {
    const vasti_change *waiting = vasti_land_waiting(land, VASTI_CHANGE_RULES, 0);
    return waiting ? waiting->rules : land->rules->current;
}

// The count, if none has the key.
static size_t place_of(const vasti_rules *rules, uint64_t key) {
    size_t place = 0;
    while (place < rules->count && rules->items[place].key != key)
        place++;
    return place;
}

static void copy_rules(vasti_rules *to, size_t at, const vasti_rules *from, size_t first, size_t end) {
    for (; first < end; first++, at++) {
        to->items[at] = from->items[first];
        to->numbers[at] = from->numbers[first];
    }
}

// Takes `removed` rules out at a place, and puts any `rule` in with a number.
static vast_result splice(vast_land *land, size_t place, size_t removed, const vast_scatter_rule *rule, size_t number,
                          vast_error *error) {
    const vasti_rules *old = latest_rules(land);
    const size_t added = rule != NULL;
    vasti_change change = {.kind = VASTI_CHANGE_RULES};
    VASTI_TRY(vasti_rules_create(land, old->count - removed + added, &change.rules, error));
    copy_rules(change.rules, 0, old, 0, place);
    copy_rules(change.rules, place + added, old, place + removed, old->count);
    if (rule) {
        change.rules->items[place] = *rule;
        change.rules->numbers[place] = number;
    }
    vast_result result = vasti_rules_check_count(land, change.rules, error);
    if (result == VAST_OK)
        return vasti_land_change(land, &change, error);
    vasti_land_let_go_rules(land, change.rules);
    return result;
}

vast_result vast_land_set_rule(vast_land *land, const vast_scatter_rule *rule, size_t *index, vast_error *error) {
    vast_scatter_rule own;
    VASTI_TRY(vasti_land_rule_read(land, &own, rule, 0, error));
    const vasti_rules *rules = latest_rules(land);
    size_t place = place_of(rules, own.key);
    const bool replaces = place < rules->count;
    if (!replaces)
        for (place = 0; place < rules->count && rules->numbers[place] == place;)
            place++;
    const size_t number = replaces ? rules->numbers[place] : place;
    VASTI_TRY(splice(land, place, replaces, &own, number, error));
    vasti_lock(&land->rules->lock);
    land->rules->number_count += number == land->rules->number_count;
    vasti_unlock(&land->rules->lock);
    if (index)
        *index = number;
    return VAST_OK;
}

vast_result vast_land_remove_rule(vast_land *land, uint64_t key, vast_error *error) {
    const vasti_rules *rules = latest_rules(land);
    const size_t place = place_of(rules, key);
    if (place == rules->count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "the land has no rule with the key %llu", (unsigned long long)key);
    return splice(land, place, 1, NULL, 0, error);
}
