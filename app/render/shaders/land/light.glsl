#include "land/pass.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
#include "land/air.glsl"
layout(binding = 0) uniform sampler2D albedos;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D depths;
layout(binding = 5) uniform sampler2DArrayShadow shadow_maps;
out vec4 result;

float edge_of(vec3 in_map) { return max(abs(in_map.x), abs(in_map.y)); }

float sun_reaching(vec3 offset, vec3 normal, float openness, float leafiness) {
    // The border between cascades is dithered.
    float border = 0.98 - 0.1 * fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))), away = length(offset);
    vec4 point = vec4(offset, 1);
    int cascade = edge_of((shadow_from_eye[0] * point).xyz) < border ? 0 : edge_of((shadow_from_eye[1] * point).xyz) < border ? 1 : 2;
    // A tree's shadow is cast by a card through its middle, so its leaves step out from that.
    float texel = texel_m[cascade];
    point.xyz += normal * (1.2 * texel + 0.002 * away + leafiness) + sun * (texel + 0.004 * away + 1.5 * leafiness);
    vec3 in_map = (shadow_from_eye[cascade] * point).xyz;
    vec4 lookup = vec4(in_map.xy * 0.5 + 0.5, cascade, in_map.z);
#ifdef COARSE
    float lit = texture(shadow_maps, lookup);
#else
    vec4 step = vec4(0.9, 0.35, 0, 0) / textureSize(shadow_maps, 0).x, across = vec4(-step.y, step.x, 0, 0);
    float lit = (texture(shadow_maps, lookup + step) + texture(shadow_maps, lookup - step) +
                 texture(shadow_maps, lookup + across) + texture(shadow_maps, lookup - across)) / 4;
#endif
    lit = mix(lit, 1, smoothstep(0.9, 1, edge_of(in_map)));
    // Where no tree is in the map, their shade on each other is guessed.
    float guessed = cascade == 2 ? 1 : smoothstep(0.65, 0.9, away / plants_m);
    return lit * mix(1, smoothstep(0.15, 0.85, openness), guessed);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 first = texelFetch(albedos, pixel, 0), second = texelFetch(normals, pixel, 0);
    vec3 offset = ray_through(clip) * near_m / texelFetch(depths, pixel, 0).r;
    vec3 albedo = pow(first.rgb, vec3(2.2)), normal = normalize(second.xyz * 2 - 1);
    float openness = first.a, leafiness = second.a, facing = dot(normal, sun);

    float sunny = sun_reaching(offset, normal, openness, leafiness);
    sunny *= 1 - 0.7 * cloud_cover(textureLod(noise, cloud_uv(offset, sun), 0.5).r);
    // Leaves pass light on, most of all straight through.
    float through = max(dot(normalize(offset), sun), 0);
    float direct = mix(max(facing, 0), max(facing * 0.72 + 0.28, 0) + 0.06 + 0.45 * through * through * through, leafiness);
    vec3 ambient = mix(vec3(0.2, 0.19, 0.13), skylight, 0.55 + 0.45 * normal.y) * (0.4 + 0.6 * openness);
    result = vec4(displayed(hazed(albedo * (sunlight * direct * sunny * 0.75 + ambient), offset)), 1);
}
#endif
