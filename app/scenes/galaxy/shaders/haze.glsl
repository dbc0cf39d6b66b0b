// The light of all the stars too faint to draw, through dust. Lengths are thousands of light years.
//
// Each step samples the map once, but takes the exact integral of the disc's thickness and of the bulge. So a few
// steps give a smooth picture, with no jitter to hide.
#include "render/shaders/lens.glsl"
#include "render/shaders/patterns.glsl"
#include "render/shaders/safe.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform sampler3D clouds;
uniform vec3 eye;
uniform float radius;
uniform float gain;
uniform float within; // From 0, well outside the disc, to 1.
uniform float detail_reach; // From farther, the noise would show that it repeats.
out vec4 result;

const float half_thickness = 4.0, longest_ray = 42.0;
const vec4 heights = vec4(0.75, 0.26, 0.17, 0.16); // Of old stars, young stars, dust and gas.
const vec3 old_colour = vec3(1, 0.8, 0.6) * 1.15, young_colour = vec3(0.4, 0.62, 1) * 1.15;
const vec3 gas_colour = vec3(1, 0.2, 0.38) * 4.2, bulge_colour = vec3(1, 0.76, 0.52);
const vec3 reddening = vec3(0.8, 1, 1.25) * 5.0;
const vec3 bulge_axes = vec3(1, 1.65, 1.25);
const float coarse_tile = 5.0, fine_tile = 1.3;

// The share of each layer that lies below a height, less a half.
vec4 below(float y) { return 0.5 * y * inversesqrt(max(y * y + heights * heights, 1e-20)); }

// Full strength until a pixel is as wide as the noise's larger clouds.
vec4 cloud(vec3 p, float tile, float footprint) {
    float fade = 1.0 - smoothstep(tile / 120.0, tile / 20.0, footprint);
    return (textureLod(clouds, p / tile, 0.0) - 0.5) * fade;
}

void main() {
    vec3 ray = safe_normalize(lens_ray(clip));
    ray.y = ray.y < 0.0 ? min(ray.y, -4e-4) : max(ray.y, 4e-4);
    float plane = -eye.y / ray.y, across = half_thickness / abs(ray.y), middle = -dot(eye, ray);
    float start = max(max(plane - across, middle - radius), 0.0);
    // From within, every ray takes the same steps, or clouds would smear along the plane.
    float level = smoothstep(0.55, 0.97, within), steepness = 4.0 * abs(ray.y) * (1.0 - level);
    float end = max(1.0 / mix(1.0 / max(min(plane + across, middle + radius), 1e-3), 1.0 / longest_ray, level), start);

    // The bulge has a Plummer profile along the ray, about the point nearest to the centre.
    vec3 bulge_eye = eye * bulge_axes, bulge_ray = ray * bulge_axes;
    float stretch = inversesqrt(max(dot(bulge_ray, bulge_ray), 1e-20)), nearest = -dot(bulge_eye, bulge_ray) * stretch * stretch;
    float miss = length(bulge_eye + bulge_ray * max(nearest, 0.0)), core = (miss * miss + 1.0) * stretch * stretch;
    vec3 bulge = bulge_colour * stretch * (1.0 + within) * (2.2 * exp(-miss / 0.55) + 1.5 * exp(-miss / 2.3) + 0.03 * (1.0 - within) * exp(-miss / 11.0));

    const float first_step = 0.8;
    float growth = pow(max((end + first_step) / (start + first_step), 0.0), 1.0 / float(STEPS)), t = start;
    float bulge_before = -nearest * inversesqrt(max(nearest * nearest + core, 1e-20));
    vec4 before = below(eye.y + ray.y * t);
    vec3 light = vec3(0), clear = vec3(1);
    for (int i = 0; i < STEPS; i++) {
        float next = (t + first_step) * growth - first_step;
        // A steep ray meets nearly all of a step's matter where it is closest to the plane.
        float at = mix(0.5 * (t + next), clamp(plane, t, next), min((next - t) * steepness, 1.0));
        vec3 p = eye + ray * at;
        float footprint = at * lens_pixel_angle;
        vec4 here = textureLod(map, p.xz / (2.0 * radius) + 0.5, log2(max(footprint * float(textureSize(map, 0).x) / (2.0 * radius), 1e-20)));
        vec4 after = below(eye.y + ray.y * next), column = here * here * (after - before) / ray.y;
#ifdef DETAIL
        vec4 lumps = cloud(p * vec3(1, 1.8, 1), coarse_tile, footprint) + 0.85 * cloud(p.zyx * vec3(1, 1.3, 1), fine_tile, footprint);
        lumps *= 1.0 - smoothstep(6.0, max(detail_reach, 6.1), at);
        column.yzw *= exp2(vec3(4.5 * lumps.y - 2.0 * lumps.x, (7.0 + 3.0 * within) * lumps.x, 8.0 * lumps.z + 3.0 * lumps.x));
        column.w += 0.05 * column.y * smoothstep(0.27, 0.5, lumps.z);
#endif
        // From within, the nearest stars are points and not a fog, and only the nearer dust has shapes that show.
        float far = smoothstep(0.2, 2.2, at), near = smoothstep(0.1, 0.8, at) * (1.1 - smoothstep(1.5, 9.0, at));
        column *= mix(vec4(1), vec4((0.7 + 0.9 * near) * far, (0.5 + 1.6 * near) * far, 0.27 * near, 0.2 * smoothstep(1.2, 4.0, at)), within);
        float bulge_after = (next - nearest) * inversesqrt(max((next - nearest) * (next - nearest) + core, 1e-20));
        vec3 given = old_colour * column.x + young_colour * column.y + gas_colour * column.w + bulge * (bulge_after - bulge_before);
        // A rational stand-in for exp(−x), and for the share of a step's own light that gets out of it.
        vec3 depth = reddening * column.z, escaping = 1.0 / (1.0 + depth * (0.6 + 0.2 * depth));
        // From outside, dust also dims some of the light before it, which gives lanes the depth that they have in print.
        light = light * mix(escaping, vec3(1), 0.35 + 0.65 * smoothstep(0.0, 0.4, within)) + clear * given * escaping;
        clear *= escaping * escaping;
        t = next, before = after, bulge_before = bulge_after;
    }
    // Packed into bytes, which a software renderer filters several times faster. backdrop.glsl undoes it.
    light = gain * max(light + clear * bulge * (1.0 - bulge_before), 0.0);
    // As a photograph of the night sky is printed, with its faintest glow taken down to black.
    vec3 root = sqrt(max(light * light.g / (light.g + 0.002 + 0.025 * within), 0.0));
    result = vec4(1.02 * root / (1.0 + root) + (dither(gl_FragCoord.xy) - 0.5) / 255.0, 1);
}
#endif
