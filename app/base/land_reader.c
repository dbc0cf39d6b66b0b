#include "base/land_reader.h"

bool land_reader_open(land_reader *reader, vast_pack *pack, vast_error *error) {
    vast_land_desc desc = {.struct_size = sizeof desc, .plant_radius_m = vast_pack_describe(pack)->layout->cell_m};
    *reader = (land_reader){.source.struct_size = sizeof reader->source};
    vast_pack_land(pack, &desc);
    vast_pack_source(pack, &reader->source);
    return vast_land_create(&desc, &reader->land, error) == VAST_OK &&
           vast_loader_create(reader->land, &reader->source, &reader->loader, error) == VAST_OK;
}

void land_reader_close(land_reader *reader) {
    vast_loader_destroy(reader->loader);
    vast_land_destroy(reader->land);
}

bool land_reader_height(land_reader *reader, double x_m, double z_m, double *height_m, vast_error *error) {
    vast_pos pos = {0};
    vast_ground ground;
    TRY(check(vast_pos_add(&pos, &(vast_dvec3){x_m, 0, z_m}, &pos), error));
    TRY_VAST(vast_loader_ground(reader->loader, &pos, &ground, error));
    *height_m = ground.height_m;
    return true;
}
