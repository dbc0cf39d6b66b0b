#include "render/land/point_lights.h"
#include "base/vector.h"
#include "render/land/pass.h"

// The depth test spares what is in front of a light, and the stencil what is behind the end of its tier.
static const float tier_ends_m[LAMP_TIERS] = {1e9f, 100, 42};

static const gpu_layout layout = {sizeof(lamp_quad),
                                  1,
                                  {{0, 4, offsetof(lamp_quad, ball), GPU_FLOAT},
                                   {1, 4, offsetof(lamp_quad, colour_and_depth), GPU_FLOAT},
                                   {2, 4, offsetof(lamp_quad, rectangle), GPU_FLOAT}}};

void point_lights_create(point_lights *l) {
    *l = (point_lights){.buffer = gpu_buffer_create(GPU_VERTICES, NULL, 0),
                        .program = gpu_program_create("render/land/shaders/lamp.glsl", ""),
                        .beyond_program = gpu_program_create("render/land/shaders/beyond.glsl", "")};
}

void point_lights_destroy(point_lights *l) {
    for (int tier = 0; tier < LAMP_TIERS; tier++)
        free(l->quads[tier].items);
    gpu_buffer_destroy(l->buffer);
    gpu_program_destroy(l->program);
    gpu_program_destroy(l->beyond_program);
}

// Where on one axis of the screen a ball begins and ends, from its tangents. `edge` is the slope of the screen's edge.
static vec2s span_of(float aside, float ahead, float radius, float edge) {
    float away = hypotf(aside, ahead), middle = atan2f(aside, ahead), limit = atanf(edge);
    if (away <= radius)
        return (vec2s){{-1, 1}};
    float half = asinf(radius / away);
    return (vec2s){
        {tanf(glm_clamp(middle - half, -limit, limit)) / edge, tanf(glm_clamp(middle + half, -limit, limit)) / edge}};
}

// A bright heart in a faint rim, since the tone curve would make one sprite a disc. However bright the light is, its
// halo is not.
static void add_halo(glow *halos, vec3s pos, const point_light *light) {
    vec3s heart = glms_vec3_divs(light->colour, 1.2f * (4 + glms_vec3_max(light->colour))),
          rim = glms_vec3_divs(heart, 9);
    glow_sprite(halos, (glow_point){pos, 0.6f * light->halo_m, {heart.r, heart.g, heart.b, 0}});
    glow_sprite(halos, (glow_point){pos, light->halo_m, {rim.r, rim.g, rim.b, 0}});
}

void point_lights_choose(point_lights *l, const point_light *lights, size_t count, const vast_origin *origin,
                         const lens *camera, glow *halos) {
    float edge = tanf(camera->fov / 2);
    for (size_t i = 0; i < count; i++) {
        const point_light *light = &lights[i];
        vec3s pos = dvec_narrow(vast_origin_to_view(origin, &light->pos)), offset = glms_vec3_sub(pos, camera->pos),
              seen = glms_quat_rotatev(glms_quat_conjugate(camera->rotation), offset), colour = light->colour;
        vec2s x = span_of(seen.x, -seen.z, light->radius_m, edge * camera->aspect),
              y = span_of(seen.y, -seen.z, light->radius_m, edge);
        if (x.x >= x.y || y.x >= y.y)
            continue;
        float depth = camera->near_units / fmaxf(-seen.z - light->radius_m, camera->near_units);
        int tier = LAMP_TIERS - 1;
        while (tier && light->radius_m - seen.z > tier_ends_m[tier])
            tier--;
        PUSH(l->quads[tier], (lamp_quad){{offset.x, offset.y, offset.z, light->radius_m},
                                         {colour.x, colour.y, colour.z, depth},
                                         {x.x, y.x, x.y, y.y}});
        add_halo(halos, pos, light);
    }
}

void point_lights_draw(point_lights *l, const lens *camera, draw_stats *stats) {
    const gpu_state marking = {.keeps_depth = true, .channels = GPU_NO_COLOUR, .marks = STENCIL_BEYOND_LAMPS},
                    adding = {.keeps_depth = true, .blend = GPU_ADD, .where_unmarked = STENCIL_BEYOND_LAMPS};
    for (int tier = 0; tier < LAMP_TIERS; tier++) {
        size_t count = l->quads[tier].count;
        if (!count)
            continue;
        GPU_SET_FLOATS(l->beyond_program, "depth", camera->near_units / tier_ends_m[tier]);
        gpu_draw_screen(l->beyond_program, marking, stats);
        gpu_buffer_replace(l->buffer, l->quads[tier].items, count * sizeof(lamp_quad));
        gpu_draw_triangles(&(gpu_draw){l->program, adding, .instances = {&layout, l->buffer, 0}, .strip = true}, 4,
                           count, stats);
        l->quads[tier].count = 0;
    }
}
