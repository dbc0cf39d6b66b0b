#include "scenes/galaxy/cosmos/star_field.h"
#include "base/memory.h"
#include "base/number.h"

#include <string.h>

// The reach spans no more cells than this, so a cell's slot is its index modulo this, and nothing is searched.
enum { WINDOW = 6 };

typedef struct slot {
    vast_cell_key key;
    bool filled;
    star_list stars;
} slot;

struct star_field {
    star_source source;
    uint64_t cells_made;
    slot *levels[STAR_LEVELS];
};

static size_t slot_count(uint32_t level) {
    return (size_t)WINDOW * WINDOW * (level < FIRST_FLAT_LEVEL ? WINDOW : 1);
}

static size_t level_size(uint32_t level) {
    return slot_count(level) * (sizeof(slot) + star_cell_room(level) * sizeof(star));
}

star_field *star_field_create(const star_source *source) {
    star_field *f = allocate(1, sizeof *f);
    f->source = *source;
    for (uint32_t level = 0; level < STAR_LEVELS; level++) {
        size_t count = slot_count(level), room = star_cell_room(level);
        slot *slots = memory_granted(counted_host.allocate(counted_host.user, level_size(level), _Alignof(slot)));
        star *stars = (star *)(slots + count);
        for (size_t i = 0; i < count; i++)
            slots[i] = (slot){.stars = {stars + i * room, 0}};
        f->levels[level] = slots;
    }
    return f;
}

void star_field_destroy(star_field *f) {
    for (uint32_t level = 0; f && level < STAR_LEVELS; level++)
        counted_host.release(counted_host.user, f->levels[level], level_size(level), _Alignof(slot));
    free(f);
}

static size_t wrapped(int64_t index) {
    return (size_t)((index % WINDOW + WINDOW) % WINDOW);
}

static const star_list *stars_of(star_field *f, const vast_cell_key *key) {
    slot *s = &f->levels[key->level][(wrapped(key->y) * WINDOW + wrapped(key->z)) * WINDOW + wrapped(key->x)];
    if (!s->filled || memcmp(&s->key, key, sizeof *key) != 0) {
        star_cell_make(&f->source, key, &s->stars);
        s->key = *key;
        s->filled = true;
        f->cells_made++;
    }
    return &s->stars;
}

static double gap(double low, double high) {
    return fmax(fmax(low, -high), 0);
}

static void visit_cell(star_field *f, const vast_cell_key *key, vast_dvec3 eye, float weight, star_visitor *visit,
                       void *user) {
    double side = star_cell_ly(key->level), reach = STAR_REACH_CELLS * side;
    vast_dvec3 low = dvec_sub(dvec_scale((vast_dvec3){(double)key->x, (double)key->y, (double)key->z}, side), eye);
    vast_dvec3 high = dvec_add(low, (vast_dvec3){side, side, side});
    if (key->level >= FIRST_FLAT_LEVEL) {
        low.y = fmax(-HIGHEST_STAR_LY - eye.y, -reach);
        high.y = fmin(HIGHEST_STAR_LY - eye.y, reach);
    }
    double x = gap(low.x, high.x), y = gap(low.y, high.y), z = gap(low.z, high.z);
    if (x * x + y * y + z * z >= reach * reach)
        return;
    const star_cell cell = {stars_of(f, key), low, high, weight};
    if (visit)
        visit(user, &cell);
}

void star_field_visit(star_field *f, vast_dvec3 eye, double focus_ly, star_visitor *visit, void *user) {
    for (uint32_t level = 0; level < STAR_LEVELS; level++) {
        double reach = STAR_REACH_CELLS * star_cell_ly(level), weight = smoothstep(0.2, 0.8, reach / focus_ly);
        if (weight == 0 || vast_dvec3_length(eye) > 2 * SPIRAL_RADIUS_LY + reach)
            continue;
        vast_dvec3 corner = {reach, reach, reach};
        vast_cell_key low = star_cell_at(level, dvec_sub(eye, corner)),
                      high = star_cell_at(level, dvec_add(eye, corner)), key = low;
        for (key.y = low.y; key.y <= high.y; key.y++)
            for (key.z = low.z; key.z <= high.z; key.z++)
                for (key.x = low.x; key.x <= high.x; key.x++)
                    visit_cell(f, &key, eye, (float)weight, visit, user);
    }
}

uint64_t star_field_cells_made(const star_field *f) {
    return f->cells_made;
}
