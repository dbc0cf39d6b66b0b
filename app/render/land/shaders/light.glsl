// Lights the ground, with GROUND, or all else. With LAMPS, lamp.glsl has been before it.
#include "render/land/shaders/pass.glsl"
#include "render/land/shaders/lit_screen.glsl"
#include "render/shaders/safe.glsl"

#ifdef FRAGMENT
#include "render/land/shaders/air.glsl"
#include "render/land/shaders/shade.glsl"
#include "render/land/shaders/soil.glsl"
EARLY_TESTS
layout(binding = 0) uniform sampler2D albedos;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2) uniform sampler2D depths;
layout(binding = 3) uniform sampler2D lamplight;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 first = texelFetch(albedos, pixel, 0), second = texelFetch(normals, pixel, 0);
    vec3 offset = ray * lens_near / texelFetch(depths, pixel, 0).r, normal = second.xyz * 2.0 - 1.0;
    bool glows = dot(normal, normal) < 0.25;
    normal = safe_normalize(normal);
    float leafiness = second.a;
#ifdef GROUND
    float own = paint_soil(offset, first, normal, leafiness);
#endif
    vec3 albedo = first.rgb * first.rgb * (0.72 + 0.28 * first.rgb);
    float openness = first.a, facing = dot(normal, sun_at(offset));

    float sunny = sun_reaching(offset, normal, openness, leafiness);
    sunny *= 1.0 - 0.7 * cloud_shade(offset);
    // Leaves pass light on, most of all straight through.
    float through = max(dot(safe_normalize(offset), sun_at(offset)), 0.0);
    float direct = mix(max(facing, 0.0), max(facing * 0.72 + 0.28, 0.0) + 0.06 + 0.45 * through * through * through, leafiness);
    // Under the crowns, the sky's blue gives way to sunlight that has come through leaves.
    vec3 bounced = sunlight * vec3(0.05, 0.055, 0.04) + skylight * 0.08;
    vec3 ambient = mix(bounced, skylight, 0.55 + 0.45 * dot(normal, land_axes(offset)[1])) * (0.4 + 0.6 * openness);
    // The eye adapts to the shade when it is down among the trees.
    float close = mist * 500.0;
    vec3 light = sunlight * direct * sunny * 0.75 + ambient + (bounced * 1.5 + skylight * 0.25) * (1.1 - openness) * close;
    // The exposure and the warm sun suit dark leaves. Anything else that keeps its own colours is exposed so that, in
    // the sun, it shows as it was painted.
    float brightest = max(albedo.r, max(albedo.g, albedo.b));
#ifdef GROUND
    // Level ground has more sun and sky than a thing that stands on it.
    light *= mix(1.0, 0.62 + 0.5 * brightest * brightest, own);
#else
    float dark_leaf = step(0.9, leafiness) * (1.0 - smoothstep(0.2, 0.6, brightest));
    float own = step(0.5, fract(second.a * 127.5 + 0.25)) * (1.0 - dark_leaf);
#endif
    light *= mix(vec3(1), vec3(0.93, 1, 1.12) / (1.0 + 1.2 * brightest), own);
    // The eye sees little colour by moonlight.
    vec3 seen = mix(albedo, vec3(dot(albedo, vec3(0.3, 0.5, 0.2))), 0.6 * night) * light;
#ifdef LAMPS
    seen += albedo * texelFetch(lamplight, pixel, 0).rgb;
#endif
    seen = misted(hazed(glows ? albedo * 4.0 : seen, offset), offset);
    result = vec4(seen, 1.0 + own);
}
#endif
