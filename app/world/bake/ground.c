// The looks of a world's materials, and its files of shapes.
#include "platform/progress.h"
#include "world/bake/baking.h"
#include "world/manifest/material_look.h"
#include "world/shapes/shape_files.h"

static bool write_material(baking *b, size_t index, vast_error *error) {
    vast_material_look look;
    TRY(material_look_read(b->w, &b->w->materials.items[index], &look, error));
    bool ok = vast_pack_writer_material(b->writer, index, &look, error) == VAST_OK;
    free((void *)look.texture.pixels);
    return ok;
}

bool bake_materials(baking *b, vast_error *error) {
    const world *w = b->w;
    for (size_t i = 0; i < w->materials.count; i++) {
        const piece *next = &b->plan->pieces.items[b->plan->first_material + i];
        b->materials[i] = w->materials.items[i].ground;
        b->material_names[i] = w->materials.items[i].name;
        TRY((next->kept || write_material(b, i, error)) && baking_finish_piece(b, next, error));
    }
    b->ground.materials = b->materials;
    b->ground.material_count = w->materials.count;
    b->info.material_names = b->material_names;
    return true;
}

static bool write_shapes(baking *b, const cell_folder *source, vast_error *error) {
    shape_group group;
    bool ok =
        shape_group_read(b->w, b->w->folder.listing.items[source->files.first].name, &group, NULL, error) &&
        vast_pack_writer_shapes(b->writer, source->key.x, group.shapes.items, group.shapes.count, error) == VAST_OK;
    shape_group_release(&group);
    return ok;
}

bool bake_shapes(baking *b, vast_error *error) {
    const plan *p = b->plan;
    progress shown = progress_start("baking shapes", p->first_cell - p->first_shapes);
    bool ok = true;
    for (size_t i = p->first_shapes; ok && i < p->first_cell; i++) {
        const piece *next = &p->pieces.items[i];
        ok = (next->kept || write_shapes(b, &next->source, error)) && baking_finish_piece(b, next, error);
        progress_show(&shown, i + 1 - p->first_shapes);
    }
    progress_end(&shown);
    return ok;
}
