// Blurs each edge along itself, after Lottes, "FXAA", 2009.
#include "render/shaders/safe.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D picture;
out vec4 result;

vec3 at(vec2 pixels) { return textureLod(picture, clip * 0.5 + 0.5 + pixels / vec2(textureSize(picture, 0)), 0.0).rgb; }
float luma(vec3 colour) { return dot(colour, vec3(0.3, 0.59, 0.11)); }

void main() {
    vec3 own = at(vec2(0));
    vec4 corners = vec4(luma(at(vec2(-0.5, -0.5))), luma(at(vec2(0.5, -0.5))), luma(at(vec2(-0.5, 0.5))), luma(at(vec2(0.5, 0.5))));
    float least = min(min(corners.x, corners.y), min(corners.z, corners.w));
    float most = max(max(corners.x, corners.y), max(corners.z, corners.w));
    result = vec4(own, 1);
    if (most - least < 0.04)
        return;
    vec2 along = safe_normalize(vec2(dot(corners, vec4(1, 1, -1, -1)), dot(corners, vec4(-1, 1, -1, 1))) + 1e-6);
    vec2 far = clamp(along / (8.0 * min(abs(along.x), abs(along.y)) + 1e-6), -2.0, 2.0);
    vec3 narrow = (at(along * 0.5) + at(along * -0.5)) / 2.0, wide = (narrow + (at(far * 2.0) + at(far * -2.0)) / 2.0) / 2.0;
    result.rgb = luma(wide) < least || luma(wide) > most ? narrow : wide;
}
#endif
