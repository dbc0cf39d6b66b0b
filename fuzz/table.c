// Any table is refused, or gives plants whose lines read back to the same plants.
#include "support/input_file.h"
#include "world/import/plant_table.h"

static bool compare_line(void *user, table_row *row, vast_error *error) {
    map_plant *given = user, back;
    uint64_t species;
    TRY(plant_line_read(row, &back, error) && key_parse(row->fields[PLANT_SPECIES], &species, error));
    back.species = (uint32_t)species;
    return back.id == given->id && plant_compare_values(given, &back) == 0;
}

static bool write_and_read(void *user, const map_plant *plant, vast_error *error) {
    (void)user;
    char *text;
    size_t size;
    FILE *out = memory_granted(open_memstream(&text, &size));
    fputs(PLANT_ORIGIN_HEADER, out);
    plant_line_write(out, plant, plant->species, true);
    fclose(out);
    if (!table_read_bytes("line", text, size, plant_line_columns, PLANT_LINE_COLUMNS, compare_line, (void *)plant,
                          error))
        abort();
    free(text);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const axes[] = {NULL, "map", "gltf", "unity", "unreal"};
    world w = {.cell_m = 256, .folder.lock = -1};
    import_table(&w, input_file(data, size), &(plant_options){.axes = axes[size % COUNT_OF(axes)]}, write_and_read,
                 NULL, &(vast_error){0});
    world_close(&w);
    return 0;
}
