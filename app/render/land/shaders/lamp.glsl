// Adds up point lights. Each is a rectangle of the screen at the depth where its light begins.
#include "render/land/shaders/pass.glsl"

#define EVEN_DEPTH
VARYING vec2 clip;
flat VARYING vec4 ball;
flat VARYING vec3 colour;

#ifdef VERTEX
layout(location = 0) in vec4 lamp_ball; // From the eye, and its radius.
layout(location = 1) in vec4 lamp_colour;
layout(location = 2) in vec4 rectangle;

void main() {
    ball = lamp_ball;
    colour = lamp_colour.rgb;
    clip = mix(rectangle.xy, rectangle.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(clip, lamp_colour.a, 1);
}
#else
EARLY_TESTS
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D depths;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 arm = ball.xyz - lens_ray(clip) * lens_near / max(texelFetch(depths, pixel, 0).r, 1e-9);
    float away_m2 = dot(arm, arm), window = max(1.0 - away_m2 / (ball.w * ball.w), 0.0);
    vec4 surface = texelFetch(normals, pixel, 0);
    float facing = dot(surface.xyz * 2.0 - 1.0, arm) * inversesqrt(dot(arm, arm) + 1e-6);
    result = vec4(colour * mix(max(facing, 0.0), 0.55 + 0.35 * facing, surface.a) * window * window / (1.0 + away_m2), 0);
}
#endif
