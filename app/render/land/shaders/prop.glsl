// Things that are built from shapes. With SHADOW they only cast.
#include "render/land/shaders/pass.glsl"
#include "render/shaders/safe.glsl"

VARYING vec3 point; // Of the shape.
VARYING vec3 own_normal;
VARYING vec4 colour_and_glow;
flat VARYING float pattern;
flat VARYING mat3 axes;

#ifdef VERTEX
layout(location = 0) in vec3 shape_pos;
layout(location = 1) in vec3 shape_normal;
layout(location = 2) in vec4 paint;
layout(location = 3) in float shape_pattern;
layout(location = 8) in mat4 record;

void main() {
    precise vec3 in_view = mat3(record) * shape_pos + record[3].xyz;
    precise vec3 offset = in_view - eye;
    gl_Position = clip_from_eye * vec4(offset, 1);
    point = shape_pos;
    own_normal = shape_normal;
    colour_and_glow = vec4(sqrt(max(paint.rgb, 0.0)), paint.a);
    pattern = shape_pattern;
    axes = mat3(record);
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
