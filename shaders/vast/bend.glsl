// The bend of <vast/track/bend.h>.
#ifndef VAST_BEND_GLSL
#define VAST_BEND_GLSL

// The 48 bytes of the C struct, in a std140 block or a constant buffer.
struct vast_bend {
    highp vec3 pivot;
    highp float straight;
    highp vec3 along;
    highp float reserved_a;
    highp vec3 curve;
    highp float reserved_b;
};

// How far past the flat part a point is. Negative behind the pivot.
highp float vast_bend_reach(vast_bend bend, highp vec3 pos) {
    highp float ahead = dot(pos - bend.pivot, bend.along);
    return ahead - clamp(ahead, -bend.straight, bend.straight);
}

highp vec3 vast_bend_point(vast_bend bend, highp vec3 pos) {
    highp float reach = vast_bend_reach(bend, pos);
    return pos + bend.curve * (reach * reach);
}

highp vec3 vast_bend_inverse(vast_bend bend, highp vec3 drawn) {
    highp float reach = vast_bend_reach(bend, drawn);
    return drawn - bend.curve * (reach * reach);
}

// Zero stays zero, where `normalize` is undefined.
highp vec3 vasti_bend_unit(highp vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

// In these two `pos` is the straight point, and the result is a unit vector.
highp vec3 vast_bend_normal(vast_bend bend, highp vec3 pos, highp vec3 normal) {
    return vasti_bend_unit(normal - bend.along * (2.0 * vast_bend_reach(bend, pos) * dot(bend.curve, normal)));
}

highp vec3 vast_bend_direction(vast_bend bend, highp vec3 pos, highp vec3 direction) {
    return vasti_bend_unit(direction + bend.curve * (2.0 * vast_bend_reach(bend, pos) * dot(bend.along, direction)));
}

// Changes a straight box into one that holds all of it as drawn.
void vast_bend_bounds(vast_bend bend, inout highp vec3 low, inout highp vec3 high) {
    highp float middle = abs(dot((low + high) * 0.5 - bend.pivot, bend.along)) - bend.straight;
    highp float spread = dot((high - low) * 0.5, abs(bend.along));
    highp float least = max(middle - spread, 0.0), most = max(middle + spread, 0.0);
    highp vec3 a = bend.curve * (least * least), b = bend.curve * (most * most);
    low += min(a, b);
    high += max(a, b);
}

#endif
