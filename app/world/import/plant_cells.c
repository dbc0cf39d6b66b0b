#include "world/import/plant_cells.h"
#include "base/number.h"
#include "platform/threads.h"

#include <string.h>

typedef struct staging {
    const cell_changes *changes;
    const world *w;
    cell_keys cells;
    monitor *lock; // Over the rest.
    change_counts counts;
    size_t failed_cell;
    vast_error failure;
} staging;

typedef struct cell_job {
    const cell_changes *changes;
    const world *w;
    const vast_cell_key *key;
    map_plants old, rows, next;
    change_counts counts;
} cell_job;

// Whether the row has nothing new to say, so that the plant stays as it is, with any edits.
static bool stays(const candidate *row, const candidate *plant) {
    if (row->bond == BOND_BIRTH)
        return row->x != plant->x || row->y != plant->y;
    return row->bond == BOND_SHARED || (row->bond != BOND_PLANT_ID && row->row_hash == plant->row_hash);
}

static void keep_old(cell_job *job) {
    const candidates *matched = job->changes->matched;
    size_t count, next = 0;
    const candidate *known = candidates_in_cell(&matched->plants, job->key, &count);
    for (size_t i = 0; i < job->old.count; i++) {
        map_plant plant = job->old.items[i];
        const candidate *c = next < count && known[next].id == plant.id ? &known[next++] : NULL;
        const candidate *row = c && c->bond ? &matched->rows.items[c->partner] : NULL;
        if (row ? !stays(row, c) : revision_replaces(job->changes->revision, plant.origin.table))
            continue;
        if (row && row->bond != BOND_SHARED) {
            plant.origin = (plant_origin){job->changes->table, row->row_id, row->row_hash};
            job->counts.edits_kept += c->edited && plant_hash(job->w, &plant) != row->row_hash;
        }
        PUSH(job->next, plant);
    }
}

// A turn or a scale that was given in the world stays, where the table has none.
static void inherit_edits(map_plant *row, const map_plant *was) {
    if (isnan(row->yaw) && isnan(row->pitch) && isnan(row->roll))
        row->yaw = was->yaw, row->pitch = was->pitch, row->roll = was->roll;
    if (isnan(row->scale))
        row->scale = was->scale;
}

static bool update(cell_job *job, map_plant plant, const candidate *row, vast_error *error) {
    const candidate *c = &job->changes->matched->plants.items[row->partner];
    if (stays(row, c))
        return true;
    map_plant was = {0};
    TRY(!c->edited || candidates_read_edited(job->changes->matched, c, &was, error));
    plant.id = c->id;
    plant.origin.table = job->changes->table;
    // An export edits a plant, and leaves it with the table and the row that it came from.
    if (row->bond == BOND_PLANT_ID)
        plant.origin =
            c->edited ? was.origin : (plant_origin){job->w->tables.items[c->table - 1].key, c->row_id, c->row_hash};
    else if (c->edited)
        inherit_edits(&plant, &was);
    bool changed = c->edited ? plant_compare_values(&plant, &was) != 0 : row->row_hash != c->row_hash;
    job->counts.changed += changed;
    job->counts.edits_lost += changed && c->edited && c->table && row->bond != BOND_PLANT_ID;
    PUSH(job->next, plant);
    return true;
}

static int compare_wholly(const void *a, const void *b) {
    int order = plant_compare_ids(a, b);
    return order ? order : plant_compare_values(a, b);
}

static bool is_taken(const cell_job *job, uint64_t id) {
    const cell_changes *changes = job->changes;
    const candidates *c = changes->matched;
    return (c->ids.count && bsearch(&id, c->ids.items, c->ids.count, sizeof id, compare_words)) ||
           (changes->named_count && bsearch(&id, changes->named, changes->named_count, sizeof id, compare_words));
}

// Stems that share a place get a chain of hashes, whatever the order of their rows. The chain passes over every id that
// the world has, even of a plant that has moved away or is being removed, so that no save takes the new one for it.
static void add_new(cell_job *job, map_plant *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!rows[i].named && rows[i].origin.row_id)
            rows[i].id = plant_derive_id(rows[i].id, rows[i].origin.row_id);
    if (count)
        qsort(rows, count, sizeof *rows, compare_wholly);
    const map_plant *previous = NULL;
    for (uint64_t last = 0; count; count--, rows++) {
        map_plant plant = *rows;
        if (!plant.named) {
            plant.id = previous && previous->id == plant.id ? plant_derive_id(last, 0) : plant.id;
            while (is_taken(job, plant.id))
                plant.id = plant_derive_id(plant.id, 0);
            previous = rows, last = plant.id;
        }
        plant.origin.table = job->changes->table;
        PUSH(job->next, plant);
        job->counts.added++;
    }
}

static bool take_rows(cell_job *job, vast_error *error) {
    size_t count, next = 0, added = 0;
    const candidate *known = candidates_in_cell(&job->changes->matched->rows, job->key, &count);
    for (size_t i = 0; i < job->rows.count; i++) {
        const candidate *row = next < count && known[next].slot == i ? &known[next++] : NULL;
        if (row && row->bond)
            TRY(update(job, job->rows.items[i], row, error));
        else
            job->rows.items[added++] = job->rows.items[i];
    }
    add_new(job, job->rows.items, added);
    return true;
}

static bool is_as_it_was(cell_job *job) {
    if (job->next.count != job->old.count)
        return false;
    if (job->next.count)
        qsort(job->next.items, job->next.count, sizeof(map_plant), plant_compare_ids);
    for (size_t i = 0; i < job->old.count; i++) {
        const map_plant *was = &job->old.items[i], *is = &job->next.items[i];
        if (compare_wholly(was, is) != 0 || memcmp(&was->origin, &is->origin, sizeof is->origin) != 0)
            return false;
    }
    return true;
}

// What no ground could mend.
static bool check_relief(const map_plants *plants, bool grounded, vast_error *error) {
    double lowest = INFINITY, highest = -INFINITY;
    for (const map_plant *plant = plants->items; plants->count && plant < plants->items + plants->count; plant++)
        if (plant->grounded == grounded)
            lowest = fmin(lowest, plant->height), highest = fmax(highest, plant->height);
    return !plants->count || !(highest - lowest >= MOST_RELIEF_M) ||
           fail(error, "the plants near %.10g, %.10g would stand from %g to %g m, and a cell spans under %d m",
                plants->items->x, plants->items->y, lowest, highest, MOST_RELIEF_M);
}

static bool has_bonds(const cell_job *job) {
    size_t count;
    const candidate *known = candidates_in_cell(&job->changes->matched->plants, job->key, &count);
    for (size_t i = 0; i < count; i++)
        if (known[i].bond)
            return true;
    return false;
}

static bool rewrite(cell_job *job, vast_error *error) {
    TRY(cell_sorter_read(job->changes->rows, job->key, &job->rows, error));
    if (!job->rows.count && !job->changes->revision->removed && !has_bonds(job))
        return true;
    TRY(cell_read(job->w, job->key, &job->old, error));
    keep_old(job);
    TRY(take_rows(job, error));
    return is_as_it_was(job) || (check_relief(&job->next, false, error) && check_relief(&job->next, true, error) &&
                                 cell_write(job->w, job->key, &job->next, error));
}

static void stage_cell(void *context, size_t index) {
    staging *s = context;
    monitor_enter(s->lock);
    bool moot = s->failed_cell < index;
    monitor_leave(s->lock);
    cell_job job = {.changes = s->changes, .w = s->w, .key = &s->cells.items[index]};
    vast_error error;
    bool ok = moot || rewrite(&job, &error);
    free(job.old.items);
    free(job.rows.items);
    free(job.next.items);
    monitor_enter(s->lock);
    s->counts.added += job.counts.added;
    s->counts.changed += job.counts.changed;
    s->counts.edits_kept += job.counts.edits_kept;
    s->counts.edits_lost += job.counts.edits_lost;
    if (!ok && index < s->failed_cell)
        s->failed_cell = index, s->failure = error;
    monitor_leave(s->lock);
}

static cell_keys join_cells(const cell_keys *a, const cell_keys *b) {
    cell_keys all = {0};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        int order = i == a->count ? 1 : j == b->count ? -1 : cell_compare(&a->items[i], &b->items[j]);
        PUSH(all, order <= 0 ? a->items[i] : b->items[j]);
        i += order <= 0, j += order >= 0;
    }
    return all;
}

bool plant_cells_stage(const cell_changes *changes, change_counts *counts, vast_error *error) {
    thread_pool *workers = thread_pool_create(processor_count(), error);
    TRY(workers);
    staging s = {.changes = changes,
                 .w = changes->rows->w,
                 .cells = join_cells(&changes->matched->rows.cells, &changes->matched->plants.cells),
                 .lock = monitor_create(),
                 .failed_cell = SIZE_MAX};
    thread_pool_run(workers, s.cells.count, stage_cell, &s);
    thread_pool_destroy(workers);
    monitor_destroy(s.lock);
    free(s.cells.items);
    *counts = s.counts;
    if (s.failed_cell != SIZE_MAX)
        *error = s.failure;
    return s.failed_cell == SIZE_MAX;
}
