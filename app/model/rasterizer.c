#include "model/rasterizer.h"

#include <string.h>

// Each texel is the mean of FINE by FINE samples.
enum { SAMPLES = RASTER_DEPTH_SIDE, FINE = SAMPLES / RASTER_SIDE };
// Normals are rounded to this many 255ths, which no eye sees from afar, and which halves their size in a pack.
enum { NORMAL_STEP = 8 };
// Past this much overdraw a picture is as full as it gets, so a heap of huge triangles cannot stall a bake.
enum { MOST_VISITS = 400 * SAMPLES * SAMPLES };

// What is nearest at a point of the picture. Only that is shaded, once all is drawn.
typedef struct sample {
    float depth;
    uint32_t part, first_index;
    float second, third; // The weights of those corners of its triangle.
} sample;

struct rasterizer {
    const vast_model *m;
    const raster_view *view;
    vec3s *points; // Of the vertices, with x and y in samples.
    sample *samples;
    // For each texture, from 1, a bit for each texel that is not cut out. It fits in a cache where the texture does
    // not.
    uint8_t **masks;
    size_t visits;
};

// A triangle, and what is painted on it.
typedef struct surface {
    const vast_model_vertex *corners[3];
    const vast_model_texture *texture, *normal_map;
    uint32_t wrap_u, wrap_v;
} surface;

// A value that is linear across a triangle.
typedef struct gradient {
    float at_origin, by_x, by_y;
} gradient;

vec3s raster_project(const raster_view *view, vec3s point) {
    vec3s offset = glms_vec3_sub(point, view->centre);
    return (vec3s){{0.5f + 0.5f * glms_vec3_dot(offset, view->right) / view->half_size_m.x,
                    0.5f - 0.5f * glms_vec3_dot(offset, view->up) / view->half_size_m.y,
                    glms_vec3_dot(offset, view->towards)}};
}

// Rounds down, within 0 to `most`. A NaN gives 0.
static int whole_within(float value, int most) {
    return value > 0 ? value < (float)most ? (int)value : most : 0;
}

static inline size_t texel_along(float along, uint32_t size, uint32_t wrap) {
    if (!(along >= 0 && along < 1) && wrap != VAST_WRAP_CLAMP)
        along = wrap == VAST_WRAP_MIRROR ? fabsf(along - 2 * floorf(along / 2 + 0.5f)) : along - floorf(along);
    return (size_t)whole_within(along * (float)size, (int)size - 1);
}

static surface surface_of(const vast_model *m, uint32_t part, uint32_t first_index) {
    const uint32_t *corners = m->indices + first_index;
    const vast_model_vertex *a = &m->vertices[corners[0]], *b = &m->vertices[corners[1]], *c = &m->vertices[corners[2]];
    const vast_model_material *material = &m->materials[part];
    return (surface){{a, b, c},
                     m->parts[part].texture ? &m->textures[m->parts[part].texture - 1] : NULL,
                     material->normal_map ? &m->textures[material->normal_map - 1] : NULL,
                     material->wrap_u,
                     material->wrap_v};
}

static inline float blend(const sample *s, float a, float b, float c) {
    return a + s->second * (b - a) + s->third * (c - a);
}

static inline size_t texel_index(const surface *f, const sample *s, const vast_model_texture *texture) {
    float u = blend(s, f->corners[0]->u, f->corners[1]->u, f->corners[2]->u),
          v = blend(s, f->corners[0]->v, f->corners[1]->v, f->corners[2]->v);
    return texel_along(v, texture->height, f->wrap_v) * texture->width + texel_along(u, texture->width, f->wrap_u);
}

static inline const uint8_t *texel_at(const surface *f, const sample *s, const vast_model_texture *texture) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    return texture ? texture->pixels + 4 * texel_index(f, s, texture) : white;
}

// From 0 to 255.
static inline float channel_at(const surface *f, const sample *s, const uint8_t *texel, int channel) {
    return blend(s, f->corners[0]->colour[channel], f->corners[1]->colour[channel], f->corners[2]->colour[channel]) *
           (float)texel[channel] * (1.f / UINT8_MAX);
}

// With `mask`, the corners are known to be opaque.
static inline bool is_solid(const surface *f, const sample *s, const uint8_t *mask) {
    if (!mask)
        return channel_at(f, s, texel_at(f, s, f->texture), 3) > UINT8_MAX / 2.f;
    size_t index = texel_index(f, s, f->texture);
    return mask[index / 8] >> index % 8 & 1;
}

// Narrows a row's span to where a corner's weight is not negative.
static inline void clip_span(gradient weight, float y, float *left, float *right) {
    float at_zero = weight.at_origin + weight.by_y * y, crossing = weight.by_x != 0 ? -at_zero / weight.by_x : 0;
    if (weight.by_x > 0 && crossing > *left)
        *left = crossing;
    else if (weight.by_x < 0 && crossing < *right)
        *right = crossing;
    else if (weight.by_x == 0 && at_zero < 0)
        *right = -INFINITY;
}

// The first sample whose middle is at or after a place. A hair's slack closes the cracks that rounding would leave.
static int first_sample(float place) {
    return whole_within(place + 0.499f, SAMPLES);
}
static int sample_after(float place) {
    return whole_within(place + 0.501f, SAMPLES);
}

static void draw_triangle(rasterizer *r, uint32_t part, uint32_t first_index) {
    const uint32_t *corners = r->m->indices + first_index;
    vec3s a = r->points[corners[0]], b = glms_vec3_sub(r->points[corners[1]], a),
          c = glms_vec3_sub(r->points[corners[2]], a);
    int top = first_sample(a.y + glm_min(0, glm_min(b.y, c.y))),
        end = sample_after(a.y + glm_max(0, glm_max(b.y, c.y)));
    float area = b.x * c.y - b.y * c.x;
    if (top >= end || !isnormal(area))
        return;
    const surface f = surface_of(r->m, part, first_index);
    bool opaque = (f.corners[0]->colour[3] & f.corners[1]->colour[3] & f.corners[2]->colour[3]) == UINT8_MAX;
    const uint8_t *mask = opaque ? r->masks[r->m->parts[part].texture] : NULL;
    // All three are measured from the first corner.
    const gradient second = {0, c.y / area, -c.x / area}, third = {0, -b.y / area, b.x / area},
                   first = {1, -second.by_x - third.by_x, -second.by_y - third.by_y};
    for (int row = top; row < end; row++, r->visits++) {
        float y = (float)row + 0.5f - a.y, left = glm_min(0, glm_min(b.x, c.x)), right = glm_max(0, glm_max(b.x, c.x));
        clip_span(first, y, &left, &right);
        clip_span(second, y, &left, &right);
        clip_span(third, y, &left, &right);
        for (int column = first_sample(a.x + left), last = sample_after(a.x + right); column < last; column++) {
            float x = (float)column + 0.5f - a.x;
            sample *old = &r->samples[row * SAMPLES + column],
                   here = {0, part, first_index, second.by_x * x + second.by_y * y, third.by_x * x + third.by_y * y};
            here.depth = a.z + here.second * b.z + here.third * c.z;
            if (here.depth > old->depth && is_solid(&f, &here, mask))
                *old = here;
            r->visits++;
        }
    }
}

// The part of a direction that lies along the surface, as a unit vector.
static vec3s along_surface(vec3s direction, vec3s normal) {
    vec3s flat = glms_vec3_muladds(normal, -glms_vec3_dot(direction, normal), direction);
    return glms_vec3_divs(flat, fmaxf(glms_vec3_norm(flat), FLT_MIN));
}

static vec3s normal_at(const surface *f, const sample *s) {
    const vast_model_vertex *a = f->corners[0], *b = f->corners[1], *c = f->corners[2];
    vec3s normal = glms_vec3_scale(vec3_from(a->normal), 1 - s->second - s->third);
    normal = glms_vec3_normalize(
        glms_vec3_muladds(vec3_from(c->normal), s->third, glms_vec3_muladds(vec3_from(b->normal), s->second, normal)));
    if (!f->normal_map)
        return normal;
    const uint8_t *texel = texel_at(f, s, f->normal_map);
    vec3s tilt = glms_vec3_subs(glms_vec3_divs((vec3s){{texel[0], texel[1], texel[2]}}, UINT8_MAX / 2.f), 1),
          to_b = glms_vec3_sub(vec3_from(b->pos), vec3_from(a->pos)),
          to_c = glms_vec3_sub(vec3_from(c->pos), vec3_from(a->pos));
    float side = glm_signf((b->u - a->u) * (c->v - a->v) - (c->u - a->u) * (b->v - a->v));
    vec3s right = glms_vec3_muladds(to_b, c->v - a->v, glms_vec3_scale(to_c, a->v - b->v)),
          up = glms_vec3_muladds(to_b, c->u - a->u, glms_vec3_scale(to_c, a->u - b->u));
    vec3s mapped = glms_vec3_muladds(along_surface(right, normal), side * tilt.x, glms_vec3_scale(normal, tilt.z));
    return glms_vec3_normalize(glms_vec3_muladds(along_surface(up, normal), side * tilt.y, mapped));
}

static void shade_texel(const rasterizer *r, int column, int row, uint8_t *colour, uint8_t *normal) {
    float sums[3] = {0};
    vec3s facing = glms_vec3_zero();
    int covered = 0;
    for (int i = 0; i < FINE * FINE; i++) {
        const sample *s = &r->samples[(row * FINE + i / FINE) * SAMPLES + column * FINE + i % FINE];
        if (s->depth == -INFINITY)
            continue;
        const surface f = surface_of(r->m, s->part, s->first_index);
        const uint8_t *texel = texel_at(&f, s, f.texture);
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += channel_at(&f, s, texel, channel);
        facing = glms_vec3_add(facing, normal_at(&f, s));
        covered++;
    }
    memcpy(normal, (uint8_t[]){128, 128, 255, 255}, 4);
    if (2 * covered < FINE * FINE)
        return;
    facing = glms_vec3_normalize(facing);
    const vec3s axes[3] = {r->view->right, r->view->up, r->view->towards};
    for (int i = 0; i < 3; i++) {
        colour[i] = (uint8_t)whole_within(sums[i] / (float)covered + 0.5f, UINT8_MAX);
        normal[i] = (uint8_t)whole_within(
            128 + NORMAL_STEP * roundf(glms_vec3_dot(facing, axes[i]) * (128.f / NORMAL_STEP)), UINT8_MAX);
    }
    colour[3] = UINT8_MAX;
}

static uint8_t *mask_of(const vast_model_texture *texture) {
    size_t count = (size_t)texture->width * texture->height;
    uint8_t *mask = allocate(count / 8 + 1, 1);
    for (size_t i = 0; i < count; i++)
        mask[i / 8] |= (uint8_t)((texture->pixels[4 * i + 3] > UINT8_MAX / 2) << i % 8);
    return mask;
}

rasterizer *rasterizer_create(const vast_model *m) {
    rasterizer *r = allocate(1, sizeof *r);
    *r = (rasterizer){.m = m,
                      .points = allocate(m->vertex_count, sizeof *r->points),
                      .samples = allocate((size_t)SAMPLES * SAMPLES, sizeof *r->samples),
                      .masks = allocate(m->texture_count + 1, sizeof *r->masks)};
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++)
        if (part->lod == 0 && part->texture && !r->masks[part->texture])
            r->masks[part->texture] = mask_of(&m->textures[part->texture - 1]);
    return r;
}

void rasterizer_destroy(rasterizer *r) {
    for (size_t i = 0; i <= r->m->texture_count; i++)
        free(r->masks[i]);
    free(r->masks);
    free(r->points);
    free(r->samples);
    free(r);
}

static void draw_samples(rasterizer *r, const raster_view *view, uint32_t lod) {
    const vast_model *m = r->m;
    r->view = view;
    r->visits = 0;
    for (size_t i = 0; i < m->vertex_count; i++)
        r->points[i] =
            glms_vec3_mul(raster_project(view, vec3_from(m->vertices[i].pos)), (vec3s){{SAMPLES, SAMPLES, 1}});
    for (int i = 0; i < SAMPLES * SAMPLES; i++)
        r->samples[i].depth = -INFINITY;
    for (uint32_t part = 0; part < m->part_count; part++)
        for (uint32_t i = 0; m->parts[part].lod == lod && i < m->parts[part].index_count && r->visits < MOST_VISITS;
             i += 3)
            draw_triangle(r, part, m->parts[part].first_index + i);
}

void rasterizer_draw_depths(rasterizer *r, const raster_view *view, uint32_t lod, float *depths) {
    draw_samples(r, view, lod);
    for (int i = 0; i < SAMPLES * SAMPLES; i++)
        depths[i] = r->samples[i].depth;
}

void rasterizer_draw(rasterizer *r, const raster_view *view, uint8_t *colours, uint8_t *normals, size_t stride) {
    draw_samples(r, view, 0);
    for (int row = 0; row < RASTER_SIDE; row++)
        for (int column = 0; column < RASTER_SIDE; column++) {
            size_t at = (size_t)row * stride + 4 * (size_t)column;
            shade_texel(r, column, row, colours + at, normals + at);
        }
}
