#include "world/identity/candidates.h"
#include "base/number.h"
#include "base/scratch.h"
#include "platform/progress.h"
#include "platform/threads.h"

#include <sys/mman.h>
#include <unistd.h>

enum { CELLS_AT_ONCE = 16, LEAST_FILTER_WORDS = 1 << 16 };

// A Bloom filter of the ids, hashes and squares of ground of one side. It may pass a stranger, and never stops a match.
typedef struct filter {
    uint64_t *words;
    size_t count;
} filter;

static filter filter_create(size_t items) {
    size_t count = LEAST_FILTER_WORDS + items / 2;
    return (filter){allocate(count, sizeof(uint64_t)), count};
}

static uint64_t *filter_word(const filter *f, uint64_t key, uint64_t *bits) {
    uint64_t hash = vast_hash(0, &key, sizeof key);
    *bits = UINT64_C(1) << (hash >> 58) | UINT64_C(1) << (hash >> 52 & 63) | UINT64_C(1) << (hash >> 46 & 63);
    return &f->words[(hash & UINT32_MAX) * f->count >> 32];
}

static void filter_add_key(filter *f, uint64_t key) {
    uint64_t bits, *word = filter_word(f, key, &bits);
    *word |= bits;
}

static bool filter_has_key(const filter *f, uint64_t key) {
    uint64_t bits, word = *filter_word(f, key, &bits);
    return (word & bits) == bits;
}

static int64_t square_of(double metres) {
    return (int64_t)floor(metres / (4 * CANDIDATE_REACH_M));
}

static uint64_t square_key(int64_t x, int64_t y) {
    return ((uint64_t)x << 32) + (uint64_t)y;
}

static void filter_add(filter *f, const candidate *c) {
    filter_add_key(f, c->id);
    filter_add_key(f, c->row_hash);
    if (c->row_id)
        filter_add_key(f, c->row_id);
    for (int64_t x = square_of(c->x - CANDIDATE_REACH_M); x <= square_of(c->x + CANDIDATE_REACH_M); x++)
        for (int64_t y = square_of(c->y - CANDIDATE_REACH_M); y <= square_of(c->y + CANDIDATE_REACH_M); y++)
            filter_add_key(f, square_key(x, y));
}

static bool filter_passes(const filter *f, const candidate *c) {
    return filter_has_key(f, square_key(square_of(c->x), square_of(c->y))) || filter_has_key(f, c->id) ||
           filter_has_key(f, c->row_hash) || (c->row_id && filter_has_key(f, c->row_id));
}

static candidate candidate_of(const map_plant *plant) {
    return (candidate){.x = plant->x,
                       .y = plant->y,
                       .id = plant->id,
                       .row_id = plant->origin.row_id,
                       .row_hash = plant->origin.row_hash,
                       .species = (uint16_t)plant->species,
                       .look = (uint16_t)plant_hash_look(plant),
                       .named = plant->named};
}

typedef struct table_key {
    uint64_t key;
    uint16_t table;
} table_key;

typedef struct cell_job {
    const world *w;
    vast_cell_key key;
    map_plants plants;
    bool ok;
    vast_error error;
} cell_job;

typedef struct gathering {
    candidates *c;
    const world *w;
    const cell_sorter *sorter;
    path scratch;
    filter others;   // The side that is not being listed.
    FILE *spool;     // The side that is.
    table_key *keys; // In order.
    uint32_t edit_count;
    cell_job jobs[CELLS_AT_ONCE];
} gathering;

static void append(gathering *g, candidate_list *list, const candidate *item) {
    fwrite(item, sizeof *item, 1, g->spool);
    list->count++;
}

// Turns the spool into the list's items.
static bool finish_list(gathering *g, candidate_list *list, vast_error *error) {
    PUSH(list->starts, list->count);
    if (list->count > UINT32_MAX - 1)
        return fail(error, "the table lies among more than %u plants; split it", UINT32_MAX - 1);
    if (fflush(g->spool) || ferror(g->spool))
        return fail_on_file(error, g->scratch.text);
    void *items = list->count ? mmap(NULL, list->count * sizeof(candidate), PROT_READ | PROT_WRITE, MAP_SHARED,
                                     fileno(g->spool), 0)
                              : NULL;
    if (items == MAP_FAILED)
        return fail_on_file(error, g->scratch.text);
    list->items = items;
    fclose(g->spool);
    g->spool = NULL;
    return true;
}

// Lists the rows that pass the filter, or else adds them all to it.
static bool walk_rows(gathering *g, bool listed, vast_error *error) {
    candidate_list *list = &g->c->rows;
    map_plants *rows = &g->jobs->plants;
    for (size_t cell = 0; cell < list->cells.count; cell++) {
        rows->count = 0;
        TRY(cell_sorter_read(g->sorter, &list->cells.items[cell], rows, error));
        if (listed)
            PUSH(list->starts, list->count);
        for (size_t i = 0; i < rows->count; i++) {
            candidate row = candidate_of(&rows->items[i]);
            row.slot = (uint32_t)i;
            if (!listed)
                filter_add(&g->others, &row);
            else if (filter_passes(&g->others, &row))
                append(g, list, &row);
        }
    }
    return true;
}

static void take_plant(gathering *g, const map_plant *plant) {
    candidates *c = g->c;
    const table_key *known = bsearch(&plant->origin.table, g->keys, g->w->tables.count, sizeof *known, compare_words);
    uint64_t hash = plant_hash(g->w, plant);
    candidate item = candidate_of(plant);
    if (known)
        item.table = known->table;
    else
        item.row_id = 0, item.row_hash = hash;
    item.edited = !known || hash != item.row_hash;
    c->table_sizes[item.table]++;
    PUSH(c->ids, plant->id);
    if (!filter_passes(&g->others, &item))
        return;
    if (item.edited) {
        item.slot = g->edit_count++;
        fwrite(plant, sizeof *plant, 1, c->edits);
    }
    append(g, &c->plants, &item);
}

static void read_cell(void *context, size_t index) {
    cell_job *job = (cell_job *)context + index;
    job->plants.count = 0;
    job->ok = cell_read(job->w, &job->key, &job->plants, &job->error);
}

static bool take_cells(gathering *g, thread_pool *workers, size_t first, vast_error *error) {
    candidate_list *list = &g->c->plants;
    size_t count = list->cells.count - first < CELLS_AT_ONCE ? list->cells.count - first : CELLS_AT_ONCE;
    for (size_t i = 0; i < count; i++)
        g->jobs[i].w = g->w, g->jobs[i].key = list->cells.items[first + i];
    thread_pool_run(workers, count, read_cell, g->jobs);
    for (const cell_job *job = g->jobs; job < g->jobs + count; job++) {
        if (!job->ok)
            return fail(error, "%s", job->error.message);
        PUSH(list->starts, list->count);
        for (size_t i = 0; i < job->plants.count; i++)
            take_plant(g, &job->plants.items[i]);
    }
    return true;
}

static bool list_plants(gathering *g, vast_error *error) {
    candidates *c = g->c;
    thread_pool *workers = thread_pool_create(processor_count(), error);
    TRY(workers);
    progress shown = progress_start("reading cells", c->plants.cells.count);
    bool ok = true;
    for (size_t first = 0; ok && first < c->plants.cells.count; first += CELLS_AT_ONCE) {
        ok = take_cells(g, workers, first, error);
        progress_show(&shown, first);
    }
    progress_end(&shown);
    thread_pool_destroy(workers);
    return ok && ((fflush(c->edits) == 0 && !ferror(c->edits)) || fail_on_file(error, g->scratch.text));
}

static bool sort_ids(candidates *c, vast_error *error) {
    if (c->ids.count)
        qsort(c->ids.items, c->ids.count, sizeof *c->ids.items, compare_words);
    for (size_t i = 1; i < c->ids.count; i++)
        if (c->ids.items[i] == c->ids.items[i - 1]) {
            key_text id = key_format(c->ids.items[i]);
            return fail(error, "two cells of the world have the id %s; vast check gives their lines", id.text);
        }
    return true;
}

static bool gather(gathering *g, vast_error *error) {
    candidates *c = g->c;
    for (size_t i = 0; i < g->w->tables.count; i++)
        g->keys[i] = (table_key){g->w->tables.items[i].key, (uint16_t)(i + 1)};
    qsort(g->keys, g->w->tables.count, sizeof *g->keys, compare_words);
    g->others = filter_create(c->row_count);
    c->edits = scratch_open(g->scratch.text, error);
    g->spool = scratch_open(g->scratch.text, error);
    TRY(c->edits && g->spool && walk_rows(g, false, error) && list_plants(g, error) && sort_ids(c, error) &&
        finish_list(g, &c->plants, error));
    free(g->others.words);
    g->others = filter_create(c->plants.count);
    for (size_t i = 0; i < c->plants.count; i++)
        filter_add(&g->others, &c->plants.items[i]);
    g->spool = scratch_open(g->scratch.text, error);
    return g->spool && walk_rows(g, true, error) && finish_list(g, &c->rows, error);
}

bool candidates_gather(candidates *c, const cell_sorter *rows, const cell_keys *cells, vast_error *error) {
    const world *w = rows->w;
    *c = (candidates){.row_count = rows->written,
                      .table_count = w->tables.count + 1,
                      .table_sizes = allocate(w->tables.count + 1, sizeof(size_t))};
    for (size_t i = 0; i < cells->count; i++)
        PUSH(c->rows.cells, cells->items[i]);
    TRY(cells_list(w, &c->plants.cells, error));
    if (!c->plants.cells.count)
        return true;
    gathering g = {.c = c,
                   .w = w,
                   .sorter = rows,
                   .scratch = folder_staged(&w->folder, ""),
                   .keys = allocate(w->tables.count, sizeof(table_key))};
    bool ok = gather(&g, error);
    if (g.spool)
        fclose(g.spool);
    for (size_t i = 0; i < CELLS_AT_ONCE; i++)
        free(g.jobs[i].plants.items);
    free(g.others.words);
    free(g.keys);
    return ok;
}

static void release_list(candidate_list *list) {
    scratch_unmap(list->items, list->count * sizeof *list->items);
    free(list->cells.items);
    free(list->starts.items);
}

void candidates_release(candidates *c) {
    release_list(&c->rows);
    release_list(&c->plants);
    free(c->table_sizes);
    free(c->ids.items);
    if (c->edits)
        fclose(c->edits);
}

candidate *candidates_in_cell(const candidate_list *list, const vast_cell_key *key, size_t *count) {
    const vast_cell_key *cell =
        list->count ? bsearch(key, list->cells.items, list->cells.count, sizeof *key, cell_compare) : NULL;
    const size_t *start = cell ? &list->starts.items[cell - list->cells.items] : NULL;
    *count = start ? start[1] - start[0] : 0;
    return start ? list->items + *start : NULL;
}

bool candidates_read_edited(const candidates *c, const candidate *plant, map_plant *out, vast_error *error) {
    return pread(fileno(c->edits), out, sizeof *out, (off_t)(plant->slot * sizeof *out)) == sizeof *out ||
           fail_on_file(error, "a temporary file");
}
