#include "render/camera_blur.h"

bool camera_blur_create(camera_blur *blur, quality level, vast_error *error) {
    *blur = (camera_blur){0};
    return program_create("render/shaders/camera_blur.glsl",
                          level == QUALITY_HIGH ? "#define TAPS 32" : "#define TAPS 24", &blur->program, error);
}

GLuint camera_blur_apply(camera_blur *blur, const hdr_target *hdr, const exposure *shot, draw_stats *stats) {
    render_target_resize_for_light(&blur->picture, hdr->width, hdr->height);
    vec3s travel = glms_vec3_sub(shot->now.pos, shot->opening.pos);
    mat4s opening = glms_translate(lens_clip_from_offset(&shot->opening), travel);
    glProgramUniformMatrix4fv(blur->program, 0, 1, GL_FALSE, opening.raw[0]);
    glProgramUniform3fv(blur->program, 1, 1, shot->subject_motion.raw);
    glProgramUniform3f(blur->program, 2, shot->now.near_units / shot->focus, shot->far_blur, shot->clear_radius);
    glProgramUniform3fv(blur->program, 3, 1, glms_vec3_normalize(travel).raw);
    lens_use(&shot->now);
    render_target_use(&blur->picture);
    glDisable(GL_DEPTH_TEST);
    glBindTextures(0, 2, (GLuint[]){hdr->colour, hdr->depth});
    draw_screen(blur->program, stats);
    return blur->picture.texture;
}
