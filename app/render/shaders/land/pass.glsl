// The twin of `pass` in render/land/pass.h.
layout(std140, binding = 0) uniform Pass {
    mat4 clip_from_eye;
    mat4 ray_from_clip;
    mat4 shadow_from_eye[4];
    vec4 texel_m;
    vec3 eye;
    float eye_altitude;
    vec2 ground_place; // Patterns on the ground must repeat within 16,384 m,
    vec2 cloud_place;  // and those of the clouds within 131,072 m.
    float plants_m, water_m, rock_m, snow_m;
    vec4 wind_phase;
    float near_m, pixel_angle, mist, grass_m;
    // A `daylight`.
    vec3 sun; // Or the moon.
    float night;
    vec3 sunlight;
    float turn_of_sky;
    vec3 skylight;
    vec3 zenith;
    vec3 horizon;
    vec3 sunward_horizon;
};

const vec3 wind_direction = vec3(0.8, 0, 0.6);
// Nothing shows through more water than this.
const float clear_water_m = 6;

layout(binding = 4) uniform sampler2D noise;

// Turns by 27° and grows by √5, and yet keeps a pattern's period.
vec2 skew(vec2 p) { return vec2(2 * p.x + p.y, 2 * p.y - p.x); }

// Its length along the view is 1.
vec3 ray_through(vec2 clip) { return mat3(ray_from_clip) * vec3(clip, 1); }

// The land's shape, for a point at an offset from the eye: where it is on the map, with its altitude in y, and the
// map's axes there. Nothing else but the sky and the water takes +Y to be up.
vec3 land_place(vec3 offset) { return vec3(ground_place.x, eye_altitude, ground_place.y) + offset; }
mat3 land_axes(vec3 offset) { return mat3(1); }

// Jimenez's interleaved gradient noise (2014).
float dither(vec2 pixel) { return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); }
