VARYING vec2 uv;
flat VARYING vec4 colour;
flat VARYING float plain;

#ifdef VERTEX
struct Quad {
    vec4 box, uv, colour;
};
layout(std430, binding = 0) readonly buffer Quads { Quad quads[]; };
layout(location = 0) uniform vec4 offset_and_size;

void main() {
    Quad quad = quads[gl_InstanceID];
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 place = (mix(quad.box.xy, quad.box.zw, corner) + offset_and_size.xy) / offset_and_size.zw;
    uv = mix(quad.uv.xy, quad.uv.zw, corner);
    colour = quad.colour;
    plain = float(quad.uv.z == 0.0);
    gl_Position = vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0, 1);
}
#else
layout(binding = 0) uniform sampler2D atlas;
out vec4 result;

void main() { result = vec4(colour.rgb, colour.a * max(plain, pow(max(texture(atlas, uv).r, 0.0), 0.75))); }
#endif
