// A plant's mesh, in the wind. With SHADOW it only casts. With PROP it is a prop's, and is seen from both sides.
#include "render/land/shaders/pass.glsl"
#include "render/land/shaders/species.glsl"
#include "render/shaders/safe.glsl"
#include "vast/plant.glsl"

VARYING vec3 uv_and_alpha;
#ifndef SHADOW
VARYING vec4 colour_and_openness;
VARYING vec3 normal;
flat VARYING float fade;
#ifdef NORMAL_MAP
VARYING vec3 from_root;
#endif
#ifdef PROP
VARYING vec3 own_pos;
VARYING vec3 own_normal;
VARYING vec3 line_of_sight;
flat VARYING vec3 to_sun;
#endif
#endif

#ifdef VERTEX
#include "render/land/shaders/instance.glsl"
layout(location = 0) in vec3 model_pos;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in vec2 model_uv;
layout(location = 3) in vec4 model_colour;
#ifdef CULLED
layout(location = 8) in vec2 kept;
#endif

void main() {
#ifdef CULLED
    vast_decoded_plant plant = kept_plant(kept);
#else
    vast_decoded_plant plant = plant_at(gl_InstanceID);
#endif
    uv_and_alpha = vec3(model_uv, model_colour.a);
    // The wind is felt at the foot of each bough, so boughs wave apart and the trunk stays smooth.
    vec3 foot = from_eye(vast_plant_point(plant, model_pos * vec3(1, 0, 1))), offset = from_eye(vast_plant_point(plant, model_pos));
    gl_Position = clip_from_offset * vec4(offset + swayed(plant, foot, sway_share(model_pos)) * (1.0 - is_prop), 1);
#ifndef SHADOW
#ifdef PROP
    colour_and_openness = model_colour;
    own_pos = model_pos;
    own_normal = model_normal;
    line_of_sight = offset;
    to_sun = sun_at(from_eye(plant.pos));
#else
    colour_and_openness = vec4(model_colour.rgb * plant_tint(plant, foot, leafiness_and_variation.y), openness_at(model_pos.y));
#endif
    normal = mat3(record) * vast_rotate(plant.rotation, model_normal);
    fade = record[3].w;
#ifdef NORMAL_MAP
    from_root = mat3(record) * vast_rotate(plant.rotation, model_pos);
#endif
#endif
}
#else
layout(binding = 0) uniform sampler2D skin;

bool is_cut_out(vec4 texel) { return texel.a < cutout || uv_and_alpha.z < 0.5; }

#ifdef SHADOW
void main() {
    if (is_cut_out(texture(skin, uv_and_alpha.xy)))
        discard;
}
#else
#include "render/land/shaders/surface.glsl"
#ifdef PROP
#include "render/land/shaders/roof_map.glsl"
#endif

#ifdef NORMAL_MAP
layout(binding = 1) uniform sampler2D normal_map;

// Models have no tangents, so they come from how the place and the UVs change between pixels.
vec3 surface_normal() {
    vec2 uv = uv_and_alpha.xy, uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 by_x = dFdx(from_root), by_y = dFdy(from_root), out_of = safe_normalize(normal);
    vec3 right = by_x * uv_y.y - by_y * uv_x.y, up = by_x * uv_y.x - by_y * uv_x.x;
    vec3 tilt = texture(normal_map, uv).xyz * 2.0 - 1.0;
    tilt.xy *= sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    return mat3(safe_normalize(right - out_of * dot(right, out_of)), safe_normalize(up - out_of * dot(up, out_of)), out_of) * tilt;
}
#else
vec3 surface_normal() { return normal; }
#endif

void main() {
    vec4 texel = texture(skin, uv_and_alpha.xy);
    vec3 facing = surface_normal() + 1e-6;
    if (is_cut_out(texel) || !vast_fade_keeps(fade, dither(gl_FragCoord.xy)))
        discard;
#ifdef PROP
    // A triangle that is wound the wrong way may still have the right normals.
    float side = gl_FrontFacing || dot(normal, line_of_sight) < 0.0 ? 1.0 : -1.0, roofed = roofed_share(own_pos, side * safe_normalize(own_normal));
    // The sky is brighter towards the sun, which tells one wall from the next in the shade.
    float openness = 0.65 + 0.35 * side * dot(safe_normalize(facing), to_sun);
    write_plant(mix(texel.rgb / texel.a * colour_and_openness.rgb * (1.0 - 0.45 * roofed), stain.rgb, stain.a), side * facing, openness, 0.0, 0.0);
#else
    write_plant(mix(texel.rgb / texel.a * colour_and_openness.rgb, stain.rgb, stain.a), facing, colour_and_openness.a, leafiness_and_variation.x, leafiness_and_variation.y);
#endif
}
#endif
#endif
