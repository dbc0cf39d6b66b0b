#include "model/model.h"
#include "render/land/gpu_cell.h"
#include "render/land/land_renderer_parts.h"

#include <string.h>

#define SHADOW_DEPTH_M 32768
// A land's LOD distances are fixed when it is made, so they are for the window that the viewer opens with.
#define LOD_HEIGHT_PX 720

static const quality_settings levels[] = {
    [QUALITY_LOW] = {.reach = {900, 1},
                     .lod_error_px = 40,
                     .fade_m = 2,
                     .shadow_side = 1024,
                     .shadow_radii_m = {28, 128, 512, 12288},
                     .grass = {56, 52, 3, 2, 0.042f},
                     .map_side = 97,
                     .material_texels = 16 << 20,
                     .coarse = true},
    [QUALITY_MEDIUM] = {.reach = {2400, 2.5},
                        .lod_error_px = 4,
                        .fade_m = 8,
                        .shadow_side = 2048,
                        .live_cascades = 1,
                        .shadow_radii_m = {40, 160, 1024, 16384},
                        .grass = {96, 130, 3, 3, 0.026f},
                        .map_side = 65,
                        .material_texels = 16 << 20},
    [QUALITY_HIGH] = {.reach = {4000, 4},
                      .lod_error_px = 2,
                      .fade_m = 12,
                      .shadow_side = 4096,
                      .live_cascades = 2,
                      .shadow_radii_m = {64, 256, 2048, 20480},
                      .grass = {200, 230, 4, 3, 0.018f},
                      .map_side = 65,
                      .material_texels = 64 << 20},
};

land_reach land_renderer_reach_at(quality level) {
    return levels[level].reach;
}

// At low quality, a software renderer spends more on the cull than it saves.
static bool culls_on_gpu(const land_renderer_desc *desc, shader_variant kind) {
    bool is_wanted = desc->gpu_cull == GPU_CULL_AUTOMATIC ? !pass_suits_software(kind) : desc->gpu_cull == GPU_CULL_ON;
    return is_wanted && gpu_fast_paths_in_use().compute;
}

land_renderer *land_renderer_create(const land_renderer_desc *desc) {
    land_renderer *r = allocate(1, sizeof *r);
    r->desc = *desc;
    r->level = &levels[desc->quality];
    const quality_settings *level = r->level;
    double ring_m = desc->layout->ring_radius_m;
    shader_variant kind = {level->coarse, ring_m > 0, desc->ground->material_count > 0};
    r->surface = (vast_surface){sizeof r->surface, desc->zero, ring_m};
    // In a ring one direction of light holds only near by, and the land overhead must cast nothing.
    for (int i = 0; i < CASCADES; i++)
        r->cascades[i].box =
            (shadow_box){.radius = kind.ring ? fmin(level->shadow_radii_m[i], ring_m / 4) : level->shadow_radii_m[i],
                         .depth = kind.ring ? ring_m / 2 : SHADOW_DEPTH_M};
    shadow_maps_create(&r->shadows, level->shadow_side, CASCADES);
    terrain_renderer_create(&r->ground, kind, level->map_side, level->reach.split);
    material_looks_create(&r->materials, desc->ground, ring_m, level->material_texels, kind.coarse);
    water_renderer_create(&r->water, kind);
    plant_renderer_create(&r->plants, kind, culls_on_gpu(desc, kind));
    structures_create(&r->structures, desc->quality);
    point_lights_create(&r->lamps);
    glow_create(&r->glow);
    lighting_create(&r->lighting, kind);
    r->cells_program = pass_program("cells", kind, "");
    grass_renderer_create(&r->grass, level->grass, desc->climate.rock_m - 150, kind);
    r->grass_place.x = NAN;
    return r;
}

void land_renderer_destroy(land_renderer *r) {
    if (!r)
        return;
    terrain_renderer_destroy(&r->ground);
    material_looks_destroy(&r->materials);
    water_renderer_destroy(&r->water);
    plant_renderer_destroy(&r->plants);
    grass_renderer_destroy(&r->grass);
    structures_destroy(&r->structures);
    point_lights_destroy(&r->lamps);
    glow_destroy(&r->glow);
    vast_land_eye_destroy(r->eye);
    lighting_destroy(&r->lighting);
    shadow_maps_destroy(&r->shadows);
    gpu_program_destroy(r->cells_program);
    free(r);
}

// A prop's straight edges show an error sooner than leaves do.
#define PROP_ERROR_SHARE 0.25f

// A model that shares another's is scaled once more than it was in the bake, and so is rounded otherwise.
static bool is_usual(float given_m, float usual_m) {
    return fabsf(given_m - usual_m) <= 1e-4f * usual_m;
}

// The meshes, then the billboard. Distances that a world sets, and so are not the model's usual ones, are kept as far
// as the quality reaches.
static void set_distances(const quality_settings *level, const vast_species *usual, species_mesh *mesh,
                          vast_species *species) {
    const vast_species given = *species;
    uint32_t count = 0, meshes = mesh->far_lod;
    bool own = false;
    for (; count < VAST_MAX_LODS && given.lod_m[count] > 0; count++)
        own |= !is_usual(given.lod_m[count], usual->lod_m[count]);
    float reach_m = fminf((float)level->reach.plants_m,
                          own ? given.lod_m[count - 1] : given.radius_m * (float)level->reach.plants_m / 4),
          before_m = 0;
    const float error_px = level->lod_error_px * (species->is_prop ? PROP_ERROR_SHARE : 1);
    const vast_lod_desc by_error = {
        sizeof by_error, mesh->lod_error_m, meshes + 1, LAND_FOV, LOD_HEIGHT_PX * mesh->scale, error_px, reach_m};
    // What it refuses, such as a model of no size, keeps the distances that it came with.
    if (vast_species_set_lods(&by_error, species, NULL) == VAST_OK && own)
        for (uint32_t lod = 0; lod < meshes; lod++) {
            float wished_m = lod + 1 < count ? given.lod_m[lod] : fmaxf(species->lod_m[lod], 1.5f * before_m);
            species->lod_m[lod] = before_m = fminf(wished_m, (before_m + reach_m) / 2);
        }
    if (is_usual(given.fade_m, usual->fade_m))
        species->fade_m = fminf(level->fade_m, species->lod_m[0] / 2);
    memcpy(mesh->lod_m, species->lod_m, sizeof mesh->lod_m);
    mesh->fade_m = species->fade_m;
    mesh->reach_m = reach_m;
}

void land_renderer_add_species(land_renderer *r, const vast_model *m, vast_species *species) {
    species_mesh mesh = plant_renderer_make_mesh(&r->plants, m, species->is_prop);
    vast_species usual = species->is_prop ? model_prop_species(m) : model_species(m);
    set_distances(r->level, &usual, &mesh, species);
    plant_renderer_add_species(&r->plants, &mesh);
}

void land_renderer_add_material(land_renderer *r, const vast_material_look *look) {
    material_looks_add(&r->materials, look);
}

bool land_renderer_prepare(const land_renderer *r, const vast_land *land, const vast_land_cell *cell, gpu_cell **out,
                           vast_error *error) {
    *out = allocate(1, sizeof **out);
    if (!cell->heights)
        return true;
    tile_notes *notes = (*out)->notes = allocate(1, sizeof *notes);
    notes->blocks = terrain_renderer_blocks_of(cell, r->desc.layout);
    return tile_water_note(land, cell, &notes->water, error) &&
           (!r->ground.kind.materials ||
            tile_materials_note(land, cell, r->level->map_side, &notes->materials, error)) &&
           terrain_renderer_note_canopy(land, cell, r->desc.rules, r->desc.rule_count, &r->plants, notes, error);
}

static void upload_patch(land_renderer *r, gpu_cell *cell, const vast_patch *patch) {
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(patch, &info);
    if (cell->home)
        buffer_pool_release(cell->home, cell->span);
    cell->home = info.plant_count ? &r->plants.store : NULL;
    cell->span = cell->home ? buffer_pool_upload(cell->home, info.plants, info.plant_count) : (buffer_span){0};
}

static bool has_just_left(const land_renderer *r, const vast_cell_key *key) {
    for (size_t i = 0; i < r->left_count && i < COUNT_OF(r->left); i++)
        if (memcmp(&r->left[i], key, sizeof *key) == 0)
            return true;
    return false;
}

void land_renderer_upload(land_renderer *r, gpu_cell *prepared, const vast_land_cell *cell) {
    prepared->renderer = r;
    prepared->key = cell->key;
    // A cell that takes its own place has been changed, perhaps before the eye, where its old shadows must not linger.
    if (has_just_left(r, &cell->key))
        cascades_forget(r->cascades, CASCADES - 1);
    if (cell->patch)
        upload_patch(r, prepared, cell->patch);
    if (cell->heights) {
        terrain_renderer_add(&r->ground, prepared);
        water_renderer_add(&r->water, prepared->notes->water);
    }
    cascades_disturb(r->cascades);
}

void land_renderer_edit(land_renderer *r, const vast_land_change *change) {
    gpu_cell *cell = change->user;
    const vast_patch_change *moved = &change->plants;
    vast_patch_info info = {.struct_size = sizeof info};
    vast_patch_describe(change->patch, &info);
    if (moved->plant_count > cell->span.count)
        upload_patch(r, cell, change->patch);
    else
        gpu_buffer_write(r->plants.store.buffer, (cell->span.first + moved->first) * sizeof(vast_plant),
                         info.plants + moved->first, moved->count * sizeof(vast_plant));
    cascades_disturb(r->cascades);
    cascades_forget(r->cascades, 2);
}

void land_renderer_release(gpu_cell *cell) {
    if (!cell)
        return;
    if (cell->renderer)
        cell->renderer->left[cell->renderer->left_count++ % COUNT_OF(cell->renderer->left)] = cell->key;
    if (cell->home)
        buffer_pool_release(cell->home, cell->span);
    if (cell->notes) {
        free(cell->notes->water);
        free(cell->notes->materials);
    }
    free(cell->notes);
    free(cell);
}

uint64_t land_renderer_plants_uploaded(const land_renderer *r) {
    return r->plants.store.uploaded;
}

land_counts land_renderer_count(const land_renderer *r) {
    return r->counts;
}
