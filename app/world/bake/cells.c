// Cells are read on many threads, a batch at a time, and written in order.
#include "world/cells/cells.h"
#include "platform/progress.h"
#include "world/bake/baking.h"
#include "world/stars/star_table.h"
#include "world/text.h"

#include <string.h>

enum { BATCH_CELLS = 1024, BATCH_BYTES = 64 << 20 };

typedef struct cell_job {
    const world *w;
    const piece *cell;
    ARRAY(vast_placement) plants;
    size_t grounded_count;
    ARRAY(vast_file) files;
    bool ok;
    vast_error error;
} cell_job;

static bool read_plants(cell_job *job) {
    map_plants read = {0};
    bool ok = cell_read(job->w, &job->cell->source.key, &read, &job->error);
    RESERVE(job->plants, read.count);
    for (int grounded = 1; ok && grounded >= 0; grounded--) {
        job->grounded_count = job->plants.count;
        for (size_t i = 0; i < read.count; i++)
            if (read.items[i].grounded == grounded)
                job->plants.items[job->plants.count++] = plant_placement(job->w, &read.items[i]);
    }
    free(read.items);
    return ok;
}

// A page has only a small reader, so a table that git or a spreadsheet has changed is packed as vast would write it.
static bool tidy_stars(const char *file, bytes *content, vast_error *error) {
    content->count = text_drop_returns(content->items, content->count);
    star_rows rows = {0};
    bool is_tidy = star_rows_parse(content->items, content->count, &rows, error);
    rows.count = 0;
    bool ok = is_tidy || star_table_read(file, NULL, 0, &(star_options){0}, &rows, &(size_t){0}, error);
    if (ok && !is_tidy) {
        free(content->items);
        FILE *out = memory_granted(open_memstream(&content->items, &content->count));
        fputs(STAR_HEADER, out);
        for (size_t i = 0; i < rows.count; i++)
            star_line_write(out, &rows.items[i]);
        fclose(out);
    }
    free(rows.items);
    return ok;
}

static bool read_own_file(cell_job *job, const listed_file *file) {
    path name = path_format("%s/%s", job->w->folder.root.text, file->name);
    bytes content = {0};
    bool ok = file_read(name.text, &content, &job->error);
    ok = ok && (strcmp(file->name, STAR_PATH) != 0 || tidy_stars(name.text, &content, &job->error));
    PUSH(job->files, (vast_file){file->name + job->cell->source.prefix_length, content.items, content.count});
    return ok;
}

static void read_cell(void *context, size_t index) {
    cell_job *job = (cell_job *)context + index;
    const cell_folder *source = &job->cell->source;
    job->ok = true;
    for (size_t i = 0; job->ok && !job->cell->kept && i < source->files.count; i++) {
        const listed_file *file = &job->w->folder.listing.items[source->files.first + i];
        if (cell_file_is_plants(source, file))
            job->ok = read_plants(job);
        else if (cell_file_is_own(source, file))
            job->ok = read_own_file(job, file);
    }
}

static void release_job(cell_job *job) {
    for (size_t i = 0; i < job->files.count; i++)
        free((void *)job->files.items[i].bytes);
    free(job->files.items);
    free(job->plants.items);
}

// Refuses what is sure not to load, wherever in the terrain's range the cell's ground is. `vast check` finds the rest.
static bool check_relief(const baking *b, const vast_pack_entry *entry, vast_error *error) {
    double low = entry->min_height_m, high = entry->max_height_m;
    if (entry->plant_count > entry->grounded_count && (entry->grounded_count || b->w->rules.count)) {
        low = fmin(low, b->info.max_height_m);
        high = fmax(high, b->info.min_height_m);
    }
    return high - low < MOST_RELIEF_M ||
           fail(error, "its plants stand from %g to %g m, and a cell spans under %d m", low, high, MOST_RELIEF_M);
}

static bool check_grounded(const cell_job *job, vast_error *error) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < job->grounded_count; i++) {
        low = fmin(low, job->plants.items[i].pos.y);
        high = fmax(high, job->plants.items[i].pos.y);
    }
    return high - low < MOST_RELIEF_M ||
           fail(error, "its plants stand from %g to %g m above the ground, and a cell spans under %d m", low, high,
                MOST_RELIEF_M);
}

static bool write_cell(baking *b, const cell_job *job, vast_error *error) {
    const cell_folder *source = &job->cell->source;
    path folder = cell_folder_name(&b->w->folder.listing, source);
    const vast_placed placed = {job->plants.items, job->plants.count, .grounded_count = job->grounded_count};
    const vast_cell_files files = {source->key.grid == VAST_GRID_NAMED ? path_name(folder.text) : "", job->files.items,
                                   job->files.count};
    if (!job->ok)
        return fail(error, "%s", job->error.message);
    if (placed.count)
        TRY_VAST(vast_pack_writer_placed(b->writer, &source->key, &placed, error));
    if (files.count)
        TRY_VAST(vast_pack_writer_files(b->writer, &source->key, &files, error));
    TRY(baking_finish_piece(b, job->cell, error));
    return (check_grounded(job, error) && check_relief(b, vast_pack_writer_find(b->writer, &source->key), error)) ||
           blame(error, "%s", folder.text);
}

static bool bake_batch(baking *b, cell_job *jobs, size_t count, vast_error *error) {
    thread_pool_run(b->workers, count, read_cell, jobs);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok = ok && write_cell(b, &jobs[i], error);
        release_job(&jobs[i]);
    }
    return ok;
}

// A world starts in the middle of its placed plants, or else at its peak.
static void sum_up(baking *b) {
    double sum_x = 0, sum_z = 0;
    for (size_t i = b->plan->first_cell; i < b->plan->pieces.count; i++) {
        const vast_pack_entry *entry = vast_pack_writer_find(b->writer, &b->plan->pieces.items[i].source.key);
        b->info.placed_count += entry->plant_count;
        sum_x += entry->plant_count * ((double)entry->key.x * b->w->cell_m + entry->mean_x_m);
        sum_z += entry->plant_count * ((double)entry->key.z * b->w->cell_m + entry->mean_z_m);
    }
    b->info.start_x_m = b->info.placed_count ? sum_x / (double)b->info.placed_count : b->info.peak_x_m;
    b->info.start_z_m = b->info.placed_count ? sum_z / (double)b->info.placed_count : b->info.peak_z_m;
}

bool bake_cells(baking *b, vast_error *error) {
    const plan *p = b->plan;
    cell_job *jobs = allocate(BATCH_CELLS, sizeof *jobs);
    progress shown = progress_start("baking cells", p->pieces.count - p->first_cell);
    bool ok = true;
    for (size_t next = p->first_cell; ok && next < p->pieces.count;) {
        size_t count = 0;
        for (uint64_t size = 0; count < BATCH_CELLS && size < BATCH_BYTES && next < p->pieces.count; count++) {
            jobs[count] = (cell_job){.w = b->w, .cell = &p->pieces.items[next++]};
            size += jobs[count].cell->kept ? 0 : jobs[count].cell->size;
        }
        ok = bake_batch(b, jobs, count, error);
        progress_show(&shown, next - p->first_cell);
    }
    progress_end(&shown);
    free(jobs);
    if (ok)
        sum_up(b);
    return ok;
}
