#include "world/check/changed_shapes.h"
#include "world/terrain/footprint.h"
#include "world/terrain/heightfield.h"

#include <string.h>

// What a land asks beyond `vast_land_shape_check` is only that a shape does not go round a ring too often.
static bool fits_ring(const vast_layout *layout, const shape_group *group, vast_error *error) {
    if (layout->ring_radius_m == 0)
        return true;
    vast_land_shape *bare = allocate(group->shapes.count, sizeof *bare);
    for (size_t i = 0; i < group->shapes.count; i++) {
        bare[i] = group->shapes.items[i];
        bare[i].effects = VAST_EFFECT_GRASS;
    }
    const vast_ground_desc ground = {.struct_size = sizeof ground, .shapes = bare, .shape_count = group->shapes.count};
    const vast_land_desc desc = {
        .struct_size = sizeof desc, .layout = layout, .plant_radius_m = layout->cell_m, .ground = &ground};
    vast_land *land = NULL;
    bool ok = vast_land_create(&desc, &land, error) == VAST_OK || blame(error, "\"%s\"", group->head.name);
    vast_land_destroy(land);
    free(bare);
    return ok;
}

static bool read_staged(shape_audit *audit, const char *name, vast_error *error) {
    PUSH(audit->files, (audited_file){.name = name, .reach = NO_REACH, .staged = true, .read = true});
    audited_file *file = &audit->files.items[audit->files.count - 1];
    TRY(shape_group_read(&audit->change->staged, name, &file->group, NULL, error) &&
        fits_ring(&audit->layout, &file->group, error));
    file->reach = shape_summary_of(&file->group).reach;
    shape_reach_add(&audit->changed, &file->reach);
    return true;
}

static void survey(shape_audit *audit) {
    const world *w = &audit->change->after;
    file_range files = shape_files(w);
    shape_summary *summaries = shape_index_read(w);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = w->folder.listing.items[files.first + i].name;
        if (shape_reach_is_empty(&summaries[i].reach))
            continue;
        if (!change_has(audit->change, name) && !folder_removes(&w->folder, name))
            PUSH(audit->files, (audited_file){.name = name, .reach = summaries[i].reach});
    }
    free(summaries);
}

bool shape_audit_start(shape_audit *audit, const world_change *change, vast_error *error) {
    audit->change = change;
    audit->changed = NO_REACH;
    file_range staged = shape_files(&change->staged);
    if (!staged.count && !shape_files(&change->after).count)
        return true;
    TRY(heightfield_layout(&change->after, &audit->layout, error));
    for (size_t i = staged.first; i < staged.first + staged.count; i++)
        TRY(read_staged(audit, change->staged.folder.listing.items[i].name, error));
    survey(audit);
    return true;
}

// On a ring, any x may be any other.
static bool reaches(const shape_audit *audit, const double reach[4], const double box[4]) {
    return audit->layout.ring_radius_m != 0 ? reach[1] <= box[3] && box[1] <= reach[3] : boxes_meet(reach, box);
}

shape_reach shape_audit_reach(const shape_audit *audit, const double box[4]) {
    shape_reach all = NO_REACH;
    for (size_t i = 0; i < audit->files.count; i++)
        if (reaches(audit, audit->files.items[i].reach.box, box))
            shape_reach_add(&all, &audit->files.items[i].reach);
    return all;
}

bool shape_audit_ground(shape_audit *audit, const double box[4], vast_ground_desc *ground, vast_error *error) {
    const world *w = &audit->change->after;
    for (size_t i = 0; i < audit->files.count; i++) {
        audited_file *file = &audit->files.items[i];
        if (!reaches(audit, file->reach.box, box))
            continue;
        TRY(file->read || shape_group_read(w, file->name, &file->group, NULL, error));
        file->read = true;
        for (size_t j = 0; j < file->group.shapes.count; j++) {
            const vast_land_shape *shape = &file->group.shapes.items[j];
            const shape_reach reach = shape_reach_of(shape);
            if (reaches(audit, reach.box, box))
                PUSH(audit->shapes, *shape);
        }
    }
    for (size_t i = 0; i < w->materials.count; i++)
        audit->materials[i] = w->materials.items[i].ground;
    ground->shapes = audit->shapes.items;
    ground->shape_count = audit->shapes.count;
    ground->materials = audit->materials;
    ground->material_count = w->materials.count;
    return true;
}

void shape_audit_blame(const shape_audit *audit, const vast_cell_key *cell, vast_error *error) {
    const world *w = &audit->change->after;
    const double box[] = {(double)cell->x * w->cell_m, (double)cell->z * w->cell_m, (double)(cell->x + 1) * w->cell_m,
                          (double)(cell->z + 1) * w->cell_m};
    const audited_file *worst_file = NULL;
    size_t worst = 0;
    double most = 0;
    for (const audited_file *file = audit->files.items; file && file < audit->files.items + audit->files.count; file++)
        for (size_t i = 0; i < file->group.shapes.count; i++) {
            const shape_reach reach = shape_reach_of(&file->group.shapes.items[i]);
            const double share = file->staged ? INFINITY : reach.plant_share;
            if (share > most && reaches(audit, reach.box, box))
                most = share, worst_file = file, worst = i;
        }
    if (!worst_file)
        return;
    // The rest is advice on terrain.
    error->message[strcspn(error->message, ";")] = '\0';
    const shape_group *group = &worst_file->group;
    const vast_land_shape *shape = &group->shapes.items[worst];
    if (group->shapes.count > 1)
        error_prefix(error, "with shape %zu of \"%s\", which starts at %.1f, %.1f on the map", worst + 1,
                     group->head.name, w->map_x + vast_fixed_to_double(shape->anchor.x) + shape->points->x_m,
                     w->map_y - vast_fixed_to_double(shape->anchor.z) - shape->points->z_m);
    else
        error_prefix(error, "with the shape \"%s\"", group->head.name);
}

void shape_audit_release(shape_audit *audit) {
    for (size_t i = 0; i < audit->files.count; i++)
        shape_group_release(&audit->files.items[i].group);
    free(audit->files.items);
    free(audit->shapes.items);
}
