// The pictures that make a billboard: a row of headings for each elevation.
#include "safe.glsl"

const vec2 views = vec2(4, 6);
const float heading_step = radians(90.0), elevation_step = radians(16.0);

layout(location = 0) uniform vec4 shape; // Radius, bottom, top and draw distance.

layout(location = 1) uniform vec4 stain; // For the debug view: a colour, and how much of it.

// Texels with less alpha are cut out. It is under a half so that thin twigs last into the smaller levels.
const float cutout = 0.4;

vec3 shape_centre() { return vec3(0, (shape.y + shape.z) / 2.0, 0); }
float openness_at(float height) { return clamp((height - shape.y) / (shape.z - shape.y), 0.0, 1.0); }

// Right, up, and towards the viewer.
mat3 view_axes(vec3 towards) {
    vec3 right = safe_normalize(vec3(towards.z, 0, 1e-6 - towards.x));
    return mat3(right, cross(towards, right), towards);
}

// Half the width and height of the model from there. Crowns are round, so it is less than the cylinder's outline.
vec2 view_extent(vec3 towards) {
    vec2 reach = vec2(length(towards.xz) * (shape.z - shape.y) / 2.0, abs(towards.y) * shape.x);
    return vec2(shape.x, mix(length(reach), reach.x + reach.y, 0.5)) * 1.02;
}
