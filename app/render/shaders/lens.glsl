// What lens_use sets. An offset is a point of view space less `lens_pos`.
#ifndef LENS_GLSL
#define LENS_GLSL
layout(std140, binding = 1) uniform Lens {
    mat4 clip_from_offset;
    mat4 lens_ray_from_clip;
    vec3 lens_pos;
    float lens_near;
    vec2 lens_pixels;
    float lens_pixel_angle;
};

// Its length along the view is 1.
vec3 lens_ray(vec2 clip) { return mat3(lens_ray_from_clip) * vec3(clip, 1); }
#endif
