// A star, planet or moon, traced as a ball. Lengths are its radii, so nothing overflows and no depth is needed.
// One of STAR, ROCK, OCEAN and GAS is defined. Directions are along the globe's own axes.
#include "render/shaders/safe.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D continents;
layout(binding = 1) uniform sampler3D clouds;
layout(std140, binding = 0) uniform Globe {
    mat4 ray_from_clip;
    vec3 centre;
    float pixel; // Its width at the globe's edge.
    vec3 sun;
    float opacity;
    vec3 sunlight;
    float has_rings;
    vec3 dark;
    float is_earth;
    vec3 pale;
    float seed;
    vec3 air;
    float reach; // Nothing is drawn farther from its middle.
};
out vec4 result;

const float air_height = 0.011;

// Each is from about −0.3 to 0.3, and fades before it would shimmer.
vec4 noise(vec3 p, float scale) {
    return (textureLod(clouds, p * scale + seed, 0.0) - vec4(0.5, 0.5, 0.5, 0.7)) * (1.0 - smoothstep(0.015, 0.09, pixel * scale));
}

#if defined(STAR)
vec3 surface(vec3 n, vec3 ray) {
    float facing = max(-dot(n, ray), 0.0), spots = smoothstep(0.33, 0.42, noise(n, 0.5).x + 0.5 * noise(n, 1.7).z) * (1.0 - smoothstep(0.4, 0.6, abs(n.y)));
    float heat = (0.35 + 0.65 * sqrt(max(facing, 0.0))) * (1.0 + 0.8 * noise(n, 4.0).y) * (1.0 - 0.75 * spots);
    return pow(max(pale * vec3(1, 0.75, 0.4), 0.0), vec3(2.5 - heat)) * heat * mix(2.0, 30.0, smoothstep(0.01, 0.1, pixel));
}
#elif defined(ROCK)
vec3 surface(vec3 n, vec3 ray) {
    vec4 wide = noise(n, 0.33), fine = noise(n.zxy, 1.3);
    vec3 ahead = n + 0.008 * (sun - n * dot(n, sun));
    vec4 slope = 5.0 * (noise(ahead, 0.33) - wide) + 1.1 * (noise(ahead.zxy, 1.3) - fine);
    vec3 ground = mix(dark, pale, smoothstep(-0.16, 0.08, wide.x + 0.3 * fine.y)) * (1.0 + 0.7 * fine.z + 0.4 * fine.a);
    ground = mix(ground, vec3(0.75), smoothstep(0.95, 0.96, abs(n.y) + 0.1 * fine.x) * step(0.01, air.r));
    float facing = dot(n, sun);
    return ground * sunlight * (max(facing - slope.a - 0.6 * slope.y, 0.0) * smoothstep(-0.04, 0.08, facing) + 0.004);
}
#elif defined(OCEAN)
vec3 surface(vec3 n, vec3 ray) {
    vec4 wide = noise(n, 0.3), middle = noise(n.zxy, 1.1), fine = noise(n.yzx, 4.3);
    vec4 grain = noise(n + 0.004 * fine.xyz, 15.0);
    vec2 chart = textureLod(continents, vec2(safe_atan(-n.z, n.x) / 6.2831853, asin(clamp(n.y, -1.0, 1.0)) / 3.1415927) + 0.5, 0.0).rg;
    float height = mix(2.5 * wide.x - 0.08, 0.6 * chart.r - 0.3, is_earth) + 0.5 * middle.x + 0.25 * fine.x + 0.1 * grain.x;
    float dry = mix(0.45 + 2.5 * wide.y - 0.6 * abs(n.y), chart.g, is_earth) + 1.1 * middle.y + 0.7 * fine.y + 0.4 * grain.y;
    float land = smoothstep(-0.005 - 4.0 * pixel, 0.005 + 4.0 * pixel, height);
    vec3 sea = mix(vec3(0.003, 0.012, 0.038), vec3(0.008, 0.055, 0.085), smoothstep(-0.1, 0.02, height));
    vec3 ground = mix(sea, mix(dark, pale, smoothstep(0.0, 0.9, dry)) * (0.8 + 0.9 * fine.z + 0.9 * middle.z + 0.6 * grain.x), land);
    ground = mix(ground, vec3(0.75, 0.8, 0.85), smoothstep(0.93, 0.95, abs(n.y) + 0.12 * middle.z + 0.03 * land));

    // Winds draw the weather out along the parallels, and deserts have little of it.
    vec3 blown = n * vec3(1, 1.6, 1) + 0.35 * wide.yzx + 0.04 * middle.yzx;
    float puffs = noise(blown.zxy, 3.1).x;
    float weather = 0.75 * noise(blown, 0.5).z + 0.45 * middle.z + 0.45 * puffs + 0.3 * fine.z + 0.24 * grain.z;
    float cover = smoothstep(-0.03, 0.3, weather - 0.17 * chart.g * is_earth);
    float facing = dot(n, sun), day = max(facing + 0.03, 0.0);
    float glint = pow(max(dot(n, safe_normalize(sun - ray)), 1e-4), 60.0) * (1.0 - land) * 0.16;
    vec3 dusk = mix(vec3(1, 0.45, 0.2), vec3(1), smoothstep(-0.03, 0.25, facing));
    vec3 lit = mix((ground + glint) * (1.0 - 0.4 * smoothstep(-0.08, 0.05, weather)), vec3(0.72 + 0.7 * fine.x + 0.6 * grain.y), cover);
    float towns = smoothstep(0.1, 0.3, fine.y + 0.5 * middle.x) * land * (1.0 - chart.g) * (1.0 - cover) * is_earth;
    return lit * sunlight * (dusk * day + 0.003) + vec3(0.6, 0.33, 0.1) * towns * (1.0 - smoothstep(-0.1, 0.03, facing));
}
#else
// How much light the rings stop at a distance from the middle.
float rings(float r) {
    float grooves = noise(vec3(r, 0.3, 0.6), 0.55).x + 0.7 * noise(vec3(r, 0.7, 0.2), 2.3).y, soft = 0.01 + 2.0 * pixel;
    float density = 0.22 * smoothstep(1.24 - soft, 1.24 + soft, r) + 0.62 * smoothstep(1.5 - soft, 1.56 + soft, r);
    density *= 1.0 - 0.9 * (1.0 - smoothstep(0.03 - soft, 0.03 + soft, abs(r - 1.99)));
    return has_rings * clamp(density * (1.0 + 1.3 * grooves), 0.0, 1.0) * (1.0 - smoothstep(2.27 - soft, 2.27 + soft, r)) * (r > 2.0 ? 0.75 : 1.0);
}

vec3 surface(vec3 n, vec3 ray) {
    vec4 eddies = noise(n * vec3(1, 2.5, 1), 0.55), fine = noise(n * vec3(1, 3, 1) + 0.12 * eddies.xyz, 1.6);
    float latitude = n.y + 0.05 * eddies.x + 0.03 * fine.x;
    vec4 bands = noise(vec3(0.2, latitude, 0.4), 0.95);
    float storm = 1.0 - smoothstep(0.6, 1.0, length((n - vec3(0.6, -0.37, 0.71)) * vec3(6, 12, 6) + eddies.xyz));
    vec3 tops = mix(dark, pale, smoothstep(-0.25, 0.2, bands.x + 0.25 * fine.y)) * (1.0 + 0.6 * bands.y - 0.35 * n.y * n.y);
    tops = mix(tops, dark * vec3(1.5, 1.1, 0.9), 0.8 * storm * (1.0 - has_rings));
    float to_rings = -n.y / sun.y, shade = to_rings > 0.0 ? rings(length(n + sun * to_rings)) : 0.0;
    return tops * sunlight * (max(dot(n, sun), 0.0) * (1.0 - 0.85 * shade) * (0.65 + 0.35 * sqrt(abs(dot(n, ray)))) + 0.004);
}
#endif

void main() {
    vec3 ray = safe_normalize(mat3(ray_from_clip) * vec3(clip, 1));
    float along = max(dot(ray, centre), 0.0);
    vec3 nearest = ray * along - centre;
    float miss = length(nearest), inside = sqrt(max(1.0 - miss * miss, 0.0));
    if (miss > reach + 4.0 * pixel)
        discard;
    float cover = 1.0 - smoothstep(1.0 - 0.7 * pixel, 1.0 + 0.7 * pixel, miss);
    vec3 n = safe_normalize(nearest - ray * inside), colour = surface(n, ray);
#ifdef STAR
    float corona = max(2.3 - miss, 0.0) / 1.3;
    result = vec4(mix(pale * vec3(1, 0.6, 0.3) * corona * corona * 0.06 / (max(miss, 1.0) - 0.91), colour, cover), cover);
#else
    // The air is thicker towards the edge, and beyond it thins with height.
    vec3 sky = air * sunlight * smoothstep(-0.22, 0.7, dot(n, sun));
    float haze = 0.05 / (inside + 0.06) - 0.03, height = air_height + pixel;
    colour = colour * (1.0 - haze * min(2.0 * air.b, 1.0)) + sky * haze;
    result = vec4(mix(0.8 * sky * exp(-max(miss - 1.0, 0.0) / height) * air_height / height, colour, cover), cover);
#endif
#ifdef GAS
    float to_plane = centre.y / ray.y;
    vec3 on_plane = ray * to_plane - centre;
    float stopped = to_plane > 0.0 ? rings(length(on_plane)) * (to_plane < along ? 1.0 : 1.0 - cover) : 0.0;
    float lit = smoothstep(0.97, 1.03, length(on_plane - sun * min(dot(on_plane, sun), 0.0)));
    result = mix(result, vec4(mix(pale, vec3(0.55), 0.35) * sunlight * (0.01 + lit * (0.25 + 0.45 * stopped)), 1), stopped);
#endif
    result *= opacity;
}
#endif
