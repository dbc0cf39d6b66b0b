// Tests a plant's bounds against planes and against a depth pyramid. docs/gpu-cull.md has the recipe.
// After Greene, Kass and Miller, "Hierarchical Z-buffer visibility", 1993.
#ifndef VAST_CULL_GLSL
#define VAST_CULL_GLSL

// vast.hlsl has its own.
#ifndef VAST_HLSL
highp vec4 vasti_transform(highp mat4 by, highp vec4 v) { return by * v; }
highp float vasti_depth_at(highp sampler2D depths, highp ivec2 texel, int level) { return texelFetch(depths, texel, level).r; }
#endif

// All points centre + a x + b y + c z, with a, b and c from -1 to 1.
struct vast_box {
    highp vec3 centre, x, y, z;
};

// For a sphere, every half size is its radius.
vast_box vast_box_around(highp vec3 centre, highp vec3 half_size) {
    vast_box box;
    box.centre = centre;
    box.x = vec3(half_size.x, 0.0, 0.0);
    box.y = vec3(0.0, half_size.y, 0.0);
    box.z = vec3(0.0, 0.0, half_size.z);
    return box;
}

highp vec3 vasti_box_turn(highp vec4 rotation, highp vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

// A model's box in view space, for the pose of a vast_decoded_plant and the matrix of its patch.
vast_box vast_box_place(vast_box box, highp vec3 pos, highp vec4 rotation, highp float scale, highp mat4 view_from_patch) {
    box.centre = vasti_transform(view_from_patch, vec4(pos + scale * vasti_box_turn(rotation, box.centre), 1.0)).xyz;
    box.x = vasti_transform(view_from_patch, vec4(scale * vasti_box_turn(rotation, box.x), 0.0)).xyz;
    box.y = vasti_transform(view_from_patch, vec4(scale * vasti_box_turn(rotation, box.y), 0.0)).xyz;
    box.z = vasti_transform(view_from_patch, vec4(scale * vasti_box_turn(rotation, box.z), 0.0)).xyz;
    return box;
}

// Whether all of it is on the wrong side of a vast_plane, whose normal may have any length.
bool vast_box_is_outside(vast_box box, highp vec4 plane) {
    highp float reach = abs(dot(plane.xyz, box.x)) + abs(dot(plane.xyz, box.y)) + abs(dot(plane.xyz, box.z));
    return dot(plane.xyz, box.centre) + plane.w < -reach;
}

// A texture of floats, each texel of which is the farthest depth of the pixels under it. Its first level is half the
// size of the depth buffer, and each is half the last, rounded down as a texture's levels are, but never under 1.
struct vast_pyramid {
    highp ivec2 pixels;  // The size of the depth buffer.
    int levels;          // How many have been filled.
    bool reversed;       // A depth of 1 is near, and 0 is far.
    bool from_minus_one; // Clip space's z runs from -w, as in OpenGL with no clip control, and not from 0.
    bool top_down;       // The first row of pixels is where clip space's y is w, as in Direct3D and Metal.
};

// The size of a level. That of level -1 is the depth buffer's.
highp ivec2 vast_pyramid_size(vast_pyramid pyramid, int level) { return max(pyramid.pixels >> (level + 1), ivec2(1, 1)); }

// What to write to one texel of `level`. `source` is the depth buffer for level 0, and the pyramid for the others.
highp float vast_pyramid_reduce(vast_pyramid pyramid, highp sampler2D source, int level, highp ivec2 texel) {
    // Where the source's size is odd, the last texel takes three.
    highp ivec2 first = 2 * texel, edge = vast_pyramid_size(pyramid, level - 1) - 1;
    highp ivec2 last = ivec2(first.x + 2 < edge.x ? first.x + 1 : edge.x, first.y + 2 < edge.y ? first.y + 1 : edge.y);
    highp float farthest = pyramid.reversed ? 1.0 : 0.0;
    for (highp int y = first.y; y <= last.y; y++)
        for (highp int x = first.x; x <= last.x; x++) {
            highp float depth = vasti_depth_at(source, ivec2(x, y), max(level - 1, 0));
            farthest = pyramid.reversed ? min(farthest, depth) : max(farthest, depth);
        }
    return farthest;
}

// Whether all of a box that is on the screen lies behind what the pyramid holds. It may miss a box that is hidden, and
// never hides one that can be seen. It reads up to `taps` by `taps` texels: 2 is quickest, and 8 hides more among leaves.
bool vast_box_is_hidden(vast_box box, highp mat4 view_projection, vast_pyramid pyramid, highp sampler2D depths, int taps) {
    highp vec4 centre = vasti_transform(view_projection, vec4(box.centre, 1.0));
    highp vec4 x = vasti_transform(view_projection, vec4(box.x, 0.0)), y = vasti_transform(view_projection, vec4(box.y, 0.0)),
               z = vasti_transform(view_projection, vec4(box.z, 0.0));
    // One that reaches the eye's own plane has no bounds on the screen.
    if (!(centre.w > 1.001 * (abs(x.w) + abs(y.w) + abs(z.w))))
        return false;
    highp vec3 low = centre.xyz / centre.w, high = low;
    for (int i = 0; i < 8; i++) {
        highp vec4 corner = centre + ((i & 1) != 0 ? x : -x) + ((i & 2) != 0 ? y : -y) + ((i & 4) != 0 ? z : -z);
        low = min(low, corner.xyz / corner.w);
        high = max(high, corner.xyz / corner.w);
    }

    // The margin is for the rounding of this depth, and of a 24-bit buffer's where that matters.
    highp float nearest = pyramid.reversed ? high.z : low.z;
    nearest = pyramid.from_minus_one ? 0.5 * nearest + 0.5 : nearest;
    nearest += (pyramid.reversed ? 1.0 : -1.0) * 1e-6 * (pyramid.from_minus_one ? 1.0 : abs(nearest));

    // Every pixel that it touches, which is half a pixel more than those whose middles it covers.
    highp vec4 shares = 0.5 + 0.5 * (pyramid.top_down ? vec4(low.x, -high.y, high.x, -low.y) : vec4(low.xy, high.xy));
    highp ivec2 first = ivec2(clamp(shares.xy, 0.0, 1.0) * vec2(pyramid.pixels)) >> 1;
    highp ivec2 last = ivec2(clamp(shares.zw, 0.0, 1.0) * vec2(pyramid.pixels)) >> 1;
    int level = 0;
    for (; level + 1 < pyramid.levels && max(last.x - first.x, last.y - first.y) >= taps; level++) {
        first >>= 1;
        last >>= 1;
    }
    first = min(first, vast_pyramid_size(pyramid, level) - 1);
    last = min(last, vast_pyramid_size(pyramid, level) - 1);
    for (highp int row = first.y; row <= last.y; row++)
        for (highp int column = first.x; column <= last.x; column++) {
            highp float farthest = vasti_depth_at(depths, ivec2(column, row), level);
            if (!(pyramid.reversed ? nearest < farthest : nearest > farthest))
                return false;
        }
    return true;
}

#endif
