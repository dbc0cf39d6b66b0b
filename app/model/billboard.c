// A model's pictures from all round, and a last LOD of three crossed cards that show three of them.
#include "model/billboard.h"
#include "model/rasterizer.h"

#include <string.h>

enum { HEADINGS = 4, ELEVATIONS = 6, WIDTH = HEADINGS * RASTER_SIDE, HEIGHT = ELEVATIONS * RASTER_SIDE };
enum { CARD_TRIANGLES = 12 };

// Sines of the elevations, which are 18° apart. libm's might differ between machines.
static const float sines[ELEVATIONS] = {0, 0.30901699f, 0.58778525f, 0.80901699f, 0.95105652f, 1};

// The twin of vast_billboard_corner in shaders/vast/billboard.glsl.
static raster_view view_of(const vast_model_billboard *b, int heading, int elevation) {
    static const vec3s sides[HEADINGS] = {{{0, 0, 1}}, {{1, 0, 0}}, {{0, 0, -1}}, {{-1, 0, 0}}};
    float sine = sines[elevation], cosine = sines[ELEVATIONS - 1 - elevation];
    vec3s right = sides[(heading + 1) % HEADINGS], towards = glms_vec3_scale(sides[heading], cosine);
    towards.y = sine;
    vec2s reach = {{cosine * b->half_height_m, sine * b->radius_m}};
    return (raster_view){vec3_from(b->centre),
                         right,
                         glms_vec3_cross(towards, right),
                         towards,
                         {{1.02f * b->radius_m, 0.51f * (glms_vec2_norm(reach) + reach.x + reach.y)}}};
}

// False if the model has no size, or one that floats cannot hold.
static bool fit_cylinder(const vast_model *m, vast_model_billboard *b) {
    vec3s box[2];
    model_box(m->vertices, m->vertex_count, box);
    vec3s centre = glms_aabb_center(box);
    float radius_m = 0, half_height_m = (box[1].y - box[0].y) / 2;
    for (const vast_model_vertex *v = m->vertices; v < m->vertices + m->vertex_count; v++)
        radius_m = fmaxf(radius_m, glms_vec2_norm((vec2s){{v->pos.x - centre.x, v->pos.z - centre.z}}));
    if (!isnormal(radius_m * radius_m) || !isfinite(half_height_m * half_height_m) || !glms_vec3_isvalid(centre))
        return false;
    b->centre = vec3_to(centre);
    b->radius_m = radius_m;
    b->half_height_m = fmaxf(half_height_m, radius_m / RASTER_SIDE);
    return true;
}

// What is cut out takes the crown's colour, so that filtering leaves no dark fringe.
static void measure_crown(vast_model_billboard *b, uint8_t *colours) {
    uint64_t sums[3] = {0}, shown = 0, from_above = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        if (colours[4 * i + 3] <= UINT8_MAX / 2)
            continue;
        for (size_t channel = 0; channel < 3; channel++)
            sums[channel] += colours[4 * i + channel];
        shown++;
        from_above += i >= (size_t)WIDTH * (HEIGHT - RASTER_SIDE);
    }
    for (size_t channel = 0; shown && channel < 3; channel++)
        b->crown_colour[channel] = (uint8_t)((sums[channel] + shown / 2) / shown);
    b->crown_colour[3] = UINT8_MAX;
    vec2s half_size_m = view_of(b, 0, ELEVATIONS - 1).half_size_m;
    b->crown_m2 = (float)from_above / (WIDTH * RASTER_SIDE) * 4 * half_size_m.x * half_size_m.y;
    for (uint8_t *texel = colours; texel < colours + (size_t)4 * WIDTH * HEIGHT; texel += 4)
        if (!texel[3])
            memcpy(texel, b->crown_colour, 3);
}

vast_model_billboard billboard_paint(const vast_model *m, bool last_lod_is_billboard) {
    vast_model_billboard b = {.struct_size = sizeof b};
    if (!fit_cylinder(m, &b))
        return b;
    uint8_t *colours = allocate((size_t)WIDTH * HEIGHT, 4), *normals = allocate((size_t)WIDTH * HEIGHT, 4);
    rasterizer *painter = rasterizer_create(m);
    for (int i = 0; i < HEADINGS * ELEVATIONS; i++) {
        raster_view view = view_of(&b, i % HEADINGS, i / HEADINGS);
        size_t corner = (size_t)(i / HEADINGS * WIDTH + i % HEADINGS) * RASTER_SIDE * 4;
        rasterizer_draw(painter, &view, colours + corner, normals + corner, (size_t)4 * WIDTH);
    }
    rasterizer_destroy(painter);
    measure_crown(&b, colours);
    if (last_lod_is_billboard || model_triangles(m, model_lod_count(m) - 1) <= CARD_TRIANGLES) {
        free(colours);
        free(normals);
        return b;
    }
    b.colours = (vast_model_texture){WIDTH, HEIGHT, colours};
    b.normals = (vast_model_texture){WIDTH, HEIGHT, normals};
    b.headings = HEADINGS;
    b.elevations = ELEVATIONS;
    return b;
}

// It cuts the model's box in half. Its normals lean out from the middle, so that it is lit as a crown is, from
// whichever side it is seen.
static void add_card(model *m, const vec3s *box, int heading, int elevation) {
    raster_view view = view_of(&m->billboard, heading, elevation);
    uint32_t first = (uint32_t)m->vertices.count;
    for (int corner = 0; corner < 4; corner++) {
        vec3s out = glms_vec3_muladds(view.right, corner & 1 ? 1 : -1, glms_vec3_scale(view.up, corner & 2 ? -1 : 1)),
              pos = view.centre;
        for (int axis = 0; axis < 3; axis++)
            if (out.raw[axis] != 0)
                pos.raw[axis] = box[out.raw[axis] > 0].raw[axis];
        vec3s place = raster_project(&view, pos);
        model_vertex(m, pos, (vec3s){{out.x / 2, 1, out.z / 2}}, ((float)heading + place.x) / HEADINGS,
                     ((float)elevation + place.y) / ELEVATIONS, glms_vec3_one());
    }
    for (uint32_t back = 0; back < 2; back++) {
        model_triangle(m, first, first + 1 + back, first + 2 - back);
        model_triangle(m, first + 3, first + 2 - back, first + 1 + back);
    }
}

void model_add_billboard(model *m) {
    if (m->billboard.struct_size)
        return;
    vast_model view = model_view(m, 0, "");
    uint32_t lod = model_lod_count(&view);
    vec3s box[2];
    model_box(m->vertices.items, m->vertices.count, box);
    m->billboard = billboard_paint(&view, m->names_billboard);
    if (!m->billboard.colours.pixels || lod == VAST_MAX_LODS || !(glms_vec3_min(glms_vec3_sub(box[1], box[0])) > 0))
        return;
    const size_t size = (size_t)4 * WIDTH * HEIGHT;
    PUSH(m->textures,
         (vast_model_texture){WIDTH, HEIGHT, memcpy(allocate(size, 1), m->billboard.colours.pixels, size)});
    vast_model_material material = {0};
    for (size_t i = 0; i < m->materials.count; i++)
        material.colour_variation = fmaxf(material.colour_variation, m->materials.items[i].colour_variation);
    model_begin_part_with(m, lod, (uint32_t)m->textures.count, material);
    add_card(m, box, 0, 0);
    add_card(m, box, 1, 0);
    add_card(m, box, 0, ELEVATIONS - 1);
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
