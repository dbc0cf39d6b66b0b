#include "render/land/material_looks.h"
#include "gpu/buffer.h"
#include "render/land/material_picture.h"
#include "render/land/pass.h"

// As in shaders/materials.glsl, which also lays each picture so many times as large.
#define LARGEST 256.0
#define LARGEST_ON_A_RING 16.0
#define GRAIN_REPEAT_M 2.5

void material_looks_create(material_looks *m, const vast_ground_desc *ground, double ring_radius_m, int texels,
                           bool coarse) {
    *m = (material_looks){.ground = ground,
                          .round_m = 2 * M_PI * ring_radius_m,
                          .largest_side = GPU_MOST_TEXELS_A_SIDE,
                          .coarse = coarse,
                          .grain_layer = -1};
    while (ground->material_count * m->largest_side * m->largest_side > (size_t)texels)
        m->largest_side /= 2;
}

static void free_pictures(material_looks *m) {
    for (size_t i = 0; i < m->pictures.count; i++)
        free((void *)m->pictures.items[i].pixels);
    m->pictures.count = 0;
}

void material_looks_destroy(material_looks *m) {
    free_pictures(m);
    free(m->pictures.items);
    gpu_texture_destroy(m->array);
}

static void upload_pictures(material_looks *m) {
    uint32_t side = 1;
    for (size_t i = 0; i < m->pictures.count; i++)
        side = m->pictures.items[i].width > side ? m->pictures.items[i].width : side;
    m->array = gpu_texture_create(&(gpu_texture_desc){GPU_RGBA8, (int)side, (int)side, GPU_ALL_LEVELS,
                                                      m->coarse ? GPU_LINEAR_IN_ONE_LEVEL : GPU_LINEAR, GPU_REPEAT,
                                                      GPU_ARRAY, (int)m->pictures.count},
                                  NULL);
    for (size_t i = 0; i < m->pictures.count; i++) {
        const vast_model_texture layer = material_picture_resize(&m->pictures.items[i], side);
        gpu_texture_write_rows(m->array, (int)i, 0, (int)side, layer.pixels);
        free((void *)layer.pixels);
    }
    gpu_texture_make_levels(m->array);
    free_pictures(m);
}

// Returns its layer.
static int add_picture(material_looks *m, const vast_model_texture *texture) {
    if (!texture->width && m->grain_layer >= 0)
        return m->grain_layer;
    uint32_t side = 1;
    while (side < m->largest_side && (side < texture->width || side < texture->height))
        side *= 2;
    if (!texture->width)
        m->grain_layer = (int)m->pictures.count;
    PUSH(m->pictures, texture->width ? material_picture_from(texture, side) : material_picture_of_grain());
    return (int)m->pictures.count - 1;
}

// What a designer paints is kept whole: it may be a thin road, and no litter should hide it. If every shape that paints
// it also clears the plants, neither should the far canopy.
typedef enum material_use { USE_BY_RULE, USE_PAINTED, USE_PAINTED_AND_CLEARED } material_use;

static material_use use_of(const vast_ground_desc *ground, size_t material) {
    const bool only_painted = ground->materials[material].only_painted;
    bool painted = false, cleared = only_painted;
    for (size_t i = 0; i < ground->shape_count; i++) {
        const vast_land_shape *shape = &ground->shapes[i];
        if (!(shape->effects & VAST_EFFECT_MATERIAL) || shape->material != material)
            continue;
        painted = true;
        cleared = cleared && shape->effects & VAST_EFFECT_PLANTS && shape->plant_share == 0 && !shape->only_species;
    }
    return painted && cleared ? USE_PAINTED_AND_CLEARED : painted || only_painted ? USE_PAINTED : USE_BY_RULE;
}

// A picture goes round a ring a whole number of times.
static double repeats_a_m(const material_looks *m, double repeat_m) {
    return m->round_m > 0 ? fmax(round(m->round_m / (LARGEST_ON_A_RING * repeat_m)), 1) * LARGEST_ON_A_RING / m->round_m
                          : 1 / repeat_m;
}

void material_looks_add(material_looks *m, const vast_material_look *look) {
    const size_t i = m->count++;
    const vast_model_texture *texture = &look->texture;
    const int layer = add_picture(m, texture);
    double *scales = m->repeats_a_m[i];
    scales[0] = repeats_a_m(m, texture->width && look->repeat_m > 0 ? look->repeat_m : GRAIN_REPEAT_M);
    scales[1] = texture->width ? scales[0] * texture->width / texture->height : scales[0];
    vec4s *colour = &m->block.colours[i];
    if (texture->width)
        material_picture_mean(&m->pictures.items[layer], colour->raw);
    for (int c = 0; !texture->width && c < 3; c++)
        colour->raw[c] = (float)look->colour[c] / 255;
    colour->w = (float)(1 - m->ground->materials[i].bare_share);
    m->block.patterns[i] = (vec4s){
        {(float)scales[0], (float)scales[1], (float)layer, (float)(use_of(m->ground, i) + (texture->width ? 0 : 4))}};
    if (m->count == m->ground->material_count)
        upload_pictures(m);
}

// In doubles, so that a picture is as sharp and as still anywhere. Materials that share the grain start apart in it.
static float phase(double metres, double repeats_a_m, size_t material) {
    const double repeats = metres * repeats_a_m + 1.618 * (double)material;
    return (float)(repeats - floor(repeats / LARGEST) * LARGEST);
}

void material_looks_use(material_looks *m, vast_dvec3 eye) {
    if (!m->array)
        return;
    for (size_t i = 0; i < m->count; i++) {
        const double *scales = m->repeats_a_m[i];
        m->block.phases[i] = (vec4s){{phase(eye.x, scales[0], i), phase(eye.z, scales[0], i),
                                      phase(eye.z, scales[1], i), phase(-eye.y, scales[1], i)}};
    }
    gpu_fill_block(BLOCK_MATERIALS, &m->block, sizeof m->block);
    gpu_bind_texture(UNIT_MATERIAL_PICTURES, m->array);
}
