#include "world/cells/sorter.h"
#include "base/scratch.h"

#include <unistd.h>

// Each cell is a folder, and a million of those is more than file systems and git bear well.
enum { BATCH_PLANTS = 200000, MOST_CELLS = 1 << 20 };

bool cell_sorter_open(cell_sorter *s, const world *w, vast_error *error) {
    path folder = folder_staged(&w->folder, "");
    *s = (cell_sorter){.w = w};
    TRY(folder_create(folder.text, error));
    s->file = scratch_open(folder.text, error);
    return s->file;
}

void cell_sorter_close(cell_sorter *s) {
    if (s->file)
        fclose(s->file);
    free(s->batch.items);
    free(s->runs.items);
}

// A counting sort: the batch's cells are found in a hash table, and each gets its stretch of the file.
static bool write_batch(cell_sorter *s, vast_error *error) {
    size_t count = s->batch.count, slot_count = 2 * count + 1, first_run = s->runs.count;
    size_t *slots = allocate(slot_count, sizeof *slots), *homes = allocate(count, sizeof *homes);
    for (size_t i = 0; i < count; i++) {
        vast_cell_key key = plant_cell(s->w, &s->batch.items[i]);
        size_t slot = vast_hash(0, (int64_t[]){key.x, key.z}, 2 * sizeof(int64_t)) % slot_count;
        while (slots[slot] && cell_compare(&s->runs.items[slots[slot] - 1].key, &key) != 0)
            slot = (slot + 1) % slot_count;
        if (!slots[slot]) {
            PUSH(s->runs, (cell_run){.key = key});
            slots[slot] = s->runs.count;
        }
        homes[i] = slots[slot] - 1;
        s->runs.items[homes[i]].count++;
    }
    // Each run is filled from its end.
    for (size_t i = first_run, end = s->written; i < s->runs.count; i++)
        s->runs.items[i].first = end += s->runs.items[i].count;
    map_plant *sorted = allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[--s->runs.items[homes[i]].first - s->written] = s->batch.items[i];
    bool ok = (fwrite(sorted, sizeof *sorted, count, s->file) == count && fflush(s->file) == 0) ||
              fail_on_file(error, s->w->folder.root.text);
    s->written += count;
    s->batch.count = 0;
    free(slots);
    free(homes);
    free(sorted);
    return ok;
}

bool cell_sorter_add(cell_sorter *s, const map_plant *plant, vast_error *error) {
    PUSH(s->batch, *plant);
    return s->batch.count < BATCH_PLANTS || write_batch(s, error);
}

bool cell_sorter_finish(cell_sorter *s, cell_keys *keys, vast_error *error) {
    TRY(write_batch(s, error));
    if (s->runs.count)
        qsort(s->runs.items, s->runs.count, sizeof *s->runs.items, cell_compare);
    for (size_t i = 0, plants = 0, cells = 0; i < s->runs.count; i++) {
        const cell_run *run = &s->runs.items[i];
        if (i == 0 || cell_compare(run - 1, run) != 0) {
            PUSH(*keys, run->key);
            plants = 0;
            cells++;
        }
        plants += run->count;
        if (plants > MOST_CELL_PLANTS)
            return fail(error,
                        "more than the limit of %d plants stand in one cell of %g m; are they in degrees (see --crs)?",
                        MOST_CELL_PLANTS, s->w->cell_m);
        if (cells > MOST_CELLS)
            return fail(error, "the plants stand in more than the limit of %d cells of %g m; are they in metres?",
                        MOST_CELLS, s->w->cell_m);
    }
    return true;
}

bool cell_sorter_read(const cell_sorter *s, const vast_cell_key *key, map_plants *plants, vast_error *error) {
    const cell_run *runs = s->runs.items, *run = bsearch(key, runs, s->runs.count, sizeof *runs, cell_compare);
    while (run && run > runs && cell_compare(run - 1, key) == 0)
        run--;
    for (; run && run < runs + s->runs.count && cell_compare(run, key) == 0; run++) {
        RESERVE(*plants, plants->count + run->count);
        size_t size = run->count * sizeof(map_plant);
        if (pread(fileno(s->file), plants->items + plants->count, size, (off_t)(run->first * sizeof(map_plant))) !=
            (ssize_t)size)
            return fail_on_file(error, s->w->folder.root.text);
        plants->count += run->count;
    }
    return true;
}
