#include "render/land/point_lights.h"
#include "base/vector.h"
#include "render/land/pass.h"

// The depth test spares what is in front of a light, and the stencil what is behind the end of its tier.
static const float tier_ends_m[LAMP_TIERS] = {1e9f, 100, 42};

bool point_lights_create(point_lights *l, vast_error *error) {
    static const uint16_t indices[] = {0, 1, 2, 2, 1, 3};
    GLuint buffer;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, sizeof indices, indices, GL_STATIC_DRAW);
    for (int tier = 0; tier < LAMP_TIERS; tier++) {
        draw_batch_create(&l->quads[tier]);
        glVertexArrayElementBuffer(l->quads[tier].layout, buffer);
    }
    return program_create("render/land/shaders/lamp.glsl", "", &l->program, error) &&
           program_create("render/land/shaders/beyond.glsl", "", &l->beyond_program, error);
}

void point_lights_destroy(point_lights *l) {
    for (int tier = 0; tier < LAMP_TIERS; tier++)
        draw_batch_destroy(&l->quads[tier]);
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
        draw_batch_add(&l->quads[tier], (draw_command){6, 1, 0, 0, 0},
                       &(draw_record){{offset.x, offset.y, offset.z, light->radius_m, colour.x, colour.y, colour.z,
                                       depth, x.x, y.x, x.y, y.y}});
        // Halos go on the finished picture, so they must stay well under white.
        colour = glms_vec3_divs(colour, 2.2f * (4 + glms_vec3_max(colour)));
        glow_sprite(halos, (glow_point){pos, light->halo_m, {colour.x, colour.y, colour.z, 0}});
    }
}

static void mark_beyond(const point_lights *l, float depth, draw_stats *stats) {
    pass_begin_marking(STENCIL_BEYOND_LAMPS);
    glProgramUniform1f(l->beyond_program, 0, depth);
    draw_screen(l->beyond_program, stats);
    pass_end_marking();
    glStencilFunc(GL_EQUAL, 0, STENCIL_BEYOND_LAMPS);
}

void point_lights_draw(point_lights *l, const lens *camera, draw_stats *stats) {
    glEnable(GL_STENCIL_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    for (int tier = 0; tier < LAMP_TIERS; tier++) {
        if (!l->quads[tier].commands.count)
            continue;
        mark_beyond(l, camera->near_units / tier_ends_m[tier], stats);
        glUseProgram(l->program);
        draw_batch_flush(&l->quads[tier], GL_UNSIGNED_SHORT, stats);
    }
    glDisable(GL_BLEND);
    glDisable(GL_STENCIL_TEST);
}
