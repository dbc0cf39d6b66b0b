// Motion blur and depth of field in one gather. The HDR target's alpha is 1 on the subject, which moves by itself.
#include "render/shaders/patterns.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
#include "render/shaders/lens.glsl"
layout(binding = 0) uniform sampler2D colours;
layout(binding = 1) uniform sampler2D depths;
uniform mat4 opening_clip_from_offset; // The lens as it was when the shutter opened.
uniform vec3 subject_motion;
uniform vec3 focus; // The depth that is sharp, the blur's radius at infinity, and the clear radius.
uniform vec3 travel; // A unit vector along the lens's path.
out vec4 result;

// How far over the picture, from 0 to 1, the point at this depth moves while the shutter is open.
vec2 streak(vec3 ray, float depth, float subject) {
    vec4 was = opening_clip_from_offset * vec4(ray * lens_near - subject_motion * (subject * depth), depth);
    vec2 moved = (clip - was.xy / max(was.w, 0.2 * lens_near)) / 2.0;
    return moved * min(1.0, 0.25 / (length(moved) + 1e-9));
}

void main() {
    vec2 uv = clip * 0.5 + 0.5;
    vec4 own = texelFetch(colours, ivec2(gl_FragCoord.xy), 0);
    float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
    vec3 ray = lens_ray(clip);
    // Something nearer may sweep over this pixel, but nothing nearer than the clear space round the path.
    float nearest = max(depth, lens_near * length(cross(ray, travel)) / focus.z * (1.0 - own.a));
    vec2 own_streak = streak(ray, depth, own.a), longest = streak(ray, nearest, own.a);
    vec2 radius = focus.y * min(abs(1.0 - depth / focus.x), 3.0) * vec2(lens_pixels.y / lens_pixels.x, 1);

    float jitter = dither(gl_FragCoord.xy);
    vec2 turn = vec2(cos(jitter * 6.283), sin(jitter * 6.283));
    const mat2 golden_turn = mat2(-0.7374, 0.6755, -0.6755, -0.7374);
    vec4 sum = vec4(own.rgb, 1) * 0.01;
    for (int i = 0; i < TAPS; i++, turn = golden_turn * turn) {
        float share = (float(i) + jitter) / float(TAPS) - 0.5;
        vec2 spot = uv + turn * radius * sqrt(fract((float(i * 7) + 0.5) / float(TAPS))), far_tap = spot + longest * share;
        float there = textureLod(depths, far_tap, 0.0).r;
        bool sweeps_over = there > 1.5 * depth && there > 2.0 * abs(share) * nearest;
        vec4 tap = textureLod(colours, sweeps_over ? far_tap : spot + own_streak * share, 0.0);
        // The subject does not smear the world.
        sum += vec4(tap.rgb, 1) * max(1.0 - 8.0 * (tap.a - own.a), 0.0) / (1.0 + 8.0 * max(own.a - tap.a, 0.0));
    }
    result = vec4(sum.rgb / sum.a, 1);
}
#endif
