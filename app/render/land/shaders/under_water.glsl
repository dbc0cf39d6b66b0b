// The picture as an eye under water sees it: through murk, and overhead through the surface, which past a slant mirrors
// the depths instead.
#include "render/land/shaders/pass.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
#include "render/land/shaders/water_colour.glsl"
layout(binding = 0) uniform sampler2D picture;
layout(binding = 2) uniform sampler2D depths;
out vec4 result;

void main() {
    vec3 ray = lens_ray(clip), direction = safe_normalize(ray);
    float up = dot(direction, land_axes(vec3(0))[1]), to_surface_m = min(under_water_m / max(up, 1e-6), 200.0);
    float away = length(ray) * lens_near / max(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r, 1e-9);
    vec2 ripples = ripples_at(land_place(direction * to_surface_m).xz);
    vec3 murk = eased(water_colour(min(under_water_m, clear_water_m)) * (skylight + 0.25 * sunlight) * (0.8 + 0.5 * up));
    bool is_surface = to_surface_m < away;
    vec3 seen = eased(textureLod(picture, clip * 0.5 + 0.5 + (is_surface ? 0.12 * ripples : vec2(0)), 0.0).rgb);
    seen = is_surface ? mix(murk * (1.15 + 1.5 * ripples.x), seen, smoothstep(0.56, 0.7, up + 0.5 * ripples.x)) : seen;
    vec3 kept = exp2(-min(away, to_surface_m) * vec3(0.42, 0.2, 0.24));
    result = vec4(uneased(mix(murk, seen, kept * 0.9)), 1);
}
#endif
