#include "render/land/outdoors.h"
#include "render/land/ground.h"
#include "render/land/lighting.h"
#include "render/land/plants.h"
#include "render/land/shadows.h"

#define NEAR_M 0.25f
// As in shaders/land/pass.glsl.
#define GROUND_PERIOD_M 16384.0
#define CLOUD_PERIOD_M 131072.0

typedef struct settings {
    outdoors_reach reach;
    float mesh_radii; // A plant is a mesh out to this many of its radii.
    float supersample;
    int billboard_side, shadow_side;
    double shadow_radii_m[CASCADES];
    const char *defines;
} settings;

static const settings levels[] = {
    [QUALITY_LOW] = {{900, 1}, 3, 1, 128, 1024, {128, 512, 12288}, "#define COARSE"},
    [QUALITY_MEDIUM] = {{2400, 2.5}, 14, 1.5f, 256, 2048, {160, 1024, 16384}, ""},
    [QUALITY_HIGH] = {{4000, 4}, 26, 2, 256, 4096, {256, 2048, 20480}, ""},
};

struct outdoors {
    outdoors_desc desc;
    const settings *level;
    vec3s sun;
    ground ground;
    plants plants;
    shadows shadows;
    lighting lighting;
    vast_eye *eye;
    GLuint pass_buffer;
};

struct outdoors_cell {
    pool_span span; // First, since ranges and tile draws are handed this struct as a span.
    pool *home;
    ground_vertex *vertices;
};

outdoors_reach outdoors_reach_at(quality level) {
    return levels[level].reach;
}

bool outdoors_create(const outdoors_desc *desc, outdoors **out, vast_error *error) {
    outdoors *o = *out = allocate(1, sizeof *o);
    o->desc = *desc;
    o->level = &levels[desc->quality];
    o->sun = glms_vec3_normalize((vec3s){{-0.74f, 0.52f, 0.3f}});
    shadows_create(&o->shadows, o->sun, o->level->shadow_side, o->level->shadow_radii_m);
    glCreateBuffers(1, &o->pass_buffer);
    TRY_VAST(vast_eye_create(&counted_host, &o->eye, error));
    return ground_create(&o->ground, error) && plants_create(&o->plants, error) &&
           lighting_create(&o->lighting, o->level->defines, error);
}

void outdoors_destroy(outdoors *o) {
    if (!o)
        return;
    ground_destroy(&o->ground);
    plants_destroy(&o->plants);
    vast_eye_destroy(o->eye);
    free(o);
}

void outdoors_add_species(outdoors *o, const vast_model *m, vast_species *species) {
    int side = o->level->billboard_side;
    while (side > 32 && o->desc.species_count * (size_t)(side * side) > (size_t)16 * 256 * 256)
        side /= 2;
    plants_add_species(&o->plants, m, side);
    uint32_t meshes = o->plants.looks.items[o->plants.looks.count - 1].lod_count;
    if (meshes == VAST_MAX_LODS)
        meshes = --o->plants.looks.items[o->plants.looks.count - 1].lod_count;
    float reach_m = fminf((float)o->level->reach.plants_m, species->radius_m * (float)o->level->reach.plants_m / 4),
          mesh_m = fminf(species->radius_m * o->level->mesh_radii, reach_m / 2);
    for (uint32_t lod = 0; lod < VAST_MAX_LODS; lod++)
        species->lod_m[lod] = lod < meshes ? mesh_m * (float)(lod + 1) / (float)meshes : lod == meshes ? reach_m : 0;
    o->plants.looks.items[o->plants.looks.count - 1].shape.w = reach_m;
}

bool outdoors_prepare(const outdoors *o, const vast_land *land, const vast_land_cell *cell, outdoors_cell **out,
                      vast_error *error) {
    *out = allocate(1, sizeof **out);
    if (!cell->heights)
        return true;
    (*out)->vertices = allocate(VAST_TILE_VERTICES, sizeof(ground_vertex));
    return ground_vertices(land, cell, o->desc.rules, o->desc.rule_count, o->plants.looks.items, (*out)->vertices,
                           error);
}

void outdoors_upload(outdoors *o, outdoors_cell *prepared, const vast_land_cell *cell) {
    vast_patch_info info = {.struct_size = sizeof info};
    if (cell->patch)
        vast_patch_describe(cell->patch, &info);
    if (cell->heights)
        *prepared = (outdoors_cell){pool_upload(&o->ground.store, prepared->vertices, VAST_TILE_VERTICES),
                                    &o->ground.store, prepared->vertices};
    if (info.plant_count)
        *prepared =
            (outdoors_cell){pool_upload(&o->plants.store, info.plants, info.plant_count), &o->plants.store, NULL};
    free(prepared->vertices);
    prepared->vertices = NULL;
    shadows_disturb(&o->shadows);
}

void outdoors_release(outdoors_cell *cell) {
    if (!cell)
        return;
    if (cell->home)
        pool_release(cell->home, cell->span);
    free(cell->vertices);
    free(cell);
}

uint64_t outdoors_plants_uploaded(const outdoors *o) {
    return o->plants.store.uploaded;
}

static bool draw_surfaces(outdoors *o, vast_land *land, const vast_origin *origin, const pass *p, bool shadow,
                          bool with_plants, draw_stats *stats, vast_error *error) {
    glNamedBufferData(o->pass_buffer, sizeof *p, p, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, o->pass_buffer);
    vast_plane planes[6];
    vast_camera camera = {sizeof camera,
                          origin,
                          planes,
                          vast_planes_from_matrix(p->clip_from_eye.raw[0], VAST_DEPTH_ZERO_TO_ONE, planes),
                          {p->eye.x, p->eye.y, p->eye.z},
                          1};
    for (size_t i = 0; i < camera.plane_count; i++)
        planes[i].d -= planes[i].x * p->eye.x + planes[i].y * p->eye.y + planes[i].z * p->eye.z;
    vast_visible visible = {0};
    vast_tile_draws tiles;
    if (with_plants)
        TRY_VAST(vast_foliage_cull(vast_land_foliage(land), o->eye, &camera, &visible, error));
    TRY_VAST(vast_terrain_select(vast_land_terrain(land), &camera, &tiles, error));
    // Plants first: the ground costs more for each pixel, and they hide much of it.
    plants_draw(&o->plants, &visible, origin, shadow, stats);
    ground_draw(&o->ground, &tiles, o->desc.spacing_m, origin, shadow, stats);
    return true;
}

static float wrapped(double metres, double period) {
    return (float)(metres - floor(metres / period) * period);
}
static float bounded(float altitude) {
    return glm_clamp(altitude, -1e7f, 1e7f);
}

bool outdoors_draw(outdoors *o, vast_land *land, const outdoors_view *view, const canvas *target, draw_stats *stats,
                   vast_error *error) {
    vast_dvec3 eye = vast_origin_to_view(view->origin, &view->eye), place = vast_pos_diff(&view->eye, &o->desc.zero),
               focus = place;
    const climate *lines = &o->desc.climate;
    pass p = {.eye = {{(float)eye.x, (float)eye.y, (float)eye.z, (float)place.y}},
              .sun = glms_vec4(o->sun, NEAR_M),
              .place = {{wrapped(place.x, GROUND_PERIOD_M), wrapped(place.z, GROUND_PERIOD_M),
                         wrapped(place.x, CLOUD_PERIOD_M), wrapped(place.z, CLOUD_PERIOD_M)}},
              .lines = {{(float)o->level->reach.plants_m, bounded(lines->water_m), bounded(lines->rock_m),
                         bounded(lines->snow_m)}}};
    vast_ground below;
    if (vast_terrain_ground(vast_land_terrain(land), &view->eye, &below) == VAST_OK)
        focus.y = below.height_m;
    glEnable(GL_DEPTH_TEST);
    glBindTextureUnit(UNIT_SHADOWS, 0);
    for (int i = 0; i < CASCADES; i++) {
        bool renewed = shadows_renew(&o->shadows, i, focus, view->elapsed_s);
        p.clip_from_eye = p.shadow_from_eye[i] = shadows_matrix(&o->shadows, i, place);
        p.texel_m.raw[i] = (float)(2 * o->level->shadow_radii_m[i] / o->level->shadow_side);
        if (renewed)
            TRY(draw_surfaces(o, land, view->origin, &p, true, i < CASCADES - 1, stats, error));
    }
    mat4s projection = projection_reversed(glm_rad(50), (float)target->width / (float)target->height, NEAR_M),
          turn = glms_quat_mat4(view->rotation);
    p.clip_from_eye = glms_mat4_mul(projection, glms_mat4_transpose(turn));
    p.ray_from_clip = glms_scale(turn, (vec3s){{1 / projection.m00, 1 / projection.m11, -1}});
    // Past 4K, supersampling costs more memory than it is worth.
    float scale = glm_clamp(4096.f / (float)(target->width > target->height ? target->width : target->height), 1,
                            o->level->supersample);
    lighting_begin(&o->lighting, (int)((float)target->width * scale), (int)((float)target->height * scale));
    TRY(draw_surfaces(o, land, view->origin, &p, false, true, stats, error));
    glBindTextureUnit(UNIT_SHADOWS, o->shadows.texture);
    lighting_finish(&o->lighting, isfinite(lines->water_m), target, stats);
    return true;
}
