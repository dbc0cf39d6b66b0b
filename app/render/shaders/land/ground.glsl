#include "land/pass.glsl"

#ifndef SHADOW
VARYING vec3 offset; // From the eye.
VARYING vec2 tilt;   // The normal's x and z.
VARYING vec4 canopy;
#endif

#ifdef VERTEX
layout(location = 0) in float height;
layout(location = 1) in vec2 vertex_tilt;
layout(location = 2) in vec4 vertex_canopy;
layout(location = 8) in vec4 tile; // Its corner and its step, in samples of the finest level.
layout(location = 0) uniform mat4 view_from_land;
layout(location = 1) uniform float spacing_m;

void main() {
    int index = gl_VertexID % (33 * 33);
    precise vec2 place = (tile.xy + vec2(index % 33, index / 33) * tile.z) * spacing_m;
    precise vec3 in_view = (view_from_land * vec4(place.x, height, place.y, 1)).xyz;
    precise vec3 from_eye = in_view - eye;
    gl_Position = clip_from_eye * vec4(from_eye, 1);
#ifndef SHADOW
    offset = from_eye;
    tilt = vertex_tilt;
    canopy = vertex_canopy;
#endif
}
#elif defined(SHADOW)
void main() {}
#else
#include "land/surface.glsl"

void main() {
    vec2 place = ground_place + offset.xz;
    float altitude = eye_altitude + offset.y, away = length(offset);
    // Steep faces slide the pattern with their height, or it would run down them in streaks.
    vec4 broad = texture(noise, (place + altitude * 0.6) / 2048) - 0.5;
    vec4 middle = texture(noise, skew(place + altitude * 0.5) / 1024) - 0.5;
    vec4 fine = texture(noise, place / 32) - 0.5;
    float steep = length(tilt);

    vec3 grass = mix(vec3(0.36, 0.44, 0.17), vec3(0.56, 0.53, 0.25), smoothstep(-0.25, 0.3, broad.r + 0.8 * middle.r));
    grass = mix(grass, vec3(0.52, 0.44, 0.27), smoothstep(-450, 0, altitude - rock_m + 500 * broad.r));
    vec3 colour = grass * (1 + 0.3 * fine.r + 0.35 * fine.a + 0.2 * middle.a);

    float rocky = smoothstep(0.60, 0.68, steep + 0.22 * middle.r + 0.12 * broad.a + 0.4 * smoothstep(-350, 250, altitude - rock_m));
    vec3 rock = mix(vec3(0.40, 0.39, 0.40), vec3(0.56, 0.52, 0.47), 0.5 + 1.6 * broad.r) * (1 + 0.45 * middle.a + 0.3 * broad.a + 0.25 * fine.r);
    colour = mix(colour, rock, rocky);
    colour = mix(vec3(0.58, 0.54, 0.44) * (1 + 0.4 * fine.a), colour, smoothstep(0.2, 1.4, altitude - water_m + 2 * middle.r));

    vec2 bumps = (broad.gb * 0.9 + middle.gb * 0.6) * (0.15 + rocky) + fine.gb * 0.35;
    float snowy = smoothstep(0, 50, altitude - snow_m + 420 * broad.r + 160 * middle.r - 1500 * max(length(tilt - bumps * 0.5) - 0.55, 0));
    colour = mix(colour, vec3(0.94, 0.95, 0.98), snowy);
    bumps *= 1 - 0.7 * snowy;

    // Litter under the trees near by, and their crowns where they are too far to draw.
    float wooded = smoothstep(0.2, 0.7, canopy.a + 0.5 * middle.r * canopy.a), far = smoothstep(0.35, 0.8, away / plants_m);
    vec3 crowns = canopy.rgb / max(canopy.a, 0.01) * (0.88 + 1.0 * middle.a + 0.3 * broad.a + 0.5 * (texture(noise, place / 256).a - 0.5));
    colour = mix(colour, mix(vec3(0.29, 0.27, 0.15) * (1 + 0.7 * fine.a + 0.4 * fine.r), crowns, far), wooded);
    bumps += middle.gb * 1.2 * wooded * far;

    vec3 normal = vec3(tilt.x - bumps.x, sqrt(max(1 - steep * steep, 0.001)), tilt.y - bumps.y);
    write_surface(colour, normal, 1 - wooded * mix(0.7, 0.42, far), 0.5 * wooded * far);
}
#endif
