// The twin of `pass` in render/land/pass.h.
layout(std140, binding = 0) uniform Pass {
    mat4 clip_from_eye;
    mat4 ray_from_clip;
    mat4 shadow_from_eye[3];
    vec4 texel_m;
    vec3 eye;
    float eye_altitude;
    vec3 sun;
    float near_m;
    vec2 ground_place; // Patterns on the ground must repeat within 16,384 m,
    vec2 cloud_place;  // and those of the clouds within 131,072 m.
    float plants_m, water_m, rock_m, snow_m;
};

layout(binding = 4) uniform sampler2D noise;

// Turns by 27° and grows by √5, and yet keeps a pattern's period.
vec2 skew(vec2 p) { return vec2(2 * p.x + p.y, 2 * p.y - p.x); }

// Its length along the view is 1.
vec3 ray_through(vec2 clip) { return mat3(ray_from_clip) * vec3(clip, 1); }
