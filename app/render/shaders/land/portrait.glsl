// Paints a billboard: one instance for each of its pictures.
#include "land/views.glsl"

VARYING vec2 uv;
VARYING vec2 in_picture;
VARYING vec3 colour;
VARYING vec3 normal;

#ifdef VERTEX
layout(location = 0) in vec3 model_pos;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in vec2 model_uv;
layout(location = 3) in vec4 model_colour;

void main() {
    vec2 view = vec2(gl_InstanceID % int(views.x), gl_InstanceID / int(views.x));
    float heading = view.x * heading_step, elevation = view.y * elevation_step;
    mat3 axes = view_axes(vec3(sin(heading) * cos(elevation), sin(elevation), cos(heading) * cos(elevation)));
    vec3 seen = (model_pos - shape_centre()) * axes;
    uv = model_uv;
    in_picture = seen.xy / view_extent(axes[2]);
    colour = model_colour.rgb;
    normal = model_normal * axes;
    gl_Position = vec4((view + 0.5 + in_picture / 2.0) / views * 2.0 - 1.0, 0.5 + seen.z / (4.0 * shape.x + 2.0 * (shape.z - shape.y)), 1);
}
#else
layout(binding = 0) uniform sampler2D skin;
layout(location = 0) out vec4 colour_out;
layout(location = 1) out vec4 normal_out;

void main() {
    vec4 texel = texture(skin, uv);
    if (texel.a < cutout || max(abs(in_picture.x), abs(in_picture.y)) > 0.99)
        discard;
    colour_out = vec4(texel.rgb / texel.a * colour, 1);
    normal_out = vec4(normal * inversesqrt(dot(normal, normal) + 1e-9) * 0.5 + 0.5, 1);
}
#endif
