// Builds a blade of grass from the 16 bytes of a vast_blade.
#ifndef VAST_GRASS_GLSL
#define VAST_GRASS_GLSL

struct vast_decoded_blade {
    highp vec3 pos;     // Metres. vast_origin_matrix of its tile's pose takes it to view space.
    highp float last_m; // From the eye, where it is gone.
    highp vec4 luck;    // Four numbers of its own, from 0 to 1.
    highp uint tag;
};

vast_decoded_blade vast_blade_decode(highp uvec4 words, highp float reach_m) {
    highp uint bits = words.x * 0x9e3779b1u + words.z * 0x85ebca6bu + (words.w << 16) * 0x27d5u + (words.w & 0xffffu);
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 13) * 0x297a2d39u;
    bits ^= bits >> 16;
    vast_decoded_blade blade;
    blade.pos = uintBitsToFloat(words.xyz);
    blade.last_m = float(words.w & 0xffffu) / 65535.0 * reach_m;
    blade.luck = vec4(uvec4(bits, bits >> 8, bits >> 16, bits >> 24) & 255u) / 255.0;
    blade.tag = words.w >> 16;
    return blade;
}

// From 1 near by to 0 at its last distance. Multiply its width and its length by this.
highp float vast_blade_growth(vast_decoded_blade blade, highp float distance_m) {
    return 1.0 - smoothstep(0.7, 1.0, distance_m / max(blade.last_m, 1e-6));
}

// Multiplies the width, so that the fewer blades far off cover as much of the view. `full_m` is reach / 2^levels.
highp float vast_blade_spread(highp float distance_m, highp float full_m) { return max(distance_m / full_m, 1.0); }

// A blade is a triangle strip of 2 * segments + 1 vertices. For each: -1 to 1 across, and 0 to 1 along.
highp vec2 vast_blade_corner(int vertex, int segments) {
    return vec2(vertex == 2 * segments ? 0.0 : float(vertex & 1) * 2.0 - 1.0, float(vertex >> 1) / float(segments));
}

// The middle of a blade of length 1, `along` the way up it. `lean` is square to the unit vector `up`; when its length
// is 1 the tip is level. The blade follows an arc, so it keeps its length, to 3% for a lean of up to 1.3.
highp vec3 vast_blade_spine(highp float along, highp vec3 up, highp vec3 lean) {
    highp vec3 turn = lean * (1.5708 * along);
    highp float square = dot(turn, turn);
    return along * (up * (1.0 - square * (1.0 / 6.0 - square / 132.0)) +
                    turn * (0.5 - square * (1.0 / 24.0 - square / 780.0)));
}

#endif
