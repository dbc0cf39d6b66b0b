// Things that are built from shapes. With SHADOW they only cast.
#include "render/land/shaders/pass.glsl"
#include "render/shaders/safe.glsl"

VARYING vec3 point; // Of the shape.
VARYING vec3 own_normal;
VARYING vec4 colour_and_glow;
flat VARYING float pattern;
flat VARYING mat3 axes;

#ifdef VERTEX
#include "render/shaders/mesh_vertex.glsl"

void main() {
    precise vec3 in_view = mat3(instance_matrix) * vertex_pos + instance_matrix[3].xyz;
    precise vec3 offset = in_view - lens_pos;
    gl_Position = clip_from_offset * vec4(offset, 1);
    point = vertex_pos;
    own_normal = vertex_normal;
    colour_and_glow = vec4(sqrt(max(vertex_colour, 0.0)), vertex_material.x);
    pattern = vertex_material.z;
    axes = mat3(instance_matrix);
}
#elif defined(SHADOW)
void main() {}
#else
#include "render/land/shaders/surface.glsl"

// A pattern above zero is masonry, whose courses are that high.
void main() {
    vec3 normal = safe_normalize(own_normal), weight = abs(normal);
    mat2x3 face = weight.y > 0.7 ? mat2x3(1, 0, 0, 0, 0, 0.6) : weight.x > weight.z ? mat2x3(0, 0, 1, 0, 1, 0) : mat2x3(1, 0, 0, 0, 1, 0);
    vec2 uv = point * face;
    vec4 grain = texture(noise, uv / 4.0) - 0.5;
    vec2 stones = (uv + grain.r * 0.06) / max(pattern, 0.01) / vec2(1.9, 1);
    stones.x += fract(floor(stones.y) * 0.618);
    vec2 within = (fract(stones) - 0.5) * vec2(1.9, 1), rim = smoothstep(vec2(0.84, 0.39), vec2(0.95, 0.5), abs(within)) * sign(pattern);
    float own = fract(dot(floor(stones), vec2(0.7549, 0.5698))) * sign(pattern);
    vec3 colour = colour_and_glow.rgb * (0.9 + 0.5 * grain.r + 0.5 * grain.a + own * vec3(0.25, 0.22, 0.17)) * (1.0 - 0.55 * max(rim.x, rim.y));
    write_surface(colour, axes * (normal + face * (rim * sign(within) * 0.6 - grain.gb * 0.9)), 0.7, 0.0);
    if (colour_and_glow.a > 0.0)
        write_glow(colour_and_glow.rgb * colour_and_glow.a);
}
#endif
