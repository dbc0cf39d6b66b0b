// The twin of `pass` in render/land/pass.h.
#include "render/shaders/lens.glsl"
#include "render/shaders/patterns.glsl"
#include "render/shaders/safe.glsl"

layout(std140, binding = 0) uniform Pass {
    mat4 shadow_from_eye[4];
    vec4 texel_m;
    vec2 ground_place; // Patterns on the ground must repeat within 16,384 m,
    vec2 cloud_place;  // and those of the clouds within 131,072 m.
    float plants_m, under_water_m, rock_m, snow_m;
    vec4 wind_phase;
    float eye_altitude, unused, mist, grass_m;
    // With RING.
    vec2 eye_down;        // From the axis, as a unit vector.
    float ring_m, turn_m; // Its radius, and how far patterns move in a radian.
    vec2 ends;            // The z of the far wall and of the near, from the eye.
    vec2 portal;          // In the near wall: its y from the axis, and its radius.
    // A `day_lights`.
    vec3 sun; // Or the moon. It is in the map's axes.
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
const float clear_water_m = 6.0;

// The ground says how far it is above water in place of its leafiness. Lamps take it for that, so it is kept small.
const float shore_m = 3.0;
float shore_code(float above_water_m) { return clamp((shore_m - above_water_m) / 10.0, 0.0, 0.4); }
float above_water_m_of(float code) { return shore_m - 10.0 * code; }

layout(binding = 4) uniform sampler2D noise;

// Turns by 27° and grows by √5, and yet keeps a pattern's period.
vec2 skew(vec2 p) { return vec2(2.0 * p.x + p.y, 2.0 * p.y - p.x); }

// The land's shape, for a point at an offset from the eye: that offset on the map, where the point is there, with its
// altitude in y, and the map's axes there.
#ifdef RING
vec2 from_axis(vec3 offset) { return eye_down * (ring_m - eye_altitude) + offset.xy; }
float map_x(vec2 radial) {
    return ground_place.x + turn_m * safe_atan(eye_down.x * radial.y - eye_down.y * radial.x, dot(eye_down, radial));
}
// No radius is taken from another, and a small angle is not left to the GPU's atan, so near the eye it is exact.
vec3 land_offset(vec3 offset) {
    float from = ring_m - eye_altitude, down = dot(eye_down, offset.xy), aside = eye_down.x * offset.y - eye_down.y * offset.x;
    float slope = aside / max(from + down, 1e-6);
    float angle = abs(slope) < 0.1 && from + down > 0.0 ? slope * (1.0 - slope * slope * (1.0 / 3.0 - slope * slope / 5.0)) : safe_atan(aside, from + down);
    return vec3(ring_m * angle, -(down * (2.0 * from + down) + aside * aside) / (from + length(from_axis(offset))), offset.z);
}
vec3 land_place(vec3 offset) {
    return vec3(map_x(from_axis(offset)), ring_m - length(from_axis(offset)), ground_place.y + offset.z);
}
mat3 land_axes(vec3 offset) {
    vec2 up = -safe_normalize(from_axis(offset) + 1e-6);
    return mat3(up.y, -up.x, 0, up, 0, 0, 0, 1);
}
// How far along a unit ray it enters and leaves a cylinder round the axis. Both are the same if it misses.
vec2 crossings(vec3 direction, float radius) {
    float from = ring_m - eye_altitude, level = max(dot(direction.xy, direction.xy), 1e-12), along = -from * dot(eye_down, direction.xy);
    return (along + vec2(-1, 1) * sqrt(max(along * along + level * (radius - from) * (radius + from), 0.0))) / level;
}
#else
vec3 land_offset(vec3 offset) { return offset; }
vec3 land_place(vec3 offset) { return vec3(ground_place.x, eye_altitude, ground_place.y) + offset; }
mat3 land_axes(vec3 offset) { return mat3(1); }
#endif
vec3 sun_at(vec3 offset) { return land_axes(offset) * sun; }
