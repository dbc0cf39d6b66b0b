#include "render/shaders/lens.glsl"
#include "render/shaders/safe.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
#include "scenes/runner/shaders/air.glsl"
out vec4 result;

const float cloud_height_m = 480.0, cloud_period_m = 2048.0;

void main() {
    vec3 ray = safe_normalize(lens_ray(clip)), colour = clear_sky(ray);
    vec2 offset = ray.xz * (cloud_height_m - lens_place.y) / (max(ray.y, 0.0) + 0.08);
    float thickness = noise_at(offset, cloud_period_m, vec2(1, 0)).r;
    float sunward = noise_at(offset + 40.0 * sun_direction.xz, cloud_period_m, vec2(1, 0)).r;
    vec3 cloud = mix(vec3(0.72, 0.72, 0.84), vec3(1.7, 1.42, 1.15), clamp(0.7 + 3.5 * (thickness - sunward) - thickness, 0.0, 1.0));
    colour += vec3(40, 30, 18) * smoothstep(0.9995, 0.9998, dot(ray, sun_direction));
    result = vec4(mix(colour, cloud, smoothstep(0.06, 0.3, thickness) * smoothstep(0.07, 0.24, ray.y)), 1);
}
#endif
