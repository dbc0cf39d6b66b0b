// Every bad line and repeated id of a world's plants.
#include "world/cells/cells.h"
#include "platform/progress.h"
#include "platform/threads.h"
#include "world/check/check.h"

enum { CELLS_AT_ONCE = 64, MOST_SHOWN_FOR_A_FILE = 1000 };

typedef struct sighting {
    uint64_t id;
    uint32_t cell, line;
} sighting;

typedef ARRAY(sighting) sightings;

typedef struct cell_check {
    const world *w;
    const cell_folder *cell; // NULL if it has no plants.
    uint32_t index;
    sightings seen;
    faults found;
    size_t fault_count;
} cell_check;

static int by_id(const void *a, const void *b) {
    const sighting *first = a, *second = b;
    if (first->id != second->id)
        return first->id < second->id ? -1 : 1;
    return first->cell != second->cell ? (first->cell < second->cell ? -1 : 1) : (first->line < second->line ? -1 : 1);
}

static void sort_sightings(sightings *seen) {
    if (seen->count)
        qsort(seen->items, seen->count, sizeof *seen->items, by_id);
}

static void on_plant(void *user, size_t line, const map_plant *plant) {
    cell_check *c = user;
    PUSH(c->seen, (sighting){plant->id, c->index, (uint32_t)line});
}

static void on_fault(void *user, const vast_error *error) {
    cell_check *c = user;
    if (c->fault_count++ < MOST_SHOWN_FOR_A_FILE)
        faults_add(&c->found, error);
}

static void check_cell(void *context, size_t index) {
    cell_check *c = (cell_check *)context + index;
    vast_error error;
    if (!c->cell)
        return;
    if (!cell_scan(c->w, &c->cell->key, on_plant, on_fault, c, &error))
        on_fault(c, &error);
    path folder = cell_folder_name(&c->w->folder.listing, c->cell);
    sort_sightings(&c->seen);
    for (size_t i = 1; i < c->seen.count; i++) {
        const sighting *later = &c->seen.items[i], *earlier = later - 1;
        if (later->id != earlier->id)
            continue;
        key_text id = key_format(later->id);
        error_set(&error, "%s/%s/plants.csv, line %u: the id %s is repeated from line %u", c->w->folder.root.text,
                  folder.text, later->line, id.text, earlier->line);
        on_fault(c, &error);
    }
    if (c->fault_count > MOST_SHOWN_FOR_A_FILE)
        faults_error(&c->found, "%s/plants.csv has %zu more faults", folder.text,
                     c->fault_count - MOST_SHOWN_FOR_A_FILE);
}

static const cell_folder *if_planted(const listing *list, const cell_folder *cell) {
    for (size_t i = 0; i < cell->files.count; i++)
        if (cell_file_is_plants(cell, &list->items[cell->files.first + i]))
            return cell;
    return NULL;
}

// Two branches that move one tree over different borders merge cleanly, and leave it in two cells.
static void find_twins(const listing *list, const cell_folders *cells, sightings *all, faults *found) {
    sort_sightings(all);
    for (size_t i = 1, shown = 0; i < all->count && shown < MOST_SHOWN_FOR_A_FILE; i++) {
        const sighting *later = &all->items[i], *earlier = later - 1;
        if (later->id != earlier->id || later->cell == earlier->cell)
            continue;
        path here = cell_folder_name(list, &cells->items[later->cell]),
             there = cell_folder_name(list, &cells->items[earlier->cell]);
        key_text id = key_format(later->id);
        faults_error(found, "%s/plants.csv, line %u: the id %s is repeated from %s/plants.csv, line %u", here.text,
                     later->line, id.text, there.text, earlier->line);
        shown++;
    }
}

bool check_cells(const world *w, const cell_folders *cells, faults *found, vast_error *error) {
    thread_pool *workers = thread_pool_create(processor_count(), error);
    TRY(workers);
    sightings all = {0};
    progress shown = progress_start("checking cells", cells->count);
    for (size_t first = 0; first < cells->count; first += CELLS_AT_ONCE) {
        cell_check checks[CELLS_AT_ONCE];
        size_t count = cells->count - first < CELLS_AT_ONCE ? cells->count - first : CELLS_AT_ONCE;
        for (size_t i = 0; i < count; i++)
            checks[i] = (cell_check){.w = w,
                                     .cell = if_planted(&w->folder.listing, &cells->items[first + i]),
                                     .index = (uint32_t)(first + i)};
        thread_pool_run(workers, count, check_cell, checks);
        for (cell_check *c = checks; c < checks + count; c++) {
            faults_take(found, &c->found);
            for (size_t i = 0; i < c->seen.count; i++)
                PUSH(all, c->seen.items[i]);
            free(c->seen.items);
        }
        progress_show(&shown, first + count);
    }
    progress_end(&shown);
    find_twins(&w->folder.listing, cells, &all, found);
    free(all.items);
    thread_pool_destroy(workers);
    return true;
}
