// A plant as one quad that faces the eye or, with SHADOW, the sun. It shows the picture taken from nearest there.
#include "land/pass.glsl"
#include "land/views.glsl"
#include "safe.glsl"
#include "vast/plant.glsl"

VARYING vec2 uv;
#ifndef SHADOW
VARYING float openness;
flat VARYING vec4 tint_and_fade;
flat VARYING vec3 right;
flat VARYING vec3 up;
#endif

#ifdef VERTEX
#include "land/instance.glsl"

void main() {
    vast_decoded_plant plant = plant_at(gl_VertexID >> 2);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    vec3 root = from_eye(plant.pos);
    // Each sinks away at a distance of its own, while the ground takes on the forest's colour.
    float last_m = shape.w * (0.7 + 0.3 * float(plant.tag >> 10) / 63.0);
    plant.scale *= clamp((last_m - length(root)) / (0.08 * shape.w), 0.0, 1.0);
#ifdef SHADOW
    vec3 towards = sun_at(root);
#else
    vec3 towards = -safe_normalize(from_eye(vast_plant_point(plant, shape_centre())));
#endif
    towards = vast_rotate(vec4(-plant.rotation.xyz, plant.rotation.w), towards * mat3(record));
    mat3 axes = view_axes(towards);
    vec2 view = round(vec2(safe_atan(towards.x, towards.z + 1e-9) / heading_step, asin(clamp(towards.y, 0.0, 1.0)) / elevation_step));
    uv = (vec2(mod(view.x, views.x), min(view.y, views.y - 1.0)) + corner) / views;
    vec3 point = shape_centre() + axes * vec3((corner * 2.0 - 1.0) * view_extent(towards), 0);
    vec3 offset = from_eye(vast_plant_point(plant, point));
#if !defined(SHADOW) && !defined(COARSE)
    offset += swayed(plant, root, corner.y);
#endif
    gl_Position = clip_from_eye * vec4(offset, 1);
#ifndef SHADOW
    openness = mix(corner.y, 0.65, towards.y * towards.y);
    tint_and_fade = vec4(plant_tint(plant, root), record[3].w);
    right = mat3(record) * vast_rotate(plant.rotation, axes[0]);
    up = mat3(record) * vast_rotate(plant.rotation, axes[1]);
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
#include "land/surface.glsl"
layout(binding = 1) uniform sampler2D normals;

void main() {
    vec4 texel = texture(colours, uv);
    vec4 facing = texture(normals, uv);
    vec3 normal = facing.xyz * 2.0 - facing.a + vec3(0, 0.02, 0.02);
    if (texel.a < cutout || !vast_fade_keeps(tint_and_fade.a, dither(gl_FragCoord.xy)))
        discard;
    write_surface(mix(texel.rgb / texel.a * tint_and_fade.rgb, stain.rgb, stain.a), mat3(right, up, cross(right, up)) * normal, openness, 1.0);
}
#endif
#endif
