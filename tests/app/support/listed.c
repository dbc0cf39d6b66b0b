#include "app/support/listed.h"
#include "app/support/program.h"
#include "base/number.h"

static int compare_names(const void *a, const void *b) {
    const listed_plant *p = a, *q = b;
    return p->id != q->id           ? compare_words(a, b)
           : p->cell_x != q->cell_x ? (p->cell_x < q->cell_x ? -1 : 1)
                                    : (p->cell_z > q->cell_z) - (p->cell_z < q->cell_z);
}

listed_plants listed_in(const char *file) {
    enum { ID, SPECIES, X, Y, ELEVATION, ABOVE_GROUND, YAW, PITCH, ROLL, SCALE, PLACED_BY, CELL_X, CELL_Z, COLUMNS };
    listed_plants plants = {0};
    char *text = read_text_file(file, NULL), *rest = text;
    assert_contains(strsep(&rest, "\n"), ",scale,placed_by,cell_x,cell_z");
    while (rest && *rest) {
        char *line = strsep(&rest, "\n"), *fields[COLUMNS];
        for (size_t i = 0; i < COLUMNS; i++)
            if (!(fields[i] = strsep(&line, ",")))
                fail_msg("%s has a short row", file);
        listed_plant plant = {.id = strtoull(fields[ID], NULL, 16),
                              .x = strtod(fields[X], NULL),
                              .y = strtod(fields[Y], NULL),
                              .elevation = strtod(fields[ELEVATION], NULL),
                              .yaw = strtod(fields[YAW], NULL),
                              .pitch = strtod(fields[PITCH], NULL),
                              .scale = strtod(fields[SCALE], NULL),
                              .cell_x = strtoll(fields[CELL_X], NULL, 10),
                              .cell_z = strtoll(fields[CELL_Z], NULL, 10)};
        snprintf(plant.species, sizeof plant.species, "%s", fields[SPECIES]);
        snprintf(plant.placed_by, sizeof plant.placed_by, "%s", fields[PLACED_BY]);
        PUSH(plants, plant);
    }
    free(text);
    if (plants.count)
        qsort(plants.items, plants.count, sizeof *plants.items, compare_names);
    return plants;
}

const listed_plant *listed_find(const listed_plants *plants, const listed_plant *like) {
    return plants->count ? bsearch(like, plants->items, plants->count, sizeof *plants->items, compare_names) : NULL;
}
