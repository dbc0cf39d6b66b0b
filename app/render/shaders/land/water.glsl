// Water, which mirrors what is on the screen. In a ring it is no plane, so a run with MASK first marks its pixels.
#include "land/pass.glsl"

VARYING vec2 clip;

#ifdef VERTEX
// A plane's depth is linear across the screen, so one triangle over all of it is exact. Above the horizon it is clipped.
void main() {
    clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1;
#ifdef RING
    gl_Position = vec4(clip, 1, 1);
#else
    gl_Position = vec4(clip, near_m * ray_through(clip).y / min(water_m - eye_altitude, -0.01), 1);
#endif
}
#elif defined(MASK)
layout(binding = 2) uniform sampler2D depths;

void main() {
    vec3 ray = ray_through(clip), offset = normalize(ray) * crossings(normalize(ray), ring_m - water_m).y;
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
    if (length(offset) * depth > length(ray) * near_m || offset.z < ends.x || offset.z > ends.y)
        discard;
}
#else
#include "land/air.glsl"
layout(early_fragment_tests) in;
layout(binding = 0) uniform sampler2D picture;
layout(binding = 2) uniform sampler2D depths;
out vec4 result;

#ifdef COARSE
const int steps = 12, halvings = 3;
#else
const int steps = 40, halvings = 4;
#endif

vec2 uv_of(vec4 point) { return point.xy / point.w * 0.5 + 0.5; }

// Only what lies beyond the water's own pixel can be in the way.
bool is_behind(vec4 point, float start_w) {
    float depth = textureLod(depths, uv_of(point), 0).r;
    return depth * point.w > near_m && depth * start_w < near_m;
}

vec3 mirrored(vec3 offset, vec3 direction) {
    vec4 start = clip_from_eye * vec4(offset, 1), along = clip_from_eye * vec4(direction, 0);
    float growth = pow(30000.0 / 12, 1.0 / steps), before = 0, after = 12;
    for (int i = 0; i < steps && !is_behind(start + along * after, start.w); i++) {
        before = after;
        after *= growth;
    }
    for (int i = 0; i < halvings; i++) {
        float middle = (before + after) / 2;
        if (is_behind(start + along * middle, start.w))
            after = middle;
        else
            before = middle;
    }
    vec4 end = start + along * after;
    vec2 uv = uv_of(end);
    return mix(displayed(clear_sky(direction)), textureLod(picture, uv, 0).rgb, end.w > 0 ? smoothstep(1.02, 0.94, uv.y) : 0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 ray = ray_through(clip), direction = normalize(ray), bed = ray * near_m / max(texelFetch(depths, pixel, 0).r, 1e-9);
#ifdef RING
    vec3 offset = direction * crossings(direction, ring_m - water_m).y;
    float deep = clamp(length(from_axis(bed)) - (ring_m - water_m), 0, clear_water_m);
    // Overhead, lakes shine with the light of the axis, and mirror too little of the screen to show.
    float far = smoothstep(900, 2600, length(offset));
#else
    vec3 offset = ray * near_m / max(gl_FragCoord.z, 1e-9);
    float deep = min(offset.y - bed.y, clear_water_m), far = 0;
#endif
    mat3 axes = land_axes(offset);
    vec2 place = land_place(offset).xz;
    float breeze = smoothstep(0.45, 0.7, texture(noise, place / vec2(2048, 1024)).r);
    vec2 ripples = texture(noise, place / vec2(256, 64)).gb + texture(noise, skew(place) / 128 + wind_phase.w / 256).gb - 1;
    vec3 arriving = direction * axes, bounce = reflect(arriving, normalize(vec3(ripples * (0.025 + 0.09 * breeze), 1).xzy));
    bounce.y = abs(bounce.y);

    vec3 own = mix(vec3(0.08, 0.28, 0.18), vec3(0.025, 0.1, 0.095), deep / clear_water_m) + far * vec3(0.03, 0.16, 0.3) * (1 + 0.3 * breeze);
    float murk = 1 - deep / clear_water_m, slant = 1 + arriving.y;
    vec3 under = mix(displayed(hazed(own * skylight, offset)), texelFetch(picture, pixel, 0).rgb, murk * murk * murk);
    float shine = (0.2 + 0.78 * slant * slant * slant) * smoothstep(0, 0.5, deep) * (1 - far);
    result = vec4(mix(under, mirrored(offset, axes * bounce), shine) + pow(max(dot(bounce, sun), 0), 900) * (1 - far) * sunlight / 3.5, 1);
}
#endif
