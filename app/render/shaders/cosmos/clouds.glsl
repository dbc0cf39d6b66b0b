// Bakes one layer of a tiling cube: three kinds of fractal noise, and craters.
#include "screen.glsl"

#ifdef FRAGMENT
#include "cosmos/noise.glsl"
layout(location = 0) uniform float layer;
out vec4 result;

float fractal(vec3 p, uint seed) {
    float sum = 0, weight = 0.33;
    for (int period = 4; period <= 32; period *= 2, weight *= 0.62)
        sum += weight * gradient_noise(p * period + 0.37 * seed, period, seed + period, 8);
    return 0.5 + sum;
}

// A surface that cuts a ball shows a bowl with a rim.
float craters(vec3 p, int period) {
    vec3 luck = hash3(ivec3(p * period), period);
    float radius = 0.16 + 0.2 * luck.x * luck.y;
    float r = length(fract(p * period) - mix(vec3(1.35 * radius), vec3(1 - 1.35 * radius), luck.zxy)) / radius;
    return smoothstep(0.45, 1, r) - 1 + 0.35 * smoothstep(0.35, 0, abs(r - 1));
}

void main() {
    vec3 p = vec3(clip * 0.5 + 0.5, layer);
    result = vec4(fractal(p, 1), fractal(p, 2), fractal(p, 3), 0.7 + 0.35 * craters(p, 3) + 0.25 * craters(p, 7));
}
#endif
