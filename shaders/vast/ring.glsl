// Bends flat things round a ring, as vast_ring_bend does in C.
#ifndef VAST_RING_GLSL
#define VAST_RING_GLSL

// An offset from a point of the floor, in that point's axes: x round the ring, and y up towards its axis.
highp vec3 vast_ring_bend(highp float radius_m, highp vec3 offset_m) {
    // By half angles, so that a small rise is not the difference of two radii.
    highp float turn = 0.5 * offset_m.x / radius_m, chord = 2.0 * sin(turn) * (radius_m - offset_m.y);
    return vec3(chord * cos(turn), offset_m.y + chord * sin(turn), offset_m.z);
}

// A normal or a direction at that offset.
highp vec3 vast_ring_turn(highp float radius_m, highp vec3 offset_m, highp vec3 direction) {
    highp float sine = sin(offset_m.x / radius_m), cosine = cos(offset_m.x / radius_m);
    return vec3(cosine * direction.x - sine * direction.y, sine * direction.x + cosine * direction.y, direction.z);
}

#endif
