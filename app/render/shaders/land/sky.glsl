#include "land/pass.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
#include "land/air.glsl"
out vec4 result;

void main() {
    vec3 direction = normalize(ray_through(clip));
    vec3 colour = clear_sky(direction) + sunlight * 8 * smoothstep(0.99988, 0.99994, dot(direction, sun));
    vec2 uv = cloud_uv(vec3(0), vec3(direction.x, max(direction.y, 0.01), direction.z));
    float wisps = texture(noise, skew(uv) * 3).r - 0.5;
    float here = texture(noise, uv).r + 0.24 * wisps, sunward = texture(noise, uv + sun.xz * 0.012).r + 0.12 * wisps;
    vec3 cloud = mix(vec3(0.62, 0.66, 0.8), vec3(2.1, 1.8, 1.5), clamp(0.65 + 5 * (here - sunward) - 2.2 * (here - 0.6), 0, 1));
    float seen = smoothstep(0.02, 0.2, direction.y) * smoothstep(0, 1200, cloud_altitude - eye_altitude);
    colour = mix(colour, cloud, cloud_cover(here) * seen);
    // A little noise hides the steps of 8 bits.
    result = vec4(displayed(colour) + (fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5) / 255, 1);
}
#endif
