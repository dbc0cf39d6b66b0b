// Reading the sun's shadow maps.
#include "render/shaders/shadow_maps.glsl"

float edge_of(vec3 in_map) { return max(abs(in_map.x), abs(in_map.y)); }

// Chosen one by one, since indexing by the pixel is slow in software.
vec4 lookup_in(int cascade, vec3 offset) {
    return shadow_lookup(cascade, cascade < 2 ? (cascade == 0 ? IN_CASCADE(0, offset) : IN_CASCADE(1, offset))
                                              : (cascade == 2 ? IN_CASCADE(2, offset) : IN_CASCADE(3, offset)));
}

float sun_reaching(vec3 offset, vec3 normal, float openness, float leafiness) {
    float border = 0.98 - 0.1 * dither(gl_FragCoord.xy), away = length(offset);
    int cascade = edge_of(IN_CASCADE(0, offset)) < border ? 0 : edge_of(IN_CASCADE(1, offset)) < border ? 1 : edge_of(IN_CASCADE(2, offset)) < border ? 2 : 3;
    // Leaves step out from what casts in their place: a simpler crown near by, and beyond it a card through the middle.
    float texel = dot(texel_m, vec4(equal(ivec4(cascade), ivec4(0, 1, 2, 3))));
    float clearance = (leafiness > 0.7 ? 1.0 : leafiness * leafiness * leafiness) * (cascade == 0 ? 0.4 : 1.0);
    vec4 lookup = lookup_in(cascade, offset + normal * (1.2 * texel + 0.002 * away + clearance) + sun_at(offset) * (texel + 0.004 * away + 1.5 * clearance));
    float lit = mix(unshadowed(lookup), 1.0, smoothstep(0.45, 0.5, max(abs(lookup.x - 0.5), abs(lookup.y - 0.5))));
    // Where no tree is in the map, their shade on each other is guessed.
    float guessed = cascade == 3 ? 1.0 : smoothstep(0.65, 0.9, away / plants_m);
    return lit * mix(1.0, smoothstep(0.15, 0.85, openness), guessed);
}

// The light that mist near the ground turns towards the eye, in shafts between the trees.
vec3 misted(vec3 colour, vec3 offset) {
    float away = length(offset), through = min(away, 70.0), facing = dot(offset, sun_at(vec3(0))) / away;
#ifdef COARSE
    float lit = 0.3;
#else
    const int steps = 14;
    float lit = 0.0, start = dither(gl_FragCoord.xy);
    for (int i = 0; i < steps && mist > 0.0; i++)
        lit += texture(shadow_maps, lookup_in(1, offset * (through / away * (float(i) + start) / float(steps)))) / float(steps);
#endif
    return mix(colour, skylight * 0.16 + sunlight * (0.012 + lit * (0.01 + 0.1 / (1.18 - facing))), mist * through);
}
