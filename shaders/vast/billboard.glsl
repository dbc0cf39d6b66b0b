// Draws a vast_model_billboard as one quad that faces the eye. It works in the model's own axes, with y up and z to the
// south. `towards` is a unit vector from the billboard's centre to the eye, and `corner` is from 0 to 1 across the quad
// and up it.
#ifndef VAST_BILLBOARD_GLSL
#define VAST_BILLBOARD_GLSL

// The picture's right. Its up is cross(towards, right).
highp vec3 vast_billboard_right(highp vec3 towards) {
    highp float level = dot(towards.xz, towards.xz);
    return level > 1e-12 ? vec3(towards.z, 0.0, -towards.x) * inversesqrt(max(level, 1e-12)) : vec3(1.0, 0.0, 0.0);
}

// A corner of the quad, from the billboard's centre. `size_m` is its radius and its half height.
highp vec3 vast_billboard_corner(highp vec3 towards, highp vec2 size_m, highp vec2 corner) {
    // Crowns are round, so the quad's height is midway between that of the cylinder and that of the ellipsoid in it.
    highp vec2 reach = vec2(length(towards.xz) * size_m.y, abs(towards.y) * size_m.x);
    highp vec2 offset = (corner * 2.0 - 1.0) * vec2(size_m.x, 0.5 * (length(reach) + reach.x + reach.y)) * 1.02;
    highp vec3 right = vast_billboard_right(towards);
    return right * offset.x + cross(towards, right) * offset.y;
}

// That corner in the picture that was taken from nearest the eye. `views` is the counts of headings and of elevations.
highp vec2 vast_billboard_uv(highp vec3 towards, highp vec2 views, highp vec2 corner) {
    highp vec3 right = vast_billboard_right(towards);
    highp float turns = acos(clamp(right.x, -1.0, 1.0)) / 6.2831853;
    highp float column = floor((right.z > 0.0 ? 1.0 - turns : turns) * views.x + 0.5);
    highp float row = floor(asin(clamp(towards.y, 0.0, 1.0)) / 1.5707963 * (views.y - 1.0) + 0.5);
    return vec2((column < views.x ? column : 0.0) + corner.x, row + 1.0 - corner.y) / views;
}

#endif
