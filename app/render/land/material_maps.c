// A page is a tile's own square of weights. To its right is the quarter of its parent's that it morphs to, and in the
// last texel are the numbers of the four materials.
#include "render/land/material_maps.h"
#include "base/memory.h"
#include "render/land/pass.h"

#include <string.h>

enum { CHANNELS = 4, FIRST_LAYERS = 4 };

// ---- On a loader

static int material_of(const vast_material_mix *mix, int place) {
    return mix->materials[place] == VAST_NO_MATERIAL ? MATERIAL_SOIL : mix->materials[place];
}

static tile_materials *unmix(const vast_material_mix *mixes, size_t texels) {
    uint64_t sums[MATERIAL_SOIL + 1] = {0};
    for (size_t i = 0; i < texels; i++)
        for (int place = 0; place < 4 && mixes[i].weights[place]; place++)
            sums[material_of(&mixes[i], place)] += mixes[i].weights[place];
    tile_materials found = {0};
    size_t squares[MATERIAL_SOIL + 1] = {0};
    for (int material = 0; material <= MATERIAL_SOIL; material++) {
        if (!sums[material])
            continue;
        if (sums[material] > sums[found.commonest])
            found.commonest = (uint8_t)material;
        squares[material] = (size_t)found.count * texels;
        found.materials[found.count++] = (uint8_t)material;
    }
    tile_materials *out = allocate(1, sizeof *out + (found.count > 1 ? (size_t)found.count * texels : 0));
    memcpy(out, &found, sizeof found);
    for (size_t i = 0; found.count > 1 && i < texels; i++)
        for (int place = 0; place < 4 && mixes[i].weights[place]; place++)
            out->weights[squares[material_of(&mixes[i], place)] + i] = mixes[i].weights[place];
    return out;
}

bool tile_materials_note(const vast_land *land, const vast_land_cell *tile, int side, tile_materials **out,
                         vast_error *error) {
    const size_t texels = (size_t)side * (size_t)side;
    const vast_tile_maps maps = {sizeof maps, (size_t)side, .mixes = allocate(texels, sizeof *maps.mixes)};
    *out = vast_land_maps(land, tile, &maps, error) == VAST_OK ? unmix(maps.mixes, texels) : NULL;
    free(maps.mixes);
    return *out;
}

// ---- The atlas

static int page_width(const material_maps *m) {
    return m->side + m->side / 2 + 1;
}

static size_t page_size(const material_maps *m) {
    return (size_t)page_width(m) * (size_t)m->side * CHANNELS;
}

static int layers_of(const material_maps *m) {
    return (int)m->capacity / m->pages_a_layer;
}

// Every page that was written is then too old to keep.
static void resize(material_maps *m, int layers) {
    gpu_texture_destroy(m->atlas);
    m->atlas = gpu_texture_create(
        &(gpu_texture_desc){GPU_RGBA8, page_width(m), m->side * m->pages_a_layer, .kind = GPU_ARRAY, .layers = layers},
        NULL);
    m->capacity = (uint64_t)layers * (uint64_t)m->pages_a_layer;
    m->written += m->capacity;
}

void material_maps_create(material_maps *m, int side) {
    *m = (material_maps){.side = side, .pages_a_layer = GPU_MOST_TEXELS_A_SIDE / side};
    m->page = allocate(1, page_size(m));
}

void material_maps_destroy(material_maps *m) {
    gpu_texture_destroy(m->atlas);
    free(m->page);
}

// A frame keeps pages from the newer half, and writes no more than the other half.
void material_maps_begin(material_maps *m) {
    if (!m->atlas)
        resize(m, FIRST_LAYERS);
    m->oldest = m->written - m->capacity / 2;
    m->used = 0;
}

bool material_maps_keep(material_maps *m, const map_pages *pages) {
    const bool is_kept = pages->count ? pages->first >= m->oldest : pages->first > 0;
    m->used += is_kept ? pages->count : 0;
    return is_kept;
}

// A square of one material's weights.
typedef struct square {
    const tile_materials *of;
    int first_x, first_z, side;
} square;

// NULL if the tile has none of it, or nothing else.
static const uint8_t *weights_of(const material_maps *m, const square *s, uint8_t material) {
    const uint8_t *found = memchr(s->of->materials, material, (size_t)s->of->count);
    return found && s->of->count > 1
               ? s->of->weights + ((found - s->of->materials) * m->side + s->first_z) * m->side + s->first_x
               : NULL;
}

static bool holds(const material_maps *m, const square *s, uint8_t material) {
    const uint8_t *weights = weights_of(m, s, material);
    for (int z = 0; weights && z < s->side; z++)
        for (int x = 0; x < s->side; x++)
            if (weights[z * m->side + x])
                return true;
    return s->of->count == 1 && s->of->materials[0] == material;
}

// Takes one texel in every `step` each way.
static void copy_square(const material_maps *m, const square *s, int step, uint8_t material, uint8_t *channel) {
    const uint8_t *weights = weights_of(m, s, material), otherwise = !weights && holds(m, s, material) ? UINT8_MAX : 0;
    const ptrdiff_t side = (s->side + step - 1) / step;
    for (ptrdiff_t z = 0; z < side; z++)
        for (ptrdiff_t x = 0; x < side; x++)
            channel[(z * page_width(m) + x) * CHANNELS] = weights ? weights[(z * m->side + x) * step] : otherwise;
}

static void write_page(material_maps *m, const square *own, const square *parents, const uint8_t *materials,
                       int count) {
    memset(m->page, 0, page_size(m));
    for (int i = 0; i < count; i++) {
        copy_square(m, own, 1, materials[i], m->page + i);
        copy_square(m, parents, parents->side == m->side ? 2 : 1, materials[i],
                    m->page + (ptrdiff_t)m->side * CHANNELS + i);
        m->page[page_size(m) - CHANNELS + (size_t)i] = materials[i];
    }
    const int place = (int)(m->written++ % m->capacity);
    gpu_texture_write_rows(m->atlas, place / m->pages_a_layer, place % m->pages_a_layer * m->side, m->side, m->page);
}

map_pages material_maps_write(material_maps *m, const vast_cell_key *key, const tile_materials *own,
                              const tile_materials *parents) {
    const int half = m->side / 2;
    const square whole = {own, 0, 0, m->side},
                 quarter =
                     parents ? (square){parents, (int)(key->x & 1) * half, (int)(key->z & 1) * half, half + 1} : whole;
    uint8_t materials[MATERIAL_SOIL + 1];
    int count = own->count;
    memcpy(materials, own->materials, sizeof materials);
    for (int i = 0; i < quarter.of->count; i++) {
        const uint8_t material = quarter.of->materials[i];
        if (!memchr(materials, material, (size_t)own->count) && holds(m, &quarter, material))
            materials[count++] = material;
    }
    const map_pages pages = {m->written, (uint8_t)(count > 1 ? (count + CHANNELS - 1) / CHANNELS : 0), own->commonest};
    m->used += pages.count;
    // With no room it is plain for now. That is seen only if the atlas cannot grow, and then on the farthest tiles.
    if (pages.count && m->used > m->capacity / 2)
        return (map_pages){.material = own->commonest};
    for (int first = 0; pages.count && first < count; first += CHANNELS)
        write_page(m, &whole, &quarter, materials + first, count - first < CHANNELS ? count - first : CHANNELS);
    return pages;
}

// With less to spare, pages would be written again nearly every frame.
bool material_maps_end(material_maps *m) {
    if (5 * m->used <= 2 * m->capacity || layers_of(m) == GPU_MOST_LAYERS)
        return true;
    const uint64_t layers = 7 * m->used / 2 / (uint64_t)m->pages_a_layer + 1;
    resize(m, layers < GPU_MOST_LAYERS ? (int)layers : GPU_MOST_LAYERS);
    return false;
}

void material_maps_address(const material_maps *m, const map_pages *pages, float *address) {
    address[0] = (float)(pages->count ? pages->first % m->capacity : pages->material);
    address[1] = pages->count;
}

void material_maps_bind(const material_maps *m) {
    gpu_bind_texture(UNIT_MATERIAL_MAPS, m->atlas);
}
