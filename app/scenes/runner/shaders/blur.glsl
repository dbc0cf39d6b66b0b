// Motion blur from depth and last frame's view-projection, which is what smears if a shift leaves that matrix behind.
#include "render/shaders/lens.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D lights;
layout(binding = 1) uniform sampler2D depths;
uniform mat4 last_clip_from_offset;
uniform float shutter;
out vec4 result;

// What is nearer than this mostly flies along with the camera.
const float escort_m = 24.0;

void main() {
    float nearness = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r / lens_near;
    vec4 last = last_clip_from_offset * vec4(lens_ray(clip), nearness);
    vec2 streak = clamp(last.xy / max(last.w, 0.01) - clip, -1.0, 1.0) * shutter * step(nearness * escort_m, 1.0);
    vec3 sum = vec3(0);
    for (int i = 0; i < TAPS; i++) {
        vec2 pixel = gl_FragCoord.xy + streak * ((float(i) + 0.5) / float(TAPS) - 0.5) * 0.5 * lens_pixels;
        sum += texelFetch(lights, ivec2(clamp(pixel, vec2(0), lens_pixels - 1.0)), 0).rgb;
    }
    result = vec4(sum / float(TAPS), 1);
}
#endif
