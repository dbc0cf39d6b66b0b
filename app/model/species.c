// What the library must know of a model: its bounds, its LOD distances and its trunk.
#include "model/model.h"

// In radii of the model's sphere.
#define LOD_STEP 8.f
#define DRAW_DISTANCE 400.f
#define FADE_M 8.f
// Of its height.
#define SWAY 0.022f
#define WIDEST_TRUNK 0.1f
// Anything lower is walked over or through.
#define LOWEST_SOLID_M 0.5f
#define LEAST_FULLNESS 0.15f

typedef struct section {
    vec3s centre;
    float radius_m;
} section;

// The box round where the solid parts of the first LOD cross a height.
static void cut(const vast_model *m, const bool *solid, float height, vec3s box[2]) {
    glms_aabb_invalidate(box);
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++) {
        const uint32_t *indices = m->indices + part->first_index;
        for (size_t i = 0; solid[part - m->parts] && i < part->index_count; i++) {
            vec3s a = vec3_from(m->vertices[indices[i]].pos),
                  b = vec3_from(m->vertices[indices[i % 3 == 2 ? i - 2 : i + 1]].pos);
            if ((a.y < height) != (b.y < height))
                box_add(box, glms_vec3_lerp(a, b, (height - a.y) / (b.y - a.y)));
        }
    }
}

// The lowest quarter of a tree also holds its roots and its first boughs, so the trunk is its narrowest section there.
static section find_trunk(const vast_model *m, const bool *solid, float foot, float top) {
    enum { CUTS = 8 };
    section best = {.radius_m = INFINITY};
    for (int i = 1; i <= CUTS; i++) {
        vec3s box[2];
        cut(m, solid, foot + (top - foot) * (float)i / (4 * CUTS), box);
        float radius = fmaxf(box[1].x - box[0].x, box[1].z - box[0].z) / 2;
        // A higher one must be clearly narrower, or every trunk that tapers would come out too thin where people walk.
        if (radius > 0 && radius < 0.8f * best.radius_m)
            best = (section){glms_aabb_center(box), radius};
    }
    return best;
}

// The share of the model's box that its solid parts enclose. Their foot may be open.
static float fullness(const vast_model *m, const bool *solid, const vec3s *box) {
    vec3s size = glms_vec3_sub(box[1], box[0]), foot = glms_vec3_center(box[0], box[1]), corners[3];
    foot.y = box[0].y;
    float volume = 0;
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++)
        for (size_t i = 0; solid[part - m->parts] && i < part->index_count; i++) {
            corners[i % 3] = glms_vec3_sub(vec3_from(m->vertices[m->indices[part->first_index + i]].pos), foot);
            if (i % 3 == 2)
                volume += glms_vec3_dot(corners[0], glms_vec3_cross(corners[1], corners[2])) / 6;
        }
    return fabsf(volume) / (size.x * size.y * size.z);
}

static vast_shape find_shape(const vast_model *m, const vec3s *box) {
    float foot = box[0].y < 0 && box[1].y > 0 ? 0 : box[0].y, top = box[1].y;
    if (top - foot < LOWEST_SOLID_M)
        return (vast_shape){0};
    bool *solid = allocate(m->part_count, sizeof *solid), any = false;
    for (size_t i = 0; i < m->part_count; i++) {
        const vast_model_part *part = &m->parts[i];
        any |= solid[i] = part->lod == 0 && !(part->texture && texture_has_holes(&m->textures[part->texture - 1]));
    }
    // Bark and leaves may share one picture.
    for (size_t i = 0; !any && i < m->part_count; i++)
        solid[i] = m->parts[i].lod == 0;
    section trunk = find_trunk(m, solid, foot, top);
    // With no narrow foot and no bulk, it is grass or a bush.
    bool soft = trunk.radius_m > WIDEST_TRUNK * (top - foot) && !(fullness(m, solid, box) > LEAST_FULLNESS);
    free(solid);
    if (soft || isinf(trunk.radius_m))
        return (vast_shape){0};
    // What is wider than it is high is a rock or a log.
    if (2 * trunk.radius_m > top - foot)
        return (vast_shape){VAST_SHAPE_BOX, 0, vec3_to(box[0]), vec3_to(box[1])};
    // Its lower end is buried, so that it is at full width on the ground.
    return (vast_shape){VAST_SHAPE_CAPSULE,
                        trunk.radius_m,
                        {trunk.centre.x, foot, trunk.centre.z},
                        {trunk.centre.x, fminf(glm_lerp(foot, top, 0.8f), top - trunk.radius_m), trunk.centre.z}};
}

vast_species model_species(const vast_model *m) {
    vec3s box[2];
    model_box(m->vertices, m->vertex_count, box);
    vec3s centre = glms_aabb_center(box);
    vast_species species = {.struct_size = sizeof species,
                            .centre = vec3_to(centre),
                            .sway_m = SWAY * (box[1].y - box[0].y),
                            .shape = find_shape(m, box)};
    // A billboard's corners are empty, and would only swell the sphere.
    size_t index_count = m->billboard_lod ? m->parts[m->part_count - 1].first_index : m->index_count;
    for (size_t i = 0; i < index_count; i++)
        species.radius_m =
            fmaxf(species.radius_m, glms_vec3_distance(centre, vec3_from(m->vertices[m->indices[i]].pos)));
    uint32_t lods = model_lod_count(m);
    for (uint32_t lod = 0; lod < lods; lod++)
        species.lod_m[lod] = species.radius_m * (lod + 1 < lods ? LOD_STEP * (float)(lod + 1) : DRAW_DISTANCE);
    species.fade_m = fminf(FADE_M, species.radius_m * LOD_STEP / 4);
    return species;
}
