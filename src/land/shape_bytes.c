// A shape, or the removal of one, to and from bytes. docs/changes.md gives the layout.
#include "land/relief.h"
#include "land/shape_edits.h"
#include "land/words.h"

enum { SHAPE_VERSION = 1, REMOVAL_BYTES = VASTI_HEAD + 8, FIXED_BYTES = REMOVAL_BYTES + 16 * 8 + 8, POINT_BYTES = 16 };
// The bits of the word that holds the outline.
enum { OUTLINE_BITS = 0xffff, HAS_SPECIES = 1 << 16 };

_Static_assert(FIXED_BYTES + (POINT_BYTES + sizeof(uint32_t)) * VAST_MAX_SHAPE_POINTS == VASTI_MOST_SHAPE_BYTES,
               "a shape has no more holes than points");

static const size_t numbers[] = {
    offsetof(vast_land_shape, radius_m),    offsetof(vast_land_shape, falloff_m),   offsetof(vast_land_shape, strength),
    offsetof(vast_land_shape, level_m),     offsetof(vast_land_shape, raise_m),     offsetof(vast_land_shape, smooth_m),
    offsetof(vast_land_shape, plant_share), offsetof(vast_land_shape, grass_share), offsetof(vast_land_shape, water_m)};

static size_t size_of(size_t point_count, size_t hole_count) {
    return FIXED_BYTES + point_count * POINT_BYTES + hole_count * sizeof(uint32_t);
}

static void put_32(unsigned char **at, uint32_t value) {
    vasti_put_word(*at, 1, value);
    *at += sizeof value;
}

// Any number of eight bytes.
static void put_64(unsigned char **at, const void *from) {
    uint64_t bits;
    memcpy(&bits, from, sizeof bits);
    put_32(at, (uint32_t)bits);
    put_32(at, (uint32_t)(bits >> 32));
}

static uint32_t take_32(const unsigned char **at) {
    *at += sizeof(uint32_t);
    return vasti_get_word(*at - sizeof(uint32_t), 1);
}

static void take_64(const unsigned char **at, void *to) {
    uint64_t bits = take_32(at);
    bits |= (uint64_t)take_32(at) << 32;
    memcpy(to, &bits, sizeof bits);
}

static void put_shape(const vast_land *land, const vast_land_shape *s, unsigned char *at) {
    const uint64_t species = s->only_species ? land->species_keys[s->only_species - 1] : 0,
                   material = s->effects & VAST_EFFECT_MATERIAL ? land->ground.materials[s->material].key : 0;
    put_32(&at, s->effects);
    put_32(&at, s->outline | (s->only_species ? HAS_SPECIES : 0));
    put_32(&at, (uint32_t)s->point_count);
    put_32(&at, (uint32_t)s->hole_count);
    const void *const wide[] = {&s->order,       &s->anchor.x.lo, &s->anchor.x.hi, &s->anchor.z.lo,
                                &s->anchor.z.hi, &species,        &material};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++)
        put_64(&at, wide[i]);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        put_64(&at, (const char *)s + numbers[i]);
    for (size_t i = 0; i < s->point_count; i++) {
        put_64(&at, &s->points[i].x_m);
        put_64(&at, &s->points[i].z_m);
    }
    for (size_t i = 0; i < s->hole_count; i++)
        put_32(&at, s->hole_starts[i]);
}

vast_result vasti_shape_encode(const vast_land *land, const vast_land_shape *shape, vasti_shape_bytes *out,
                               vast_error *error) {
    const size_t size = shape ? size_of(shape->point_count, shape->hole_count) : REMOVAL_BYTES;
    unsigned char *bytes = vasti_allocate(&land->host, size, 1, error);
    if (!bytes)
        return VAST_ERR_MEMORY;
    vasti_put_head(bytes, "VSHP", SHAPE_VERSION);
    if (shape)
        put_shape(land, shape, bytes + VASTI_HEAD);
    *out = (vasti_shape_bytes){bytes, size};
    return VAST_OK;
}

vast_result vasti_shape_bytes_check(const unsigned char *bytes, size_t size, bool *is_removal, vast_error *error) {
    VASTI_TRY(vasti_check_head(bytes, size, "VSHP", SHAPE_VERSION, "shape", error));
    const unsigned char *at = bytes + VASTI_HEAD;
    const uint32_t effects = take_32(&at), outline = take_32(&at);
    *is_removal = !effects && !outline && size == REMOVAL_BYTES;
    if (*is_removal)
        return VAST_OK;
    if (size < FIXED_BYTES)
        return vasti_fail(error, VAST_ERR_CORRUPT, "the shape is cut off after %zu bytes", size);
    const uint32_t point_count = take_32(&at), hole_count = take_32(&at);
    if (point_count > VAST_MAX_SHAPE_POINTS || hole_count > point_count || size_of(point_count, hole_count) != size ||
        outline > (OUTLINE_BITS | HAS_SPECIES))
        return vasti_fail(error, VAST_ERR_CORRUPT, "a shape lists %u points and %u holes, but has %zu bytes",
                          point_count, hole_count, size);
    return VAST_OK;
}

// Returns whether the land has all that the shape names.
static bool find_names(const vast_land *land, const uint64_t *species, uint64_t material, vast_land_shape *s) {
    const uint32_t asked = s->effects;
    s->only_species = species ? vasti_land_species_keyed(land, *species) + 1 : 0;
    if (species && !s->only_species)
        s->effects &= ~(uint32_t)VAST_EFFECT_PLANTS;
    while (s->material < land->ground.material_count && land->ground.materials[s->material].key != material)
        s->material++;
    if (s->material == land->ground.material_count)
        s->effects &= ~(uint32_t)VAST_EFFECT_MATERIAL;
    return s->effects == asked;
}

// `memory` holds the points and the holes. Returns as `find_names` does.
static bool take_shape(const vast_land *land, const unsigned char *at, void *memory, vast_land_shape *s) {
    uint64_t species, material;
    s->effects = take_32(&at);
    const uint32_t outline = take_32(&at);
    s->outline = outline & OUTLINE_BITS;
    s->point_count = take_32(&at);
    s->hole_count = take_32(&at);
    void *const wide[] = {&s->order,       &s->anchor.x.lo, &s->anchor.x.hi, &s->anchor.z.lo,
                          &s->anchor.z.hi, &species,        &material};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++)
        take_64(&at, wide[i]);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        take_64(&at, (char *)s + numbers[i]);
    vast_land_point *points = memory;
    uint32_t *hole_starts = (uint32_t *)(points + s->point_count);
    for (size_t i = 0; i < s->point_count; i++) {
        take_64(&at, &points[i].x_m);
        take_64(&at, &points[i].z_m);
    }
    for (size_t i = 0; i < s->hole_count; i++)
        hole_starts[i] = take_32(&at);
    s->points = points;
    s->hole_starts = hole_starts;
    return find_names(land, outline & HAS_SPECIES ? &species : NULL, material, s);
}

vast_result vasti_shape_decode(const vast_land *land, uint64_t key, const unsigned char *bytes, size_t size,
                               vasti_land_shape **out, bool *is_whole, vast_error *error) {
    bool is_removal;
    VASTI_TRY(vasti_shape_bytes_check(bytes, size, &is_removal, error));
    *out = NULL;
    *is_whole = true;
    if (is_removal)
        return VAST_OK;
    void *memory = vasti_allocate(&land->host, size - FIXED_BYTES, 1, error);
    if (!memory)
        return VAST_ERR_MEMORY;
    vast_land_shape shape = {.struct_size = sizeof shape, .key = key};
    *is_whole = take_shape(land, bytes + VASTI_HEAD, memory, &shape);
    vast_error why;
    vast_result result = vasti_land_shape_read(land, &shape, 0, out, &why);
    vasti_release(&land->host, memory, size - FIXED_BYTES, 1);
    *is_whole &= result == VAST_OK;
    return result == VAST_ERR_MEMORY ? vasti_fail(error, result, "%s", why.message) : VAST_OK;
}
