#include "scenes/galaxy/render/ship_renderer.h"
#include "base/number.h"
#include "scenes/galaxy/render/globe_renderer.h"
#include "scenes/galaxy/render/ship_model.h"

#define LEAST_PX 0.4
#define STARLIGHT VEC3(0.11f, 0.115f, 0.145f)

void ship_renderer_create(ship_renderer *r, quality level) {
    mesh_renderer_create(&r->renderer, level, "scenes/galaxy/shaders/hull.glsl");
    glow_create(&r->flames);
    shape bolts = ship_bolts_shape(), lid = ship_lid_shape(), hull = ship_hull_shape();
    r->bolts = mesh_renderer_upload(&r->renderer, &bolts, false);
    r->lid = mesh_renderer_upload(&r->renderer, &lid, false);
    r->hull = mesh_renderer_upload(&r->renderer, &hull, true);
    instanced_mesh *meshes = r->renderer.meshes.items;
    meshes[r->bolts].program = mesh_renderer_program(&r->renderer, "scenes/galaxy/shaders/hatch.glsl", "#define BOLT");
    meshes[r->lid].program = mesh_renderer_program(&r->renderer, "scenes/galaxy/shaders/hatch.glsl", "");
}

void ship_renderer_destroy(ship_renderer *r) {
    mesh_renderer_destroy(&r->renderer);
    glow_destroy(&r->flames);
}

// The sun, unless the planet hides it, and the planet's own glow from below.
static bool light_of(const sky_view *s, const sight *seen, mesh_light *light, vast_error *error) {
    const globe_facts *port = &seen->ship->port->facts;
    vast_dvec3 port_m;
    vast_dquat unused;
    TRY(sky_view_locate(s, seen->ship->port->frame, &port_m, &unused, error));
    vast_dvec3 above = dvec_scale(dvec_sub(seen->offset_m, port_m), 1 / port->radius_m);
    double clearance =
        vast_dvec3_length(vast_dvec3_along(above, seen->to_sun, -fmin(vast_dvec3_dot(above, seen->to_sun), 0)));
    double shine = (0.55 + 0.45 * vast_dvec3_dot(vast_dvec3_unit(above), seen->to_sun)) / vast_dvec3_dot(above, above);
    *light = (mesh_light){
        .sun = dvec_narrow(vast_dquat_rotate(s->camera.rotation, seen->to_sun)),
        .sun_colour = glms_vec3_scale(globe_renderer_sunlight(seen->system), (float)smoothstep(0.98, 1.04, clearance)),
        .up = dvec_narrow(vast_dquat_rotate(s->camera.rotation, vast_dvec3_unit(above))),
        .sky_colour = STARLIGHT,
        .ground_colour =
            glms_vec3_muladds(glms_vec3_lerp(port->look.light, port->look.air, 0.7f), (float)shine, STARLIGHT)};
    return true;
}

static void add_flames(ship_renderer *r, mat4s matrix, float units, float thrust) {
    enum { PUFFS = 30 };
    for (int side = -1; side <= 1; side += 2)
        for (int i = 0; i < PUFFS; i++) {
            float along = (float)i / PUFFS, power = (0.075f + 0.42f * thrust) * (1 - along) * (1 - along);
            vec3s at = VEC3((float)side * SHIP_NOZZLE.x, SHIP_NOZZLE.y, SHIP_NOZZLE.z + along * (7 + 13 * thrust));
            glow_sprite(&r->flames, (glow_point){glms_mat4_mulv3(matrix, at, 1),
                                                 units * (1.7f - 0.7f * along),
                                                 {0.25f * power, 0.55f * power, 1.5f * power, 0}});
        }
}

bool ship_renderer_draw(ship_renderer *r, const sky_view *s, const sight *seen, const lens *l, draw_stats *stats,
                        vast_error *error) {
    if (sky_view_pixels(s, SHIP_RADIUS_M, seen->at.distance_m) < LEAST_PX)
        return true;
    const vast_origin *origin = &s->camera.origin;
    vast_body body = {.frame = seen->ship->frame};
    TRY_VAST(vast_frames_transfer(s->cosmos->frames, &body, origin->frame, s->camera.time, &body, error));
    mat4s matrix;
    vast_origin_matrix(origin, &body.pos, &body.rotation, (float *)matrix.raw);
    float units = (float)origin->units_per_m;
    vec4s extra = glms_vec4(dvec_narrow(vast_dquat_rotate(vast_dquat_inverse(seen->rotation), seen->to_sun)), units);
    mesh_renderer_add_with(&r->renderer, r->hull, matrix, extra);
    mesh_renderer_add_with(&r->renderer, r->lid, matrix, extra);
    if (sky_view_pixels(s, SHIP_BOLT_M, seen->at.distance_m) > LEAST_PX)
        mesh_renderer_add_with(&r->renderer, r->bolts, matrix, extra);
    mesh_light light;
    TRY(light_of(s, seen, &light, error));
    light.shadow_centre = glms_mat4_mulv3(matrix, SHIP_MIDDLE, 1);
    light.shadow_radius = (float)SHIP_RADIUS_M * units;
    mesh_renderer_draw(&r->renderer, l, &light, stats);
    add_flames(r, matrix, units, (float)ship_thrust(seen->ship));
    return true;
}
