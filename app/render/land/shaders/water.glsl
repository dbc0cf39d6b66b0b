// Water, which mirrors what is on the screen. A smaller run with SEARCH first finds how far off that is. In a ring the
// water is no plane, so a run with MASK marks its pixels.
#include "render/land/shaders/pass.glsl"
#include "render/shaders/safe.glsl"

#if defined(RING) || defined(SEARCH)
#define EVEN_DEPTH
#endif
VARYING vec2 clip;

#ifdef VERTEX
// A plane's depth is linear across the screen, so one triangle over all of it is exact. Above the horizon it is clipped.
void main() {
    clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
#ifdef RING
    gl_Position = vec4(clip, 1, 1);
#else
    gl_Position = vec4(clip, lens_near * lens_ray(clip).y / min(water_m - eye_altitude, -0.01), 1);
#endif
}
#else
layout(binding = 2) uniform sampler2D depths;
out vec4 result;

// The search hands on how far it went as a share of the way from 12 m to 30 km, in the logarithm.
float searched_m(float share) { return 12.0 * pow(30000.0 / 12.0, share); }

vec2 uv_of(vec4 point) { return point.xy / point.w * 0.5 + 0.5; }

// Where a ray from the eye meets the water.
vec3 surface_along(vec3 ray) {
#ifdef RING
    return safe_normalize(ray) * crossings(safe_normalize(ray), ring_m - water_m).y;
#else
    return ray * min(water_m - eye_altitude, -0.01) / min(ray.y, -1e-7);
#endif
}

#if defined(MASK)
void main() {
    vec3 ray = lens_ray(clip), offset = surface_along(ray);
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
    if (length(offset) * depth > length(ray) * lens_near || offset.z < ends.x || offset.z > ends.y)
        discard;
}
#elif defined(SEARCH)
#ifdef COARSE
const int steps = 14, halvings = 3;
#else
const int steps = 40, halvings = 3;
#endif

// Only what lies beyond the water's own pixel can be in the way.
bool is_behind(vec4 point, float start_w) {
    float depth = textureLod(depths, uv_of(point), 0.0).r;
    return depth * point.w > lens_near && depth * start_w < lens_near;
}

void main() {
    vec3 offset = surface_along(lens_ray(clip));
    vec4 start = clip_from_offset * vec4(offset, 1), along = clip_from_offset * vec4(reflect(safe_normalize(offset), land_axes(offset)[1]), 0);
    float share = 0.0, stride = 1.0 / float(steps);
    while (share < 1.0 && !is_behind(start + along * searched_m(share), start.w))
        share += stride;
    for (int i = 0; i < halvings; i++) {
        stride /= 2.0;
        share -= is_behind(start + along * searched_m(share - stride), start.w) ? stride : 0.0;
    }
    result = vec4(share);
}
#else
#include "render/land/shaders/air.glsl"
EARLY_TESTS
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D found;

// Lights are mixed on a scale like the eye's, from 0 to 1, so that a bright sky does not drown the water's own colour.
vec3 eased(vec3 light) { return light / (light + 0.3); }
vec3 uneased(vec3 level) { return 0.3 * level / max(1.0 - level, 0.02); }

vec3 mirrored(vec3 offset, vec3 direction) {
    vec4 end = clip_from_offset * vec4(offset + direction * searched_m(textureLod(found, clip * 0.5 + 0.5, 0.0).r), 1);
    vec2 uv = uv_of(end);
    return mix(eased(clear_sky(direction)), eased(textureLod(picture, uv, 0.0).rgb), end.w > 0.0 ? 1.0 - smoothstep(0.94, 1.02, uv.y) : 0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 ray = lens_ray(clip), direction = safe_normalize(ray), offset = surface_along(ray);
    vec3 bed = ray * lens_near / max(texelFetch(depths, pixel, 0).r, 1e-9);
#ifdef RING
    float deep = clamp(length(from_axis(bed)) - (ring_m - water_m), 0.0, clear_water_m);
    // Overhead, lakes shine with the light of the axis, and mirror too little of the screen to show.
    float far = smoothstep(900.0, 2600.0, length(offset));
#else
    float deep = min(offset.y - bed.y, clear_water_m), far = 0.0;
#endif
    mat3 axes = land_axes(offset);
    vec2 place = land_place(offset).xz;
    float breeze = smoothstep(0.45, 0.7, texture(noise, place / vec2(2048, 1024)).r);
    vec2 ripples = texture(noise, place / vec2(256, 64)).gb + texture(noise, skew(place) / 128.0 + wind_phase.w / 256.0).gb - 1.0;
    vec3 arriving = direction * axes, bounce = reflect(arriving, safe_normalize(vec3(ripples * (0.025 + 0.09 * breeze), 1).xzy));
    bounce.y = abs(bounce.y);

    vec3 own = mix(vec3(0.08, 0.28, 0.18), vec3(0.025, 0.1, 0.095), deep / clear_water_m);
    float murk = 1.0 - deep / clear_water_m, slant = 1.0 + arriving.y;
    own += far * vec3(0.035, 0.09, 0.15) * (0.6 + 0.7 * breeze + 1.5 * slant * slant * slant);
    vec3 under = mix(eased(hazed(own * skylight, offset)), eased(texelFetch(picture, pixel, 0).rgb), murk * murk * murk);
    float shine = (0.2 + 0.78 * slant * slant * slant) * smoothstep(0.0, 0.5, deep) * (1.0 - far);
    result = vec4(uneased(mix(under, mirrored(offset, axes * bounce), shine) + pow(max(dot(bounce, sun), 0.0), 900.0) * (1.0 - far) * sunlight / 3.5), 1);
}
#endif
#endif
