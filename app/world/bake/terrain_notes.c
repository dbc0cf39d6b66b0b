#include "world/bake/terrain_notes.h"

#include <math.h>
#include <string.h>

static const vast_cell_key terrain_key = {.grid = VAST_GRID_TERRAIN};

static file_note note_file(const heightfield *field, const plan *p, size_t index) {
    const world *w = field->base->source.w;
    const footprint *print = &field->footprints[index];
    file_note note = {.level = inset_level(w, index, &field->layout), .in_base = field->base->chosen[index]};
    const uint64_t settings[] = {(uint64_t)note.level, note.in_base, w->rasters.items[index].voids > 0};
    note.stamp = vast_hash(p->raster_digests[index], settings, sizeof settings);
    inset_file_box(w, &print->extent, &field->layout, note.box);
    double step = field->layout.spacing_m, margin = mosaic_margin_m(print, ldexp(step, note.level)) / step + 1;
    // Whole numbers, so that they are the same on every machine.
    for (int i = 0; i < 2; i++)
        note.box[i] = floor(note.box[i] - margin), note.box[2 + i] = ceil(note.box[2 + i] + margin);
    return note;
}

void terrain_notes_start(terrain_notes *notes, const heightfield *field, const plan *p) {
    const base_grid *base = field->base;
    *notes = (terrain_notes){0};
    notes->head.frame = vast_hash(p->terrain_frame, &field->layout, sizeof field->layout);
    notes->head.region = vast_hash(0, base->region.points, base->region.count * sizeof *base->region.points);
    for (size_t i = 0; i < base->source.w->rasters.count; i++)
        PUSH(notes->files, note_file(field, p, i));
    notes->blocks.count = notes->blocks.capacity = base->across * base->down;
    notes->blocks.items = allocate(notes->blocks.count, sizeof *notes->blocks.items);
}

void terrain_notes_add_block(terrain_notes *notes, const heightfield *field, size_t index) {
    base_grid *base = field->base;
    map_grid grid = base_grid_block(base, index);
    uint32_t west = (uint32_t)(index % base->across * BASE_BLOCK_SIDE),
             north = (uint32_t)(index / base->across * BASE_BLOCK_SIDE);
    block_note note = {.peak_m = -INFINITY};
    for (uint32_t row = north; row < north + (uint32_t)grid.rows; row++)
        for (uint32_t column = west; column < west + (uint32_t)grid.columns; column++) {
            float height = base_grid_at(base, column, row);
            if (height > note.peak_m)
                note = (block_note){.peak_m = height, .peak_column = column, .peak_row = row};
        }
    note.voids = base->blocks[index].voids;
    notes->blocks.items[index] = note;
}

bool terrain_notes_read(terrain_notes *notes, vast_pack *pack, const terrain_notes *like) {
    vast_cell_files cell;
    TRY(vast_pack_files(pack, &terrain_key, &cell, NULL) == VAST_OK && cell.count == 3);
    const vast_file *head = &cell.files[0], *files = &cell.files[1], *blocks = &cell.files[2];
    TRY(head->size == sizeof notes->head && files->size <= MOST_TERRAIN_FILES * sizeof(file_note) &&
        blocks->size == like->blocks.count * sizeof(block_note));
    memcpy(&notes->head, head->bytes, head->size);
    for (size_t i = 0; i < files->size / sizeof(file_note); i++) {
        const file_note *note = (const file_note *)files->bytes + i;
        TRY(note->level <= 0 && note->level >= -VAST_MAX_FINE_LEVELS &&
            isfinite(note->box[0] + note->box[1] + note->box[2] + note->box[3]));
        PUSH(notes->files, *note);
    }
    for (size_t i = 0; i < like->blocks.count; i++)
        PUSH(notes->blocks, ((const block_note *)blocks->bytes)[i]);
    return notes->head.frame == like->head.frame;
}

bool terrain_notes_write(const terrain_notes *notes, vast_pack_writer *writer, vast_error *error) {
    const vast_file files[] = {{"head", &notes->head, sizeof notes->head},
                               {"files", notes->files.items, notes->files.count * sizeof(file_note)},
                               {"blocks", notes->blocks.items, notes->blocks.count * sizeof(block_note)}};
    return vast_pack_writer_files(writer, &terrain_key, &(vast_cell_files){"", files, COUNT_OF(files)}, error) ==
           VAST_OK;
}

void terrain_notes_release(terrain_notes *notes) {
    free(notes->files.items);
    free(notes->blocks.items);
    *notes = (terrain_notes){0};
}
