#include "render/land/shaders/pass.glsl"
#include "render/land/shaders/lit_screen.glsl"
#include "render/shaders/safe.glsl"

#ifdef FRAGMENT
#include "render/land/shaders/air.glsl"
#include "render/land/shaders/shade.glsl"
out vec4 result;

// Each cube that the sphere passes through has a star, and most are faint. They wheel round the pole.
vec3 stars(vec3 direction) {
    const vec3 pole = vec3(0, 0.5, -0.8660254);
    float c = cos(turn_of_sky), s = sin(turn_of_sky);
    vec3 point = (direction * c + cross(pole, direction) * s + pole * dot(pole, direction) * (1.0 - c)) * 70.0;
    uint bits = uint(int(dot(floor(point), vec3(1, 157, 24659)))) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu;
    vec4 luck = vec4(uvec4(bits ^ bits >> 13) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    vec3 gap = cross(floor(point) + 0.25 + 0.5 * luck.xyz, safe_normalize(point)) / 70.0 / max(0.8 * lens_pixel_angle, 0.0007);
    float rare = square(luck.w * luck.w * luck.w);
    return mix(vec3(1, 0.8, 0.6), vec3(0.65, 0.8, 1), luck.x) * max(1.0 - dot(gap, gap), 0.0) * rare * (0.05 + 0.6 * pow(max(luck.w, 0.0), 40.0));
}

void main() {
    vec3 direction = safe_normalize(ray);
    vec3 colour = clear_sky(direction) + sunlight * 8.0 * smoothstep(0.99988, 0.99994, dot(direction, sun));
#ifdef LAMPS
    colour += stars(direction) * night * smoothstep(0.0, 0.25, direction.y);
#endif
    vec2 uv = cloud_uv(vec3(0), direction);
    float wisps = texture(noise, skew(uv) * 3.0).r - 0.5;
    float here = texture(noise, uv).r + 0.24 * wisps, sunward = texture(noise, uv + sun.xz * 0.012).r + 0.12 * wisps;
    vec3 cloud = horizon * 0.95 + (sunlight * 0.3 + sunward_horizon * 0.3) * clamp(0.65 + 5.0 * (here - sunward) - 2.2 * (here - 0.6), 0.0, 1.0);
    float seen = smoothstep(0.02, 0.2, direction.y) * smoothstep(0.0, 1200.0, cloud_altitude - eye_altitude);
    colour = misted(mix(colour, cloud, cloud_cover(here) * seen), direction * 100.0);
    result = vec4(colour, 1);
}
#endif
