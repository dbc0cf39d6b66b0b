// A plant as one quad that faces the eye or, with SHADOW, the sun. It shows the picture taken from nearest there.
#include "render/land/shaders/pass.glsl"
#include "render/land/shaders/species.glsl"
#include "render/shaders/safe.glsl"
#include "vast/plant.glsl"

VARYING vec2 uv;
#ifndef SHADOW
VARYING float openness;
flat VARYING vec4 tint_and_fade;
flat VARYING vec3 right;
flat VARYING vec3 up;
#endif

#ifdef VERTEX
#include "render/land/shaders/instance.glsl"
#include "vast/billboard.glsl"
#ifdef CULLED
layout(std430, binding = 2) readonly buffer Kept { vec2 kept[]; };
uniform float first_kept;
#endif

void main() {
#ifdef CULLED
    vast_decoded_plant plant = kept_plant(kept[int(first_kept) + (gl_VertexID >> 2)]);
#else
    vast_decoded_plant plant = plant_at(gl_VertexID >> 2);
#endif
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    vec3 root = from_eye(plant.pos);
#ifdef SHADOW
    vec3 towards = into_model(plant, sun_at(root));
#else
    vec3 towards = into_model(plant, billboard_to_eye(plant));
#endif
    uv = vast_billboard_uv(towards, views.xy, corner);
    vec3 offset = from_eye(vast_plant_point(plant, cylinder.xyz + vast_billboard_corner(towards, vec2(cylinder.w, views.z), corner)));
#if !defined(SHADOW) && !defined(COARSE)
    offset += swayed(plant, root, corner.y);
#endif
    gl_Position = clip_from_offset * vec4(offset, 1);
#ifndef SHADOW
    openness = mix(corner.y, 0.65, towards.y * towards.y);
    tint_and_fade = vec4(plant_tint(plant, root, leafiness_and_variation.y), record[3].w);
    vec3 own_right = vast_billboard_right(towards);
    right = mat3(record) * vast_rotate(plant.rotation, own_right);
    up = mat3(record) * vast_rotate(plant.rotation, cross(towards, own_right));
#endif
}
#else
layout(binding = 0) uniform sampler2D colours;
#ifdef SHADOW
void main() {
    if (texture(colours, uv).a < 0.5)
        discard;
}
#else
#include "render/land/shaders/surface.glsl"
layout(binding = 1) uniform sampler2D normals;

void main() {
    vec4 texel = texture(colours, uv);
    vec4 facing = texture(normals, uv);
    vec3 normal = facing.xyz * 2.0 - facing.a + vec3(0, 0.02, 0.02);
    if (texel.a < cutout || !vast_fade_keeps(tint_and_fade.a, dither(gl_FragCoord.xy)))
        discard;
    write_plant(mix(texel.rgb / texel.a * tint_and_fade.rgb, stain.rgb, stain.a), mat3(right, up, cross(right, up)) * normal, openness, leafiness_and_variation.x, leafiness_and_variation.y);
}
#endif
#endif
