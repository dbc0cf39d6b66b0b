// Any text is refused, or is a file of shapes that a land takes.
#include "support/input_file.h"
#include "world/shapes/shape_index.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *input = input_file(data, size);
    world_species oak = {.key = 1};
    world_material sand = {.ground = {sizeof sand.ground, .key = 2}};
    world w = {.folder.root = path_format("%s-world", input), .species = {&oak, 1}, .materials = {&sand, 1}};
    vast_error error;
    if (!file_write(path_format("%s/shapes/a.jsonl", w.folder.root.text).text, data, size, &error))
        abort();
    faults found = {0};
    shape_group group;
    if (shape_group_read(&w, "shapes/a.jsonl", &group, &found, &error) && !found.errors.count) {
        shape_summary_of(&group);
        const vast_ground_desc ground = {.struct_size = sizeof ground,
                                         .shapes = group.shapes.items,
                                         .shape_count = group.shapes.count,
                                         .materials = &sand.ground,
                                         .material_count = 1};
        const vast_land_desc desc = {.struct_size = sizeof desc,
                                     .species = &(vast_species){.struct_size = sizeof(vast_species), .radius_m = 1},
                                     .species_count = 1,
                                     .ground = &ground};
        vast_land *land;
        if (vast_land_create(&desc, &land, &error) != VAST_OK)
            abort();
        vast_land_destroy(land);
    }
    shape_group_release(&group);
    faults_release(&found);
    folder_remove(w.folder.root.text);
    return 0;
}
