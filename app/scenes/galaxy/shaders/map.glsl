// Bakes the galaxy as seen from above: the smooth shape, torn into clouds. It stores the roots of old stars, young
// stars, dust and glowing gas, since a byte would not hold their range.
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
#include "scenes/galaxy/shaders/noise.glsl"
layout(binding = 0) uniform sampler2D shape; // A spiral_sample.
const uint seed = uint(SEED);
uniform float radius_kly;
out vec4 result;

float fractal(vec2 p, int octaves, float gain, uint salt) {
    float sum = 0.0, weight = 1.0;
    for (int i = 0; i < octaves; i++, weight *= gain, p = mat2(1.6, 1.2, -1.2, 1.6) * p + 0.3)
        sum += weight * gradient_noise(vec3(p, 0), 4096, seed + salt + uint(i), 4);
    return sum;
}

// The disc turns faster within, which draws every cloud out along the arms.
vec2 sheared(vec2 p, float winding) {
    float angle = winding * log(length(p) + 1.0);
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * p;
}

// Round knots of many sizes, at most one to a square.
float knots(vec2 p, float chance, uint salt) {
    vec3 luck = hash3(ivec3(floor(p), 0), seed + salt), more = hash3(ivec3(floor(p), 1), seed + salt);
    vec2 off = (fract(p) - 0.3 - 0.4 * luck.xy) / (0.13 + 0.17 * more.x * more.x);
    float inside = max(1.0 - dot(off, off), 0.0);
    return smoothstep(0.0, 0.1, chance - luck.z) * inside * inside * (0.3 + more.y);
}

void main() {
    vec2 p = clip * radius_kly;
    vec2 ragged = vec2(fractal(p / 2.6, 4, 0.6, 10u), fractal(p / 2.6, 4, 0.6, 20u));
    vec4 smooth_shape = textureLod(shape, (p + 0.5 * ragged) / radius_kly * 0.5 + 0.5, 0.0);
    float old = textureLod(shape, clip * 0.5 + 0.5, 0.0).x, arms = smooth_shape.y, disc = smooth_shape.w;

    float streams = fractal(sheared(p, 1.7) / 5.0, 3, 0.6, 30u), clumps = fractal(p / 1.7, 4, 0.8, 40u);
    float young = (arms + 0.045 * disc) * exp(0.7 * streams + 0.55 * clumps) * (0.35 + 0.65 * disc);
    vec2 torn = p + 0.16 * vec2(clumps, fractal(p * 1.5, 2, 0.7, 45u));
    float nursery = arms * exp(1.5 * streams + clumps);
    young += 2.2 * knots(torn / 1.5, 0.7 * nursery, 50u) + 2.2 * knots(p / 0.62, 0.55 * nursery + 0.02 * disc, 51u);

    float feathers = max(1.0 - 2.4 * abs(fractal(sheared(p + 0.35 * ragged, 1.25) / 4.2, 4, 0.55, 60u)), 0.0);
    float wisps = fractal(sheared(p, 1.0) / 1.4, 4, 0.7, 70u);
    float dust = (0.8 * smooth_shape.z + (0.22 + 0.2 * arms) * feathers * feathers * disc + 0.025 * disc) * exp(1.0 * wisps);

    float shocked = (0.8 * arms + 0.45 * smooth_shape.z * arms) * exp(1.3 * fractal(p / 5.0, 2, 0.7, 80u));
    float gas = 0.8 * knots((p + 2.0 * (torn - p)) / 2.3, 0.7 * shocked - 0.02, 90u) + knots(torn / 0.9, 0.7 * shocked - 0.05, 91u);
    result = sqrt(max(vec4(old * (1.0 + 0.12 * streams), young / 4.0, dust / 1.5, gas * exp(wisps) / 2.0 + 0.004 * shocked), 0.0));
}
#endif
