#include "world/cells.h"
#include "base/number.h"

#include <cglm/struct.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define FARTHEST_M 1e12
#define HIGHEST_M 1e6

static const table_column columns[PLANT_COLUMNS] = {{"x", "x", true},
                                                    {"y", "y", true},
                                                    {"elevation", "elevation", false},
                                                    {"above_ground", "above_ground", false},
                                                    {"yaw", "yaw", false},
                                                    {"pitch", "pitch", false},
                                                    {"roll", "roll", false},
                                                    {"scale", "scale", false},
                                                    {"species", "species", true},
                                                    {"id", "id", true}};

bool plant_from_row(table_row *row, map_plant *plant, vast_error *error) {
    double above_ground, *const numbers[] = {&plant->x,   &plant->y,     &plant->height, &above_ground,
                                             &plant->yaw, &plant->pitch, &plant->roll,   &plant->scale};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        TRY(table_number(row, i, numbers[i], error));
    plant->grounded = isnan(plant->height);
    if (!plant->grounded && !isnan(above_ground))
        return fail(error, "it has both an elevation and a height above the ground");
    if (plant->grounded)
        plant->height = isnan(above_ground) ? 0 : above_ground;
    if (fmax(fabs(plant->x), fabs(plant->y)) > FARTHEST_M || fabs(plant->height) > HIGHEST_M)
        return fail(error, "the position is out of range: a map reaches %g m, and heights %g m", FARTHEST_M, HIGHEST_M);
    return isnan(plant->scale) || (plant->scale >= 1.0 / 256 && plant->scale <= 255) ||
           fail(error, "the scale must be from 1/256 to 255, not %g", plant->scale);
}

vast_cell_key plant_cell(const world *w, const map_plant *plant) {
    return (vast_cell_key){.grid = VAST_GRID_PLANTS,
                           .x = (int64_t)clamp(floor((plant->x - w->map_x) / w->cell_m), -1e18, 1e18),
                           .z = (int64_t)clamp(floor((w->map_y - plant->y) / w->cell_m), -1e18, 1e18)};
}

static versors turn(double degrees, float x, float y, float z) {
    return glms_quat(isnan(degrees) ? 0 : glm_rad((float)fmod(degrees, 360)), x, y, z);
}

vast_placement plant_placement(const world *w, const map_plant *plant) {
    vast_cell_key cell = plant_cell(w, plant);
    double yaw = plant->yaw, scale = isnan(plant->scale) ? 1 : plant->scale;
    // A survey gives places only. Built-in trees then vary, as most of a real stand is small; a model stays as it is.
    if (!*w->species.items[plant->species].model) {
        uint64_t state = plant->id;
        double heading = random_range(&state, 0, 360), age = random_range(&state, 0, 1);
        if (isnan(yaw))
            yaw = heading;
        if (isnan(plant->scale))
            scale = 0.25 + 0.95 * age * age * age;
    }
    versors q =
        glms_quat_mul(glms_quat_mul(turn(yaw, 0, -1, 0), turn(plant->pitch, 1, 0, 0)), turn(plant->roll, 0, 0, -1));
    vast_vec3 pos = {(float)(plant->x - w->map_x - (double)cell.x * w->cell_m), (float)plant->height,
                     (float)(w->map_y - plant->y - (double)cell.z * w->cell_m)};
    return (vast_placement){plant->id,
                            pos,
                            {q.raw[0], q.raw[1], q.raw[2], q.raw[3]},
                            (float)scale,
                            plant->species,
                            (uint32_t)(plant->id & 0xffff)};
}

static path cell_file(const vast_cell_key *key) {
    return path_format("cells/%" PRId64 "_%" PRId64 "/plants.csv", key->x, key->z);
}

bool cell_of_file(const char *name, vast_cell_key *key) {
    char *end;
    *key = (vast_cell_key){.grid = VAST_GRID_PLANTS, .x = strtoll(name, &end, 10)};
    if (*end == '_')
        key->z = strtoll(end + 1, NULL, 10);
    path expected = cell_file(key);
    return strcmp(expected.text + strlen("cells/"), name) == 0;
}

typedef struct reading {
    const world *w;
    const vast_cell_key *key;
    map_plants *plants;
} reading;

static bool read_row(void *user, table_row *row, vast_error *error) {
    reading *r = user;
    map_plant plant;
    size_t species;
    TRY(plant_from_row(row, &plant, error) && key_parse(row->fields[PLANT_ID], &plant.id, error) &&
        world_species_keyed(r->w, row->fields[PLANT_SPECIES], &species, error));
    plant.species = (uint32_t)species;
    vast_cell_key home = plant_cell(r->w, &plant);
    if (home.x != r->key->x || home.z != r->key->z) {
        path belongs = cell_file(&home);
        return fail(error, "the plant lies outside this cell; move its line to %s", belongs.text);
    }
    PUSH(*r->plants, plant);
    return true;
}

bool cell_read(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error) {
    path name = cell_file(key), file = path_format("%s/%s", w->folder.root.text, name.text);
    return access(file.text, F_OK) != 0 ||
           table_read(file.text, columns, PLANT_COLUMNS, read_row, &(reading){w, key, plants}, error);
}

int plant_compare_ids(const void *a, const void *b) {
    uint64_t first = ((const map_plant *)a)->id, second = ((const map_plant *)b)->id;
    return (first > second) - (first < second);
}

bool cell_write(const world *w, const vast_cell_key *key, map_plants *plants, vast_error *error) {
    if (plants->count > VAST_MAX_PATCH_PLANTS)
        return fail(error, "a cell holds at most %d plants", VAST_MAX_PATCH_PLANTS);
    path name = cell_file(key), staged = folder_staged(&w->folder, name.text);
    FILE *file = file_create(staged.text, error);
    if (!file)
        return false;
    qsort(plants->items, plants->count, sizeof *plants->items, plant_compare_ids);
    fputs("id,species,x,y,elevation,above_ground,yaw,pitch,roll,scale\n", file);
    for (size_t i = 0; i < plants->count; i++) {
        const map_plant *plant = &plants->items[i];
        key_text id = key_format(plant->id), species = key_format(w->species.items[plant->species].key);
        const double numbers[] = {plant->x,
                                  plant->y,
                                  plant->grounded ? NAN : plant->height,
                                  plant->grounded ? plant->height : NAN,
                                  plant->yaw,
                                  plant->pitch,
                                  plant->roll,
                                  plant->scale};
        fprintf(file, "%s,%s", id.text, species.text);
        for (size_t j = 0; j < COUNT_OF(numbers); j++) {
            number_text number = isnan(numbers[j]) ? (number_text){""} : number_format(numbers[j]);
            fprintf(file, ",%s", number.text);
        }
        fputc('\n', file);
    }
    return file_finish(file, staged.text, error);
}
