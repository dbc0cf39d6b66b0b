// Draws a frame: shadows, surfaces, light.
#include "render/land/land_frame.h"
#include "base/vector.h"

#define SUBCELL_M 32
// In the first cascade, shaders/shade.glsl reads no farther than this to the side of a point.
#define SHADOW_LOOKUP_M 1

static void draw_loose(land_frame *f, plants_style style) {
    for (size_t i = 0; i < f->view->loose.count; i++)
        plant_renderer_draw_loose(&f->renderer->plants, &f->view->loose.items[i], f->view->origin, style, f->stats);
}

static void draw_shadows(land_frame *f) {
    land_renderer *r = f->renderer;
    for (int i = 0; i < CASCADES; i++) {
        if (!f->due[i])
            continue;
        shadow_maps_begin(&r->shadows, i, &f->lens, f->pass.shadow_from_eye[i]);
        if (f->casters[i]) {
            const plant_sight sight = {glms_vec3_negate(glms_vec3(f->pass.day.sun)), f->boxes[i].planes,
                                       f->boxes[i].camera.plane_count, SHADOW_LOOKUP_M, false};
            plant_renderer_draw(&r->plants, f->casters[i], &sight, i ? PLANTS_CAST_BILLBOARDS : PLANTS_CAST_MESHES,
                                f->stats);
            mesh_renderer_draw_pass(&r->structures.renderer, true, f->stats);
        }
        if (i < r->level->live_cascades)
            draw_loose(f, PLANTS_CAST_MESHES);
        terrain_renderer_draw(&r->ground, i, f->stats);
    }
}

// A plant that is in an earlier list fails the depth test, and so keeps that list's colour.
static void draw_stained(land_frame *f, const plant_sight *sight) {
    land_renderer *r = f->renderer;
    const vast_land_pass *casters = f->casters[PLANT_CASCADES - 1];
    plant_renderer_draw(&r->plants, &f->draws->camera, sight, PLANTS_BY_LOD, f->stats);
    plant_renderer_draw(&r->plants, &f->draws->occluded, sight, PLANTS_OCCLUDED, f->stats);
    plant_renderer_draw(&r->plants, casters, sight, PLANTS_SHADOW_ONLY, f->stats);
    r->counts.casting = casters->plants.plant_count;
    r->counts.occluded = f->draws->occluded.plants.plant_count;
}

// The ground comes last, and so hides nothing from the GPU's cull. Plants that were drawn over it would have to clear
// its mark in the stencil, which keeps a shader that discards from testing depth early.
static void draw_land(land_frame *f) {
    land_renderer *r = f->renderer;
    const plant_sight sight = {f->ahead, f->seen.planes, f->seen.camera.plane_count, 0, true};
    draw_loose(f, PLANTS_SEEN);
    if (f->view->frozen)
        draw_stained(f, &sight);
    else
        plant_renderer_draw(&r->plants, &f->draws->camera, &sight, PLANTS_SEEN, f->stats);
    r->counts.blades = grass_renderer_draw(&r->grass, f->draws, f->view->origin, f->stats);
    lighting_begin_ground(&r->lighting);
    terrain_renderer_draw(&r->ground, GROUND_SEEN, f->stats);
}

static void draw_cells(land_frame *f) {
    double cell_m = f->renderer->desc.layout->cell_m;
    gpu_program *program = f->renderer->cells_program;
    GPU_SET_FLOATS(program, "grid", wrapped(f->place.x, 2 * cell_m), wrapped(f->place.z, 2 * cell_m), (float)cell_m,
                   SUBCELL_M);
    gpu_draw_screen(program, (gpu_state){GPU_FARTHER, .keeps_depth = true, .blend = GPU_MULTIPLY}, f->stats);
}

static void outline_frozen_camera(land_frame *f) {
    mat4s rays = lens_ray_from_clip(&f->culling_lens);
    glow_point apex = {f->culling_lens.pos, -2, {2, 2, 2, 1}}, ends[4];
    for (int i = 0; i < 4; i++) {
        ends[i] = apex;
        vec3s corner = {{i == 1 || i == 2 ? 1.f : -1.f, i < 2 ? -1.f : 1.f, 1}};
        ends[i].pos = glms_vec3_add(apex.pos, glms_vec3_scale(glms_mat4_mulv3(rays, corner, 0), 160));
    }
    for (int i = 0; i < 4; i++) {
        glow_line(&f->renderer->glow, apex, ends[i]);
        glow_line(&f->renderer->glow, ends[i], ends[(i + 1) % 4]);
    }
}

static void light(land_frame *f) {
    land_renderer *r = f->renderer;
    const land_view *view = f->view;
    bool with_lamps = view->lights.count || f->pass.day.sun.w > 0;
    lighting_end_surfaces(&r->lighting);
    shadow_maps_bind(&r->shadows);
    if (with_lamps) {
        lighting_begin_lamps(&r->lighting);
        point_lights_draw(&r->lamps, &f->lens, f->stats);
    }
    if (is_ring(f) && !view->indoors)
        water_renderer_mark(&r->water, &r->ground, f->hdr, f->stats);
    material_maps_bind(&r->ground.maps);
    lighting_shine(&r->lighting, with_lamps, f->stats);
    if (view->frozen && !view->indoors) {
        draw_cells(f);
        outline_frozen_camera(f);
    }
    if (f->under_water_m > 0)
        water_renderer_draw_from_below(&r->water, f->hdr, f->stats);
    else if (!view->indoors)
        water_renderer_draw(&r->water, &r->ground, f->hdr, f->stats);
    glow_draw(&r->glow, &f->lens, f->stats);
}

bool land_renderer_draw(land_renderer *r, vast_land *land, const land_view *view, const hdr_target *hdr,
                        draw_stats *stats, vast_error *error) {
    land_frame f = {.renderer = r, .land = land, .view = view, .hdr = hdr, .stats = stats};
    r->counts = (land_counts){.lights = view->lights.count};
    r->left_count = 0;
    TRY(land_frame_aim(&f, error));
    TRY(view->indoors || land_frame_cull(&f, error));
    point_lights_choose(&r->lamps, view->lights.items, view->lights.count, view->origin, &f.lens, &r->glow);
    structures_place(&r->structures, view->structures.items, view->structures.count, view->origin);
    gpu_fill_block(BLOCK_OWN, &f.pass, sizeof f.pass);
    lighting_bind_patterns(&r->lighting);
    material_looks_use(&r->materials, vast_pos_to_metres(&f.flat_eye));
    draw_shadows(&f);
    lighting_begin(&r->lighting, hdr);
    lens_use(&f.lens);
    mesh_renderer_draw_pass(&r->structures.renderer, false, stats);
    if (!view->indoors)
        draw_land(&f);
    light(&f);
    return true;
}
