// A stand on the host's own ground, with no land.
#include "base/desc.h"
#include "foliage/shape.h"
#include "foliage/stand.h"
#include "space/vector.h"

typedef struct nursery {
    vast_scatter_stand desc;
    vast_scatter_cell cell;
    vast_host host;
    vasti_stand stand;
    vast_placement *plants;
    size_t capacity, count;
} nursery;

static vast_result judge(void *user, const vast_scatter_rule *rule, const vasti_seedling *seedling, vasti_verdict *out,
                         vast_error *error) {
    const nursery *n = user;
    vast_ground ground;
    VASTI_TRY(vasti_cell_ground(&n->cell, seedling->u_m, seedling->v_m, &ground, error));
    const bool grows = seedling->rank < seedling->allowed * vasti_rule_ground_share(rule, ground);
    *out = (vasti_verdict){grows, grows, grows, ground.height_m};
    return VAST_OK;
}

static vast_result list(void *user, const vast_placement *plant, vast_error *error) {
    (void)error;
    nursery *n = user;
    if (n->count < n->capacity)
        n->plants[n->count] = *plant;
    n->count++;
    return VAST_OK;
}

static vast_result read_trunk(const nursery *n, const vast_scatter_rule *rule, size_t index, vast_shape *trunk,
                              vast_error *error) {
    if (rule->species >= n->desc.species_count)
        return vasti_fail(error, VAST_ERR_NOT_FOUND, "rule %zu has species %u, but there are %zu", index, rule->species,
                          n->desc.species_count);
    vast_species species;
    VASTI_READ_AT(vast_species, &species, n->desc.species, rule->species, error);
    *trunk = vasti_trunk_shape(&species.shape, species.is_prop, (vast_sphere){species.centre, species.radius_m});
    if (!vasti_shape_valid(trunk))
        return vasti_fail(error, VAST_ERR_ARGUMENT, "the shape of species %u " VASTI_BAD_SHAPE_TEXT, rule->species);
    return VAST_OK;
}

static vast_result grow(nursery *n, vast_error *error) {
    for (size_t i = 0; i < n->desc.rule_count; i++) {
        vast_scatter_rule rule;
        vast_shape trunk;
        VASTI_TRY(vasti_rule_read(&rule, n->desc.rules, i, n->cell.size_m, error));
        VASTI_TRY(read_trunk(n, &rule, i, &trunk, error));
        if (vasti_stand_has_key(&n->stand, rule.key))
            return vasti_fail(error, VAST_ERR_ARGUMENT,
                              "rule %zu has the key of another, so their plants would share ids and places", i);
        VASTI_TRY(vasti_stand_add(&n->stand, &n->host, &rule, &n->cell, &trunk, 1, error));
    }
    return vasti_stand_grow(&n->stand, &n->host, &(vasti_habitat){.user = n, .judge = judge, .plant = list}, error);
}

vast_result vast_scatter_grow_stand(const vast_scatter_stand *stand, const vast_scatter_cell *cell,
                                    vast_placement *plants, size_t capacity, size_t *count, vast_error *error) {
    nursery n = {.plants = plants, .capacity = capacity};
    VASTI_READ(vast_scatter_stand, &n.desc, stand, error);
    VASTI_READ(vast_scatter_cell, &n.cell, cell, error);
    VASTI_TRY(vasti_host_read(&n.host, n.desc.host, error));
    const vast_result result = grow(&n, error);
    vasti_stand_release(&n.stand, &n.host);
    if (result == VAST_OK)
        *count = n.count;
    return result;
}
