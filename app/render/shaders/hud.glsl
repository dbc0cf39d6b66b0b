#define EVEN_DEPTH
VARYING vec2 place; // In the atlas for a letter. For a shape, in pixels from its middle.
flat VARYING vec4 tint;
flat VARYING vec4 outline; // A shape's half size, radius and stroke. Zero for a letter.

#ifdef VERTEX
layout(location = 0) in vec4 box;
layout(location = 1) in vec4 shape;
layout(location = 2) in vec4 colour;
uniform vec2 size_px;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1), half_size = (box.zw - box.xy) / 2.0;
    bool letter = shape.z >= 0.0;
    place = letter ? mix(shape.xy, shape.zw, corner) : (2.0 * corner - 1.0) * half_size;
    outline = letter ? vec4(0) : vec4(half_size, shape.xy);
    tint = colour;
    vec2 at = mix(box.xy, box.zw, corner) / size_px;
    gl_Position = vec4(at.x * 2.0 - 1.0, 1.0 - at.y * 2.0, 0, 1);
}
#else
layout(binding = 0) uniform sampler2D atlas;
out vec4 result;

float shape_coverage() {
    vec2 beyond = abs(place) - outline.xy + outline.z;
    float depth = outline.z - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0);
    float hollow = outline.w > 0.0 ? clamp(depth - outline.w + 0.5, 0.0, 1.0) : 0.0;
    return clamp(depth + 0.5, 0.0, 1.0) - hollow;
}

void main() {
    float coverage = outline.x > 0.0 ? shape_coverage() : pow(max(textureLod(atlas, place, 0.0).r, 0.0), 0.75);
    result = vec4(tint.rgb, tint.a * coverage);
}
#endif
