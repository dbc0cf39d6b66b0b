#include "render/camera_blur.h"

void camera_blur_create(camera_blur *blur, quality level) {
    *blur = (camera_blur){.program = gpu_program_create("render/shaders/camera_blur.glsl",
                                                        level == QUALITY_HIGH ? "#define TAPS 32" : "#define TAPS 24")};
}

void camera_blur_destroy(camera_blur *blur) {
    gpu_program_destroy(blur->program);
    render_target_destroy(&blur->picture);
    *blur = (camera_blur){0};
}

const gpu_texture *camera_blur_apply(camera_blur *blur, const hdr_target *hdr, const exposure *shot,
                                     draw_stats *stats) {
    render_target_resize_for_light(&blur->picture, hdr->width, hdr->height);
    vec3s travel = glms_vec3_sub(shot->now.pos, shot->opening.pos);
    mat4s opening = glms_translate(lens_clip_from_offset(&shot->opening), travel);
    GPU_SET_ARRAY(blur->program, "opening_clip_from_offset", opening.raw);
    GPU_SET_ARRAY(blur->program, "subject_motion", shot->subject_motion.raw);
    GPU_SET_FLOATS(blur->program, "focus", shot->now.near_units / shot->focus, shot->far_blur, shot->clear_radius);
    GPU_SET_ARRAY(blur->program, "travel", glms_vec3_normalize(travel).raw);
    lens_use(&shot->now);
    render_target_use(&blur->picture);
    gpu_bind_texture(0, hdr->colour);
    gpu_bind_texture(1, hdr->depth);
    gpu_draw_screen(blur->program, (gpu_state){0}, stats);
    return blur->picture.texture;
}
