// A plant's mesh, in the wind. With SHADOW it only casts.
#include "land/pass.glsl"
#include "land/views.glsl"
#include "vast/plant.glsl"

VARYING vec2 uv;
#ifndef SHADOW
VARYING vec4 colour_and_openness;
VARYING vec3 normal;
flat VARYING float fade;
layout(location = 2) uniform float leafiness;
#endif

#ifdef VERTEX
#include "land/instance.glsl"
layout(location = 0) in vec3 model_pos;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in vec2 model_uv;
layout(location = 3) in vec4 model_colour;

void main() {
    vast_decoded_plant plant = plant_at(first_plant() + gl_InstanceID);
    uv = model_uv;
    // The wind is felt at the foot of each bough, so boughs wave apart and the trunk stays smooth.
    vec3 foot = from_eye(vast_plant_point(plant, model_pos * vec3(1, 0, 1))), offset = from_eye(vast_plant_point(plant, model_pos));
    float share = max(openness_at(model_pos.y), 0.6 * length(model_pos.xz) / shape.x);
    gl_Position = clip_from_eye * vec4(offset + swayed(plant, foot, share), 1);
#ifndef SHADOW
    colour_and_openness = vec4(model_colour.rgb * mix(vec3(1), plant_tint(plant, foot), 0.3 + 0.7 * leafiness), openness_at(model_pos.y));
    normal = mat3(record) * vast_rotate(plant.rotation, model_normal);
    fade = record[3].w;
#endif
}
#else
layout(binding = 0) uniform sampler2D skin;
#ifdef SHADOW
void main() {
    if (texture(skin, uv).a < cutout)
        discard;
}
#else
#include "land/surface.glsl"

void main() {
    vec4 texel = texture(skin, uv);
    if (texel.a < cutout || !vast_fade_keeps(fade, dither(gl_FragCoord.xy)))
        discard;
    write_surface(mix(texel.rgb / texel.a * colour_and_openness.rgb, stain.rgb, stain.a), normal + 1e-6, colour_and_openness.a, leafiness);
}
#endif
#endif
