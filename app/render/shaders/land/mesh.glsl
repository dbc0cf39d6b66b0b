#include "land/pass.glsl"
#include "land/views.glsl"

VARYING vec2 uv;
VARYING vec4 colour_and_openness;
VARYING vec3 normal;

#ifdef VERTEX
#include "land/instance.glsl"
layout(location = 0) in vec3 model_pos;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in vec2 model_uv;
layout(location = 3) in vec4 model_colour;

void main() {
    vast_plant plant = plant_at(first_plant() + gl_InstanceID);
    uv = model_uv;
    colour_and_openness = vec4(model_colour.rgb * plant_tint(plant), openness_at(model_pos.y));
    normal = mat3(record) * vast_rotate(plant.rotation, model_normal);
    gl_Position = clip_from_eye * vec4(from_eye(vast_plant_point(plant, model_pos)), 1);
}
#else
#include "land/surface.glsl"
layout(binding = 0) uniform sampler2D skin;

void main() {
    vec4 texel = texture(skin, uv);
    if (texel.a < cutout)
        discard;
    write_surface(texel.rgb / texel.a * colour_and_openness.rgb, normal + 1e-6, colour_and_openness.a, 1);
}
#endif
