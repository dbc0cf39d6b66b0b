#include "world/shapes/shape_index.h"
#include "base/number.h"

// Raise this when the same file would have another summary.
enum { INDEX_REVISION = 3 };
// Less than this is read in less time than it takes to remember.
enum { LEAST_REMEMBERED_BYTES = 16 << 10 };

shape_summary shape_summary_of(const shape_group *group) {
    shape_summary summary = {.order = group->head.order, .reach = NO_REACH};
    for (size_t i = 0; i < group->shapes.count; i++) {
        const shape_reach reach = shape_reach_of(&group->shapes.items[i]);
        shape_reach_add(&summary.reach, &reach);
    }
    return summary;
}

// The cache's file is a sorted array of summaries, and before them one whose state is a hash of the rest. A reach is in
// the land's metres, so it holds for one origin.
static uint64_t seal_of(const world *w, const shape_summary *rest, size_t count) {
    const double origin[] = {w->map_x, w->map_y};
    return vast_hash(vast_hash(INDEX_REVISION, origin, sizeof origin), rest, count * sizeof *rest);
}

// How many follow the first. One that is missing or damaged has none.
static size_t recall(const world *w, size_t files, bytes *stored) {
    path name = path_format("%s/.cache/shapes", w->folder.root.text);
    struct stat status;
    if (stat(name.text, &status) || (uint64_t)status.st_size > (2 * files + 2) * sizeof(shape_summary) ||
        !file_read(name.text, stored, &(vast_error){0}) || stored->count < sizeof(shape_summary))
        return 0;
    const shape_summary *first = (const shape_summary *)stored->items;
    size_t count = stored->count / sizeof *first - 1;
    return first->state == seal_of(w, first + 1, count) ? count : 0;
}

// A world that cannot be written to is only slower.
static void remember(const world *w, const listed_file *files, const shape_summary *summaries, size_t count) {
    shape_summary *kept = allocate(count + 1, sizeof *kept);
    size_t kept_count = 0;
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += files[i].size;
        if (files[i].settled && summaries[i].state)
            kept[++kept_count] = summaries[i];
    }
    qsort(kept + 1, kept_count, sizeof *kept, compare_words);
    kept->state = seal_of(w, kept + 1, kept_count);
    path name;
    vast_error ignored;
    if (size >= LEAST_REMEMBERED_BYTES && folder_cached(&w->folder, "shapes", &name, &ignored)) {
        // It may be a hard link, in a copy of another world.
        remove(name.text);
        file_write(name.text, kept, (kept_count + 1) * sizeof *kept, &ignored);
    }
    free(kept);
}

static shape_summary sum_up(const world *w, const listed_file *file) {
    shape_group group = {0};
    shape_summary summary = {.reach = NO_REACH};
    if (is_shape_file(file->name) && shape_group_read(w, file->name, &group, NULL, &(vast_error){0})) {
        summary = shape_summary_of(&group);
        summary.state = file->state;
    }
    shape_group_release(&group);
    return summary;
}

shape_summary *shape_index_read(const world *w) {
    file_range range = shape_files(w);
    shape_summary *summaries = allocate(range.count, sizeof *summaries);
    bytes stored = {0};
    size_t known = range.count ? recall(w, range.count, &stored) : 0;
    bool news = false;
    for (size_t i = 0; i < range.count; i++) {
        const listed_file *file = &w->folder.listing.items[range.first + i];
        const shape_summary *found =
            known ? bsearch(&file->state, (shape_summary *)stored.items + 1, known, sizeof *found, compare_words)
                  : NULL;
        summaries[i] = found ? *found : sum_up(w, file);
        news |= !found && summaries[i].state;
    }
    if (news)
        remember(w, w->folder.listing.items + range.first, summaries, range.count);
    free(stored.items);
    return summaries;
}
