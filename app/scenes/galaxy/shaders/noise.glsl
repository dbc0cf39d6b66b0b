// Gradient noise for what is baked once. It repeats every `period` units, a power of two.
vec3 hash3(ivec3 cell, uint seed) {
    // Jarzynski and Olano, "Hash functions for GPU rendering", 2020.
    uvec3 v = (uvec3(cell) + seed * uvec3(7919, 104729, 1299709)) * 1664525u + 1013904223u;
    v += v.yzx * v.zxy;
    v ^= v >> 16;
    v += v.yzx * v.zxy;
    return vec3(ivec3(v >> 8)) / 16777216.0;
}

float gradient_noise(vec3 p, int period, uint seed, int corners) {
    ivec3 cell = ivec3(floor(p));
    vec3 f = fract(p), w = f * f * (3.0 - 2.0 * f);
    float sum = 0.0;
    for (int i = 0; i < corners; i++) {
        ivec3 corner = ivec3(i & 1, i >> 1 & 1, i >> 2);
        vec3 share = mix(1.0 - w, w, vec3(corner));
        sum += dot(hash3(cell + corner & period - 1, seed) * 2.0 - 1.0, f - vec3(corner)) * share.x * share.y * share.z;
    }
    return sum * 2.0;
}
