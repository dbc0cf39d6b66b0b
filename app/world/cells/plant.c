#include "world/cells/plant.h"
#include "base/number.h"

#include <cglm/struct.h>
#include <string.h>

const table_column plant_line_columns[PLANT_LINE_COLUMNS] = {{"x", "x", true},
                                                             {"y", "y", true},
                                                             {"elevation", "elevation", false},
                                                             {"above_ground", "above_ground", false},
                                                             {"yaw", "yaw", false},
                                                             {"pitch", "pitch", false},
                                                             {"roll", "roll", false},
                                                             {"scale", "scale", false},
                                                             {"species", "species", true},
                                                             {"id", "id", true},
                                                             {"table", "table", false},
                                                             {"row_id", "row_id", false},
                                                             {"row_hash", "row_hash", false}};

bool plant_from_row(table_row *row, map_plant *plant, vast_error *error) {
    double above_ground, *const numbers[] = {&plant->x,   &plant->y,     &plant->height, &above_ground,
                                             &plant->yaw, &plant->pitch, &plant->roll,   &plant->scale};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        TRY(table_number(row, i, numbers[i], error));
    plant->grounded = isnan(plant->height) || !isnan(above_ground);
    if (plant->grounded)
        plant->height = isnan(above_ground) ? 0 : above_ground;
    return true;
}

bool plant_check(const map_plant *plant, vast_error *error) {
    if (isinf(plant->yaw) || isinf(plant->pitch) || isinf(plant->roll))
        return fail(error, "an angle is out of range");
    if (fmax(fabs(plant->x), fabs(plant->y)) > MAP_REACH_M || fabs(plant->height) > MAP_HEIGHT_M)
        return fail(error, "the position is out of range: a map reaches %g m, and heights %g m", MAP_REACH_M,
                    MAP_HEIGHT_M);
    return isnan(plant->scale) || (plant->scale >= 1.0 / 256 && plant->scale <= 255) ||
           fail(error, "the scale must be from 1/256 to 255, not %g", plant->scale);
}

int plant_compare_ids(const void *a, const void *b) {
    uint64_t first = ((const map_plant *)a)->id, second = ((const map_plant *)b)->id;
    return (first > second) - (first < second);
}

int plant_compare_values(const map_plant *a, const map_plant *b) {
    const double first[] = {a->species, a->x, a->y, a->grounded, a->height, a->yaw, a->pitch, a->roll, a->scale},
                 second[] = {b->species, b->x, b->y, b->grounded, b->height, b->yaw, b->pitch, b->roll, b->scale};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (first[i] != second[i] && !(isnan(first[i]) && isnan(second[i])))
            return isnan(first[i]) || first[i] < second[i] ? -1 : 1;
    return 0;
}

// It starts with a letter, so that no spreadsheet takes it for a number and rounds it.
static uint64_t lettered(uint64_t hash) {
    return hash | UINT64_C(0xc) << 60;
}

// Zero and NaN each have more than one pattern of bits.
static double canonical(double value) {
    return isnan(value) ? INFINITY : value + 0.0;
}

uint64_t plant_hash_look(const map_plant *plant) {
    const double look[] = {canonical(plant->height), canonical(plant->yaw), canonical(plant->pitch),
                           canonical(plant->roll), canonical(plant->scale)};
    return lettered(vast_hash(plant->grounded, look, sizeof look));
}

uint64_t plant_hash(const world *w, const map_plant *plant) {
    return plant_derive_id(plant_first_id(w, plant), plant_hash_look(plant));
}

uint64_t plant_first_id(const world *w, const map_plant *plant) {
    const double place[] = {canonical(plant->x), canonical(plant->y), canonical(plant->height)};
    return lettered(vast_hash(w->species.items[plant->species].key, place, sizeof place));
}

uint64_t plant_derive_id(uint64_t id, uint64_t row_id) {
    return lettered(vast_hash(row_id, &id, sizeof id));
}

uint64_t plant_hash_row_id(const void *id, size_t size) {
    return lettered(vast_hash(0, id, size));
}

static vast_cell_key unwrapped_cell(const world *w, const map_plant *plant) {
    return (vast_cell_key){.grid = VAST_GRID_PLANTS,
                           .x = (int64_t)clamp(floor((plant->x - w->map_x) / w->cell_m), -1e18, 1e18),
                           .z = (int64_t)clamp(floor((w->map_y - plant->y) / w->cell_m), -1e18, 1e18)};
}

vast_cell_key plant_cell(const world *w, const map_plant *plant) {
    vast_cell_key cell = unwrapped_cell(w, plant);
    int64_t lap = llround(world_round_m(w) / w->cell_m);
    cell.x = lap ? (cell.x % lap + lap) % lap : cell.x;
    return cell;
}

// Rounded, so that every C library gives the same line.
static double in_degrees(double radians) {
    return round(radians * (180 / M_PI) * 1e4) / 1e4;
}

void plant_turn(map_plant *plant, vast_dquat rotation) {
    double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    double rise = 2 * (w * x - y * z), east = -2 * (x * z + w * y), north = 1 - 2 * (x * x + y * y);
    // With the nose straight up or down, yaw and roll are one turn.
    bool upright = hypot(east, north) < 1e-6;
    plant->yaw = in_degrees(upright ? atan2(2 * (x * z - w * y), 1 - 2 * (y * y + z * z)) : atan2(east, north));
    plant->pitch = in_degrees(atan2(rise, hypot(east, north)));
    plant->roll = upright ? 0 : in_degrees(atan2(-2 * (x * y + w * z), 1 - 2 * (x * x + z * z)));
}

static versors turn(double degrees, float x, float y, float z) {
    return glms_quat(isnan(degrees) ? 0 : glm_rad((float)fmod(degrees, 360)), x, y, z);
}

vast_placement plant_placement(const world *w, const map_plant *plant) {
    vast_cell_key cell = unwrapped_cell(w, plant);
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

static bool read_origin(const table_row *row, plant_origin *origin, vast_error *error) {
    uint64_t *const keys[] = {&origin->table, &origin->row_id, &origin->row_hash};
    for (size_t i = 0; i < COUNT_OF(keys) && *row->fields[PLANT_TABLE]; i++)
        if (*row->fields[PLANT_TABLE + i] && !key_parse(row->fields[PLANT_TABLE + i], keys[i], error))
            return blame(error, "\"%s\"", row->headers[PLANT_TABLE + i]);
    return true;
}

bool plant_line_read(table_row *row, map_plant *plant, vast_error *error) {
    *plant = (map_plant){0};
    if (*row->unread)
        return fail(error, "the next save would drop the column %s; keep it in another file beside this", row->unread);
    if (*row->fields[PLANT_ELEVATION] && *row->fields[PLANT_ABOVE_GROUND])
        return fail(error, "it has both an elevation and a height above the ground");
    return plant_from_row(row, plant, error) && plant_check(plant, error) &&
           (key_parse(row->fields[PLANT_ID], &plant->id, error) || blame(error, "the id")) &&
           read_origin(row, &plant->origin, error);
}

// Surveys give few decimals, and trying those first is many times quicker than printf and strtod. The quotient of two
// exact doubles is rounded just as the decimal is when it is read.
static char *put_number(char *to, double value) {
    enum { DECIMALS = 4, SCALE = 10000 };
    double steps = round(fabs(value) * SCALE);
    if (!(steps < 1e15 && steps / SCALE == fabs(value))) {
        number_text number = number_format(value);
        return stpcpy(to, number.text);
    }
    char digits[sizeof(number_text)];
    int count = 0, last = 0;
    for (uint64_t rest = (uint64_t)steps; rest || count <= DECIMALS; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (last < DECIMALS && digits[last] == '0')
        last++;
    if (value < 0)
        *to++ = '-';
    while (count-- > last) {
        if (count == DECIMALS - 1)
            *to++ = '.';
        *to++ = digits[count];
    }
    return to;
}

void plant_numbers_write(FILE *out, const map_plant *plant, double ground_m) {
    const double numbers[] = {plant->x,
                              plant->y,
                              plant->grounded ? round((ground_m + plant->height) * 1e4) / 1e4 : plant->height,
                              plant->grounded ? plant->height : NAN,
                              plant->yaw,
                              plant->pitch,
                              plant->roll,
                              plant->scale};
    char line[COUNT_OF(numbers) * sizeof(number_text)], *end = line;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        *end++ = ',';
        if (!isnan(numbers[i]))
            end = put_number(end, numbers[i]);
    }
    fwrite(line, 1, (size_t)(end - line), out);
}

void plant_line_write(FILE *out, const map_plant *plant, uint64_t species_key, bool with_origin) {
    key_text id = key_field(plant->id), species = key_field(species_key);
    fputs(id.text, out);
    fputc(',', out);
    fputs(species.text, out);
    plant_numbers_write(out, plant, NAN);
    const uint64_t origin[] = {plant->origin.table, plant->origin.row_id, plant->origin.row_hash};
    char rest[COUNT_OF(origin) * sizeof(key_text)], *end = rest;
    for (size_t i = 0; with_origin && i < COUNT_OF(origin); i++) {
        key_text key = origin[i] ? key_field(origin[i]) : (key_text){0};
        *end++ = ',';
        end = stpcpy(end, key.text);
    }
    *end++ = '\n';
    fwrite(rest, 1, (size_t)(end - rest), out);
}
