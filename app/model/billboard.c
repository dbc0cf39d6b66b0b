// A last LOD of three crossed cards, each with a picture of the model from its side: two upright, and one level.
#include "model/model.h"

enum { CARDS = 3, CARD_VERTICES = 4, CARD_INDICES = 12, SIDE = 128, SAMPLES = 2 * SIDE };
// Past this much overdraw a picture is as full as it gets, so a heap of huge triangles cannot stall a bake.
enum { MOST_VISITS = 1000 * SAMPLES * SAMPLES };

// The model's axes that run across a card, down it, and towards its viewer.
typedef struct card {
    int across, down, depth;
} card;
static const card cards[CARDS] = {{0, 1, 2}, {2, 1, 0}, {0, 2, 1}};

typedef struct sample {
    float depth; // Zero while nothing is there.
    vec3s colour;
} sample;

typedef struct easel {
    const model *m;
    vec3s low, high, size;
    sample *samples;
    size_t visits;
} easel;

// In samples from the top left corner, with a depth from 1 at the back to 2 at the front.
static vec3s project(const easel *e, card c, const vast_model_vertex *vertex) {
    vec3s share = glms_vec3_div(glms_vec3_sub(vec3_from(vertex->pos), e->low), e->size);
    return (vec3s){{share.raw[c.across] * SAMPLES, (1 - share.raw[c.down]) * SAMPLES, 1 + share.raw[c.depth]}};
}

static float twice_area(vec3s a, vec3s b, float x, float y) {
    return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

static size_t texel_at(float along, uint32_t size) {
    return (size_t)glm_clamp(isfinite(along) ? (along - floorf(along)) * (float)size : 0, 0, (float)(size - 1));
}

// False where the texture is cut out.
static bool colour_at(const vast_model_vertex *const v[3], vec3s weights, const vast_model_texture *skin, vec3s *out) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    float u = glms_vec3_dot(weights, (vec3s){{v[0]->u, v[1]->u, v[2]->u}}),
          w = glms_vec3_dot(weights, (vec3s){{v[0]->v, v[1]->v, v[2]->v}});
    const uint8_t *texel =
        skin ? skin->pixels + 4 * (texel_at(w, skin->height) * skin->width + texel_at(u, skin->width)) : white;
    for (int i = 0; i < 3; i++)
        out->raw[i] = glms_vec3_dot(weights, (vec3s){{v[0]->colour[i], v[1]->colour[i], v[2]->colour[i]}}) *
                      (float)texel[i] / UINT8_MAX;
    return texel[3] > UINT8_MAX / 2;
}

static void paint_triangle(easel *e, card c, const uint32_t *indices, const vast_model_texture *skin) {
    const vast_model_vertex *all = e->m->vertices.items, *const v[3] = {all + indices[0], all + indices[1],
                                                                        all + indices[2]};
    vec3s a = project(e, c, v[0]), b = project(e, c, v[1]), d = project(e, c, v[2]),
          low = glms_vec3_minv(a, glms_vec3_minv(b, d)), high = glms_vec3_maxv(a, glms_vec3_maxv(b, d));
    float area = twice_area(a, b, d.x, d.y);
    if (!isnormal(area))
        return;
    for (int row = (int)low.y; row < SAMPLES && row <= (int)high.y; row++)
        for (int column = (int)low.x; column < SAMPLES && column <= (int)high.x; column++, e->visits++) {
            float x = (float)column + 0.5f, y = (float)row + 0.5f;
            vec3s weights =
                glms_vec3_divs((vec3s){{twice_area(b, d, x, y), twice_area(d, a, x, y), twice_area(a, b, x, y)}}, area);
            sample *old = &e->samples[row * SAMPLES + column],
                   here = {.depth = glms_vec3_dot(weights, (vec3s){{a.z, b.z, d.z}})};
            if (glms_vec3_min(weights) >= 0 && here.depth > old->depth && colour_at(v, weights, skin, &here.colour))
                *old = here;
        }
}

static void paint(easel *e, card c) {
    const model *m = e->m;
    for (const vast_model_part *part = m->parts.items; part < m->parts.items + m->parts.count; part++)
        for (uint32_t i = 0; part->lod == 0 && i < part->index_count && e->visits < MOST_VISITS; i += 3)
            paint_triangle(e, c, m->indices.items + part->first_index + i,
                           part->texture ? &m->textures.items[part->texture - 1] : NULL);
}

// The sum of the colours in a square of samples, and in w how many there are.
static vec4s sum_of(const sample *samples, int left, int top, int side) {
    vec4s sum = glms_vec4_zero();
    for (int i = 0; i < side * side; i++) {
        const sample *s = &samples[(top + i / side) * SAMPLES + left + i % side];
        if (s->depth > 0)
            sum = glms_vec4_add(sum, glms_vec4(s->colour, 1));
    }
    return sum;
}

// An empty texel takes the picture's mean colour, so that filtering leaves no dark fringe.
static void develop(const sample *samples, uint8_t *pixels) {
    enum { FINE = SAMPLES / SIDE };
    vec4s whole = sum_of(samples, 0, 0, SAMPLES);
    for (int i = 0; i < SIDE * SIDE; i++, pixels += 4) {
        vec4s own = sum_of(samples, i % SIDE * FINE, i / SIDE * FINE, FINE), used = own.w > 0 ? own : whole;
        for (int channel = 0; channel < 3; channel++)
            pixels[channel] = (uint8_t)glm_clamp(used.raw[channel] / fmaxf(used.w, 1) + 0.5f, 0, UINT8_MAX);
        pixels[3] = (uint8_t)(own.w / (FINE * FINE) * UINT8_MAX + 0.5f);
    }
}

// Its normals lean out from the middle, so that it is lit as a crown is, from whichever side it is seen.
static void add_card(model *m, const easel *e, int index) {
    card c = cards[index];
    uint32_t first = (uint32_t)m->vertices.count;
    for (int corner = 0; corner < CARD_VERTICES; corner++) {
        float across = (float)(corner & 1), down = (float)(corner >> 1);
        vec3s share;
        share.raw[c.across] = across;
        share.raw[c.down] = 1 - down;
        share.raw[c.depth] = 0.5f;
        vec3s pos =
            glms_vec3_add(glms_vec3_mul(e->low, glms_vec3_sub(glms_vec3_one(), share)), glms_vec3_mul(e->high, share));
        model_vertex(m, pos, (vec3s){{share.x - 0.5f, 1, share.z - 0.5f}}, across, ((float)index + down) / CARDS,
                     glms_vec3_one());
    }
    for (uint32_t back = 0; back < 2; back++) {
        model_triangle(m, first, first + 1 + back, first + 2 - back);
        model_triangle(m, first + 3, first + 2 - back, first + 1 + back);
    }
}

void model_add_billboard(model *m) {
    vast_model view = model_view(m, 0, "");
    uint32_t lod = model_lod_count(&view);
    vec3s box[2];
    model_box(m->vertices.items, m->vertices.count, box);
    easel e = {m, box[0], box[1], .size = glms_vec3_sub(box[1], box[0])};
    if (m->billboard_lod || lod == VAST_MAX_LODS ||
        3 * model_triangles(&view, lod - 1) <= (size_t)CARDS * CARD_INDICES || !(glms_vec3_min(e.size) > 0) ||
        !glms_vec3_isvalid(e.size))
        return;
    uint8_t *pixels = allocate((size_t)CARDS * SIDE * SIDE, 4);
    for (int i = 0; i < CARDS; i++) {
        e.samples = allocate((size_t)SAMPLES * SAMPLES, sizeof *e.samples);
        e.visits = 0;
        paint(&e, cards[i]);
        develop(e.samples, pixels + (size_t)i * SIDE * SIDE * 4);
        free(e.samples);
    }
    PUSH(m->textures, (vast_model_texture){SIDE, CARDS * SIDE, pixels});
    model_begin_part(m, lod, (uint32_t)m->textures.count);
    for (int i = 0; i < CARDS; i++)
        add_card(m, &e, i);
    m->billboard_lod = lod;
}

vast_model model_without_billboard(const vast_model *m) {
    vast_model meshes = *m;
    if (!m->billboard_lod)
        return meshes;
    meshes.billboard_lod = 0;
    meshes.part_count--;
    meshes.texture_count--;
    return meshes;
}
