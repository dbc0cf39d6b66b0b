// A file of the base changes the blocks that it is drawn on, and through them the voids nearby and the ground beyond
// the edge. An inset changes its own area. Either change then spreads through each finer inset that lies on it.
#include "world/bake/terrain_change.h"
#include "world/terrain/voids.h"

#include <math.h>

// Past this many, the blocks are better paged to the disk, as those of a whole bake are.
enum { MOST_CHANGED_BLOCKS = 2048 };

typedef struct comparison {
    terrain_change *out;
    const heightfield *field;
    base_grid *base;
    const terrain_notes *old;
    terrain_notes *notes;
    ARRAY(const file_note *) files; // Old and new: those that have come, gone, or moved in the order.
    bool *blocks;                   // Whether each has changed.
    size_t block_count;
} comparison;

static size_t find_file(const terrain_notes *notes, uint64_t stamp) {
    size_t index = 0;
    while (index < notes->files.count && notes->files.items[index].stamp != stamp)
        index++;
    return index;
}

static void list_changed_files(comparison *c) {
    size_t highest = 0;
    for (size_t i = 0; i < c->notes->files.count; i++) {
        const file_note *file = &c->notes->files.items[i];
        size_t was = find_file(c->old, file->stamp);
        if (was == c->old->files.count || was < highest)
            PUSH(c->files, file);
        else
            highest = was;
    }
    for (size_t i = 0; i < c->old->files.count; i++)
        if (find_file(c->notes, c->old->files.items[i].stamp) == c->notes->files.count)
            PUSH(c->files, &c->old->files.items[i]);
}

static sample_box grown(const double box[4], double margin) {
    return (sample_box){{box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin}};
}

// ---- Through the insets

static int lap_count(const comparison *c) {
    return c->field->layout.ring_radius_m > 0;
}

static sample_box laps_on(const comparison *c, const double box[4], int laps) {
    double columns = laps * ((double)c->field->layout.columns - 1);
    return (sample_box){{box[0] + columns, box[1], box[2] + columns, box[3]}};
}

static bool meets_level(const comparison *c, const sample_box *box, int level) {
    for (const file_note *file = c->notes->files.items; file < c->notes->files.items + c->notes->files.count; file++)
        for (int laps = -lap_count(c); file->level == level && laps <= lap_count(c); laps++)
            if (boxes_meet(box->at, laps_on(c, file->box, laps).at))
                return true;
    return false;
}

// The ground has changed in `box`, as far as the files down to `level` make it.
static void add_change(comparison *c, sample_box box, int level) {
    while (--level >= -VAST_MAX_FINE_LEVELS)
        if (meets_level(c, &box, level))
            box = grown(box.at, inset_reach(&c->field->layout));
    for (int laps = -lap_count(c); laps <= lap_count(c); laps++)
        PUSH(c->out->boxes, laps_on(c, box.at, laps));
}

// Files that share a block are resampled together, so those beside it may be rounded otherwise.
static void add_inset(comparison *c, const file_note *changed) {
    add_change(c, grown(changed->box, inset_reach(&c->field->layout)), changed->level);
    sample_box near = grown(changed->box, ldexp(BASE_BLOCK_SIDE, changed->level));
    for (const file_note *file = c->notes->files.items; file < c->notes->files.items + c->notes->files.count; file++)
        for (int laps = -lap_count(c); file->level == changed->level && laps <= lap_count(c); laps++) {
            sample_box other = laps_on(c, file->box, laps);
            const double both[] = {fmax(near.at[0], other.at[0]), fmax(near.at[1], other.at[1]),
                                   fmin(near.at[2], other.at[2]), fmin(near.at[3], other.at[3])};
            if (file != changed && boxes_meet(near.at, other.at))
                add_change(c, grown(both, inset_reach(&c->field->layout)), changed->level);
        }
}

// ---- The base

// It reaches to just short of the samples round it, for the ground between them.
static sample_box block_box(const base_grid *base, size_t index) {
    size_t column = index % base->across * BASE_BLOCK_SIDE, row = index / base->across * BASE_BLOCK_SIDE;
    const double samples[] = {(double)column, (double)row, (double)(column + BASE_BLOCK_SIDE - 1),
                              (double)(row + BASE_BLOCK_SIDE - 1)};
    return grown(samples, 1 - ldexp(0.5, -VAST_MAX_FINE_LEVELS));
}

static size_t mark_blocks(comparison *c) {
    size_t count = 0;
    for (size_t i = 0; i < c->block_count; i++) {
        for (size_t j = 0; j < c->files.count; j++)
            c->blocks[i] |= c->files.items[j]->in_base && boxes_meet(c->files.items[j]->box, block_box(c->base, i).at);
        count += c->blocks[i];
    }
    return count;
}

static uint32_t voids_now(const comparison *c, size_t index) {
    return c->blocks[index] ? c->base->blocks[index].voids : c->old->blocks.items[index].voids;
}

static bool has_or_had_voids(const comparison *c, size_t index) {
    return voids_now(c, index) >= BLOCK_SOME_VOIDS || c->old->blocks.items[index].voids >= BLOCK_SOME_VOIDS;
}

// A void is filled from its own block and those beside it. Blocks that are all void are filled from further off, as
// samples are, so filling a mark for each block shows which of those a change gets to.
static bool reaches_voids(const comparison *c, bool *reaches, vast_error *error) {
    size_t across = c->base->across, down = c->base->down;
    float *marks = allocate(c->block_count, sizeof *marks);
    for (size_t i = 0; i < c->block_count; i++)
        marks[i] = c->blocks[i] ? 1 : voids_now(c, i) == BLOCK_ALL_VOIDS ? NAN : 0;
    bool ok = voids_fill(marks, across, down, c->base->source.scratch, error);
    *reaches = false;
    for (size_t i = 0; i < c->block_count; i++) {
        size_t x = i % across, z = i / across;
        for (size_t row = z - (z > 0); has_or_had_voids(c, i) && row <= z + 1 && row < down; row++)
            for (size_t column = x - (x > 0); column <= x + 1 && column < across; column++)
                *reaches |= marks[row * across + column] != 0;
    }
    free(marks);
    return ok;
}

static void add_outside(comparison *c) {
    double east = (double)c->field->layout.columns, south = (double)c->field->layout.rows;
    PUSH(c->out->boxes, (sample_box){{-INFINITY, -INFINITY, 0, INFINITY}});
    PUSH(c->out->boxes, (sample_box){{-INFINITY, -INFINITY, INFINITY, 0}});
    PUSH(c->out->boxes, (sample_box){{east - 1, -INFINITY, INFINITY, INFINITY}});
    PUSH(c->out->boxes, (sample_box){{-INFINITY, south - 1, INFINITY, INFINITY}});
}

static void add_blocks(comparison *c) {
    size_t across = c->base->across;
    bool on_edge = false;
    for (size_t i = 0; i < c->block_count; i++) {
        if (!c->blocks[i])
            continue;
        sample_box run = block_box(c->base, i);
        on_edge |= i % across == 0 || i < across || i >= c->block_count - across;
        while ((i + 1) % across && c->blocks[i + 1])
            run.at[2] = block_box(c->base, ++i).at[2];
        on_edge |= (i + 1) % across == 0;
        add_change(c, run, 0);
    }
    if (on_edge)
        add_outside(c);
}

static bool compare_base(comparison *c, vast_error *error) {
    size_t count = mark_blocks(c);
    c->out->everywhere = count > MOST_CHANGED_BLOCKS || count == c->block_count || (count && c->base->only_whole);
    if (!count || c->out->everywhere)
        return true;
    bool reaches;
    TRY(base_grid_draw(c->base, c->blocks, error) && reaches_voids(c, &reaches, error));
    for (size_t i = 0; reaches && i < c->block_count; i++)
        if (!c->blocks[i] && has_or_had_voids(c, i)) {
            TRY(base_grid_complete(c->base, error));
            c->blocks[i] = true;
        }
    add_blocks(c);
    return true;
}

// ---- The new notes

static bool count_gaps(const comparison *c, vast_error *error) {
    bool any_voids = false, recount = c->notes->head.region != c->old->head.region;
    for (size_t i = 0; i < c->block_count; i++) {
        bool has_voids = c->notes->blocks.items[i].voids != BLOCK_NO_VOIDS;
        any_voids |= has_voids;
        for (size_t j = 0; has_voids && j < c->files.count; j++)
            recount |= boxes_meet(c->files.items[j]->box, block_box(c->base, i).at);
    }
    TRY(!any_voids || !recount || base_grid_complete(c->base, error));
    c->notes->head.gap_count = c->base->heights ? c->base->gap_count : any_voids ? c->old->head.gap_count : 0;
    return true;
}

static bool finish_notes(comparison *c, vast_error *error) {
    for (size_t i = 0; i < c->block_count; i++)
        if (c->blocks[i])
            terrain_notes_add_block(c->notes, c->field, i);
        else
            c->notes->blocks.items[i] = c->old->blocks.items[i];
    return heightfield_is_sound(c->field, error) && count_gaps(c, error);
}

bool terrain_change_find(terrain_change *out, const heightfield *field, const terrain_notes *old, terrain_notes *notes,
                         vast_error *error) {
    comparison c = {.out = out,
                    .field = field,
                    .base = field->base,
                    .old = old,
                    .notes = notes,
                    .blocks = allocate(notes->blocks.count, sizeof *c.blocks),
                    .block_count = notes->blocks.count};
    list_changed_files(&c);
    for (size_t i = 0; i < c.files.count; i++)
        if (c.files.items[i]->level < 0)
            add_inset(&c, c.files.items[i]);
    bool ok = compare_base(&c, error) && (out->everywhere || finish_notes(&c, error));
    free(c.files.items);
    free(c.blocks);
    return ok;
}
