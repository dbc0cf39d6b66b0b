#define EVEN_DEPTH
VARYING vec2 uv;
flat VARYING vec4 colour;
flat VARYING float plain;

#ifdef VERTEX
layout(location = 0) in vec4 quad_box;
layout(location = 1) in vec4 quad_uv;
layout(location = 2) in vec4 quad_colour;
uniform vec4 offset_and_size;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 place = (mix(quad_box.xy, quad_box.zw, corner) + offset_and_size.xy) / offset_and_size.zw;
    uv = mix(quad_uv.xy, quad_uv.zw, corner);
    colour = quad_colour;
    plain = float(quad_uv.z == 0.0);
    gl_Position = vec4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0, 1);
}
#else
layout(binding = 0) uniform sampler2D atlas;
out vec4 result;

void main() { result = vec4(colour.rgb, colour.a * max(plain, pow(max(texture(atlas, uv).r, 0.0), 0.75))); }
#endif
