// The air inside a ring: even haze, a shell of clouds, and a line of light along the axis.
const vec3 haze = vec3(0.17, 0.32, 0.62);
const float cloud_share = 0.72; // Of the radius.

// What water mirrors when that is off the screen.
vec3 clear_sky(vec3 direction) { return haze * vec3(0.6, 0.65, 0.5); }

vec3 kept_over(float away) {
    vec3 depth = away * vec3(2.2, 2.8, 4.0) * 1e-5;
    return 1.0 / (1.0 + depth * (1.0 + depth * (0.5 + 0.25 * depth)));
}

float cloud_pattern(vec3 offset, float level) {
    return textureLod(noise, vec2(map_x(from_axis(offset)), ground_place.y + offset.z) / 8192.0, level).r;
}

float cloud_shade(vec3 offset) { return smoothstep(0.57, 0.7, cloud_pattern(offset + vec3(0, 0, sun.z * 1200.0), 0.0)); }

vec3 clouded(vec3 colour, vec3 direction, float at, float away, vec3 bright) {
    vec3 offset = direction * at;
    float pattern = cloud_pattern(offset, 0.0);
#ifndef COARSE
    pattern += 0.12 * (textureLod(noise, land_place(offset).xz / 2048.0, 0.0).r - 0.5);
#endif
    // They thin towards the shell's outline and the walls, where it would end in an edge.
    float slant = abs(dot(land_axes(offset)[1], direction)), from_wall = min(offset.z - ends.x, ends.y - offset.z);
    float cover = smoothstep(0.585, 0.72, pattern) * smoothstep(0.08, 0.4, slant) * smoothstep(0.0, 900.0, min(from_wall, min(at, away - at)));
    return mix(colour, mix(haze, bright * (1.9 - 1.3 * pattern), kept_over(at)), cover);
}

vec3 hazed(vec3 colour, vec3 offset) {
    float away = length(offset);
    vec3 direction = offset / away;
    vec2 shell = crossings(direction, cloud_share * ring_m);
    colour = clouded(mix(haze, colour, kept_over(away)), direction, shell.y, away, vec3(1.9, 1.8, 1.65));
    vec3 nearest = direction * clamp((shell.x + shell.y) / 2.0, 0.0, away);
    float gap = length(from_axis(nearest)) / ring_m;
    colour += sunlight * (0.002 * max(1.0 - 2.0 * gap, 0.0) / (gap + 0.004) + 2e-5 / (gap * gap + 2e-6));
    return clouded(colour, direction, shell.x, away, vec3(1.2, 1.2, 1.25));
}
