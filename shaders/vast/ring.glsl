// Bends flat things round a ring, as vast_ring_bend does in C.
#ifndef VAST_RING_GLSL
#define VAST_RING_GLSL

// The sine and the cosine, to a float's precision. GLSL promises none for its own, and Vulkan only 2^-11, which is 2 m
// on a ring of 4 km. This takes away the nearest quarter turn, in two parts so that no bits are lost (Cody and Waite),
// and sums Taylor's series.
highp vec2 vasti_ring_sine_cosine(highp float angle) {
    highp float quarters = floor(angle * 0.63661977 + 0.5);
    highp float x = (angle - quarters * 1.5703125) - quarters * 4.8382679e-4, x2 = x * x;
    highp float sine = x * (1.0 - x2 * (1.0 / 6.0 - x2 * (1.0 / 120.0 - x2 * (1.0 / 5040.0 - x2 / 362880.0))));
    highp float cosine = 1.0 - x2 * (0.5 - x2 * (1.0 / 24.0 - x2 * (1.0 / 720.0 - x2 / 40320.0)));
    highp vec2 turned = fract(quarters * 0.5) > 0.25 ? vec2(cosine, -sine) : vec2(sine, cosine);
    return fract(quarters * 0.25) > 0.375 ? -turned : turned;
}

// An offset from a point of the floor, in that point's axes: x round the ring, and y up towards its axis.
highp vec3 vast_ring_bend(highp float radius_m, highp vec3 offset_m) {
    // By half angles, so that a small rise is not the difference of two radii.
    highp vec2 turn = vasti_ring_sine_cosine(0.5 * offset_m.x / radius_m);
    highp float chord = 2.0 * turn.x * (radius_m - offset_m.y);
    return vec3(chord * turn.y, offset_m.y + chord * turn.x, offset_m.z);
}

// A normal or a direction at that offset.
highp vec3 vast_ring_turn(highp float radius_m, highp vec3 offset_m, highp vec3 direction) {
    highp vec2 turn = vasti_ring_sine_cosine(offset_m.x / radius_m);
    highp float sine = turn.x, cosine = turn.y;
    return vec3(cosine * direction.x - sine * direction.y, sine * direction.x + cosine * direction.y, direction.z);
}

#endif
