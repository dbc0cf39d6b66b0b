// Draws a frame: shadows, surfaces, light.
#include "render/land/land_frame.h"
#include "base/vector.h"

#define SUBCELL_M 32

static void use_pass(land_frame *p, mat4s clip_from_eye) {
    p->pass.clip_from_eye = clip_from_eye;
    uniforms_set(0, &p->pass, sizeof p->pass);
}

static void draw_loose(land_frame *p, plants_style style) {
    for (size_t i = 0; i < p->view->loose.count; i++)
        plant_renderer_draw_loose(&p->o->plants, &p->view->loose.items[i], p->view->origin, style, p->stats);
}

static void draw_shadows(land_frame *p) {
    land_renderer *o = p->o;
    const land_view *view = p->view;
    for (int i = 0; i < CASCADES; i++) {
        if (!p->due[i])
            continue;
        shadows_begin(&o->shadows, i);
        use_pass(p, p->pass.shadow_from_eye[i]);
        if (p->casters[i]) {
            plant_renderer_draw(&o->plants, p->casters[i], glms_vec3_negate(glms_vec3(p->pass.day.sun)),
                                i ? PLANTS_CAST_BILLBOARDS : PLANTS_CAST_MESHES, p->stats);
            props_draw(&o->props, view->props.items, view->props.count, view->origin, true, p->stats);
        }
        if (i < o->level->live_cascades)
            draw_loose(p, PLANTS_CAST_MESHES);
        terrain_renderer_draw(&o->ground, i, o->desc.layout, p->stats);
    }
}

// A plant that is in an earlier list fails the depth test, and so keeps that list's colour.
static void draw_stained(land_frame *p) {
    land_renderer *o = p->o;
    const vast_visible *casters = p->casters[PLANT_CASCADES - 1];
    plant_renderer_draw(&o->plants, &p->lists.camera, p->ahead, PLANTS_BY_LOD, p->stats);
    plant_renderer_draw(&o->plants, &p->lists.occluded, p->ahead, PLANTS_OCCLUDED, p->stats);
    plant_renderer_draw(&o->plants, casters, p->ahead, PLANTS_SHADOW_ONLY, p->stats);
    o->counts.casting = casters->plant_count;
    o->counts.occluded = p->lists.occluded.plant_count;
}

static void draw_land(land_frame *p) {
    land_renderer *o = p->o;
    draw_loose(p, PLANTS_SEEN);
    if (p->view->frozen)
        draw_stained(p);
    else
        plant_renderer_draw(&o->plants, &p->lists.camera, p->ahead, PLANTS_SEEN, p->stats);
    grass_renderer_draw(&o->grass, p->stats);
    lighting_begin_ground();
    terrain_renderer_draw(&o->ground, GROUND_SEEN, o->desc.layout, p->stats);
}

static void draw_cells(land_frame *p) {
    double cell_m = p->o->desc.layout->cell_m;
    glProgramUniform4f(p->o->cells_program, 0, wrapped(p->place.x, 2 * cell_m), wrapped(p->place.z, 2 * cell_m),
                       (float)cell_m, SUBCELL_M);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_COLOR, GL_ZERO);
    glDepthFunc(GL_LESS);
    draw_screen(p->o->cells_program, p->stats);
    glDepthFunc(GL_GREATER);
    glDisable(GL_BLEND);
}

static void outline_frozen_camera(land_frame *p) {
    mat4s rays = lens_ray_from_clip(&p->culling_lens);
    glow_point apex = {p->culling_lens.pos, -2, {1, 1, 1, 1}}, ends[4];
    for (int i = 0; i < 4; i++) {
        ends[i] = apex;
        vec3s corner = {{i == 1 || i == 2 ? 1.f : -1.f, i < 2 ? -1.f : 1.f, 1}};
        ends[i].pos = glms_vec3_add(apex.pos, glms_vec3_scale(glms_mat4_mulv3(rays, corner, 0), 160));
    }
    for (int i = 0; i < 4; i++) {
        glow_line(&p->o->glow, apex, ends[i]);
        glow_line(&p->o->glow, ends[i], ends[(i + 1) % 4]);
    }
}

static void light(land_frame *p, const render_target *target) {
    land_renderer *o = p->o;
    const land_view *view = p->view;
    bool with_lamps = view->lights.count || p->pass.day.sun.w > 0;
    glBindTextureUnit(UNIT_SHADOWS, o->shadows.texture);
    if (with_lamps) {
        lighting_begin_lamps(&o->lighting);
        point_lights_draw(&o->lamps, &p->lens, p->stats);
    }
    lighting_shine(&o->lighting, with_lamps, p->stats);
    if (view->frozen && !view->indoors) {
        draw_cells(p);
        outline_frozen_camera(p);
    }
    if (isfinite(o->desc.climate.water_m) && !view->indoors)
        lighting_add_water(&o->lighting, p->stats);
    glow_draw(&o->glow, &p->lens, p->stats);
    lighting_finish(&o->lighting, target);
}

bool land_renderer_draw(land_renderer *o, vast_land *land, const land_view *view, const render_target *target,
                        draw_stats *stats, vast_error *error) {
    land_frame p = {.o = o, .land = land, .view = view, .stats = stats};
    o->counts = (land_counts){.lights = view->lights.count};
    TRY(culling_watch(&o->culling, vast_land_terrain(land), error) && land_frame_aim(&p, target, error));
    glEnable(GL_DEPTH_TEST);
    glBindTextureUnit(UNIT_SHADOWS, 0);
    lighting_bind_patterns(&o->lighting);
    point_lights_choose(&o->lamps, view->lights.items, view->lights.count, view->origin, &p.lens, &o->glow);
    TRY(view->indoors || land_frame_cull(&p, error));
    draw_shadows(&p);
    lighting_begin(&o->lighting, (int)lroundf(p.lens.height_px * p.lens.aspect), (int)p.lens.height_px);
    use_pass(&p, lens_clip_from_offset(&p.lens));
    props_draw(&o->props, view->props.items, view->props.count, view->origin, false, stats);
    if (!view->indoors)
        draw_land(&p);
    light(&p, target);
    return true;
}
