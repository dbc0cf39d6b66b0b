#include "base/land_reader.h"
#include "base/files.h"

#include <inttypes.h>
#include <string.h>

bool land_reader_open(land_reader *reader, vast_pack *pack, vast_error *error) {
    return land_reader_open_with(reader, pack, (land_reader_options){0}, error);
}

bool land_reader_open_with(land_reader *reader, vast_pack *pack, land_reader_options options, vast_error *error) {
    vast_land_desc desc = {.struct_size = sizeof desc, .plant_radius_m = vast_pack_describe(pack)->layout->cell_m};
    *reader = (land_reader){.source.struct_size = sizeof reader->source};
    vast_pack_land(pack, &desc);
    vast_pack_source(pack, &reader->source);
    if (options.no_rules)
        desc.rule_count = 0;
    return vast_land_create(&desc, &reader->land, error) == VAST_OK &&
           (!options.save || vast_save_restore(options.save, reader->land, error) == VAST_OK ||
            blame(error, "the save")) &&
           vast_loader_create(reader->land, &reader->source, &reader->loader, error) == VAST_OK;
}

void land_reader_close(land_reader *reader) {
    vast_loader_destroy(reader->loader);
    vast_land_destroy(reader->land);
}

// By SQLite's application_id, so that a save too damaged to open is still reported as one.
bool file_is_save(const char *name) {
    enum { APPLICATION_ID_AT = 68 };
    char header[APPLICATION_ID_AT + 4];
    struct stat status;
    // Opening a pipe would wait for a writer.
    FILE *file = stat(name, &status) == 0 && S_ISREG(status.st_mode) ? fopen(name, "rb") : NULL;
    bool marked =
        file && fread(header, sizeof header, 1, file) == 1 && memcmp(header + APPLICATION_ID_AT, "VSAV", 4) == 0;
    if (file)
        fclose(file);
    return marked;
}

bool land_reader_peek_save(const vast_pack *pack, const char *file, vast_save **out, vast_error *error) {
    path real;
    *out = NULL;
    if (!file)
        return true;
    TRY(file_find(file, &real, error) &&
        (vast_save_peek(NULL, real.text, out, error) == VAST_OK || blame(error, "%s", file)));
    uint64_t its = vast_save_world_id(*out), ours = vast_pack_describe(pack)->world_id;
    if (its == ours)
        return true;
    vast_save_close(*out);
    *out = NULL;
    return fail(error, "%s is a save of another world: %016" PRIx64 ", and not %016" PRIx64, file, its, ours);
}

bool land_reader_place(const land_reader *reader, double x_m, double z_m, vast_pos *pos, vast_error *error) {
    vast_pos flat = {0};
    return check(vast_pos_add(&flat, &(vast_dvec3){x_m, 0, z_m}, &flat), error) &&
           check(vast_surface_place(vast_land_surface(reader->land), &flat, pos, NULL), error);
}

bool land_reader_height(land_reader *reader, double x_m, double z_m, double *height_m, vast_error *error) {
    vast_pos pos;
    vast_ground ground;
    TRY(land_reader_place(reader, x_m, z_m, &pos, error));
    TRY_VAST(vast_loader_ground(reader->loader, &pos, &ground, error));
    *height_m = ground.height_m;
    return true;
}
