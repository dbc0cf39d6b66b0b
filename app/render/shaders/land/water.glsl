// Level water, which mirrors what is on the screen.
#include "land/pass.glsl"

VARYING vec2 clip;

#ifdef VERTEX
// A plane's depth is linear across the screen, so one triangle over all of it is exact. Above the horizon it is clipped.
void main() {
    clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1;
    gl_Position = vec4(clip, near_m * ray_through(clip).y / min(water_m - eye_altitude, -0.01), 1);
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
    vec3 ray = ray_through(clip), offset = ray * near_m / max(gl_FragCoord.z, 1e-9), direction = normalize(ray);
    vec2 place = ground_place + offset.xz;
    float breeze = smoothstep(0.45, 0.7, texture(noise, place / vec2(2048, 1024)).r);
    vec2 ripples = texture(noise, place / vec2(256, 64)).gb + texture(noise, skew(place) / 128 + wind_phase.w / 256).gb - 1;
    vec3 normal = normalize(vec3(ripples * (0.025 + 0.09 * breeze), 1).xzy);
    vec3 bounce = reflect(direction, normal);
    bounce.y = abs(bounce.y);

    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float deep = min(offset.y - ray.y * near_m / max(texelFetch(depths, pixel, 0).r, 1e-9), clear_water_m);
    vec3 body = displayed(hazed(mix(vec3(0.08, 0.28, 0.18), vec3(0.025, 0.1, 0.095), deep / clear_water_m) * skylight, offset));
    float murk = 1 - deep / clear_water_m, slant = 1 + direction.y;
    vec3 under = mix(body, texelFetch(picture, pixel, 0).rgb, murk * murk * murk);
    float shine = (0.2 + 0.78 * slant * slant * slant) * smoothstep(0, 0.5, deep);
    result = vec4(mix(under, mirrored(offset, bounce), shine) + pow(max(dot(bounce, sun), 0), 900) * sunlight / 3.5, 1);
}
#endif
