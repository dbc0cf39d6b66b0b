// What the road, the bike and the sky share. Light is worked out in ride space: the straight world, measured from the
// middle of the road beside the bike. Only the vertices are bent, so lights and shadows cannot part from the meshes.
#include "render/shaders/patterns.glsl"
#include "render/shaders/safe.glsl"
#include "vast/bend.glsl"

// The twin of `ride_block` in tunnel_renderer.c.
layout(std140, binding = 0) uniform Ride {
    vast_bend bend;
    vec3 eye;
    float frame_step; // Metres from one frame to the next.
    float bike_x, lean, braking, enclosure;
    vec2 reach;   // Of the track, ahead and behind.
    vec2 heading; // Its cosine and sine.
    vec4 bike_lamp, bike_accent;
    vec4 tones[2 * 8]; // A lamp's colour, then its accent.
};

// As in structure.h.
const float segment_length = 20.0;
const vec2 bar = vec2(0, 6), strip = vec2(7.45, 0.8);
const float wall_x = 8.2, ceiling_y = 6.6;

const vec3 sunset = vec3(0.34, 0, -0.94), moon = vec3(-0.44, 0.36, -0.823);

vec3 to_compass(vec3 way) {
    return vec3(way.x * heading.x - way.z * heading.y, way.y, way.z * heading.x + way.x * heading.y);
}

// The sky with nothing in it, which is also what the fog turns everything into. `way` is a unit vector.
vec3 air(vec3 way) {
    float west = square(square(0.5 + 0.5 * dot(to_compass(way), sunset)));
    float high = 1.0 / square(1.0 + 5.0 * abs(way.y)), low = 1.0 / square(1.0 + 150.0 * way.y * way.y);
    vec3 deep = way.y > 0.0 ? vec3(0.002, 0.005, 0.018) : mix(vec3(0.002, 0.005, 0.018), vec3(0.006, 0.016, 0.034), -way.y);
    return deep + high * mix(vec3(0.02, 0.06, 0.15), vec3(0.11, 0.045, 0.17), west) +
           low * mix(vec3(0.035, 0.02, 0.05), vec3(0.42, 0.1, 0.05), west);
}

// A glowing line along the track at `line`, on a matt surface at `p`.
float line_light(vec2 line, vec3 p, vec3 normal) {
    vec2 towards = line - p.xy;
    return max(dot(normal.xy, towards) + 0.25 * abs(normal.z) * length(towards), 0.0) / (dot(towards, towards) + 0.15);
}

// The same line in a mirror. Seen along the track it is a point, so two dimensions are enough.
float line_glint(vec2 line, float radius, vec3 p, vec2 way, float rough) {
    vec2 towards = line - p.xy;
    float near = inversesqrt(dot(towards, towards) + 1e-4), size = radius * near, width = size + rough;
    return size / width / square(1.0 + (2.0 - 2.0 * dot(way, towards) * near) / (width * width));
}

vec3 mirrored_lights(vec3 p, vec3 ray, float rough, vec3 lamp, vec3 accent) {
    vec2 way = safe_normalize(ray.xy + 1e-6);
    return lamp * 6.0 * line_glint(bar, 0.2, p, way, rough) +
           accent * 7.0 * line_glint(vec2(way.x < 0.0 ? -strip.x : strip.x, strip.y), 0.06, p, way, rough * 0.7);
}

float fresnel(float cosine) {
    float grazing = 1.0 - clamp(cosine, 0.0, 1.0);
    return 0.04 + 0.96 * square(square(grazing)) * grazing;
}
