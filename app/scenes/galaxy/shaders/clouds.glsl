// Bakes one layer of a tiling cube: three kinds of fractal noise, and craters.
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
#include "scenes/galaxy/shaders/noise.glsl"
uniform float layer;
out vec4 result;

float fractal(vec3 p, uint seed) {
    float sum = 0.0, weight = 0.33;
    for (int period = 4; period <= 32; period *= 2, weight *= 0.62)
        sum += weight * gradient_noise(p * float(period) + 0.37 * float(seed), period, seed + uint(period), 8);
    return 0.5 + sum;
}

// A surface that cuts a ball shows a bowl with a rim.
float craters(vec3 p, int period) {
    vec3 luck = hash3(ivec3(p * float(period)), uint(period));
    float radius = 0.16 + 0.2 * luck.x * luck.y;
    float r = length(fract(p * float(period)) - mix(vec3(1.35 * radius), vec3(1.0 - 1.35 * radius), luck.zxy)) / radius;
    return smoothstep(0.45, 1.0, r) - 1.0 + 0.35 * (1.0 - smoothstep(0.0, 0.35, abs(r - 1.0)));
}

void main() {
    vec3 p = vec3(clip * 0.5 + 0.5, layer);
    result = vec4(fractal(p, 1u), fractal(p, 2u), fractal(p, 3u), 0.7 + 0.35 * craters(p, 3) + 0.25 * craters(p, 7));
}
#endif
