// The ground's colours.
#include "render/shaders/safe.glsl"

vec4 broad_noise(vec3 place, float level) { return textureLod(noise, (place.xz + place.y * 0.6) / 2048.0, level - 3.0) - 0.5; }
// Steep faces slide the patterns with their height, or they would run down them in streaks.
vec4 middle_noise(vec3 place, float level) { return textureLod(noise, skew(place.xz + place.y * 0.5) / 1024.0, level - 0.85) - 0.5; }

vec3 meadow_colour(vec3 place, vec4 broad, vec4 middle) {
    vec3 grass = mix(vec3(0.36, 0.44, 0.17), vec3(0.56, 0.53, 0.25), smoothstep(-0.25, 0.3, broad.r + 0.8 * middle.r));
    return mix(grass, vec3(0.52, 0.44, 0.27), smoothstep(-450.0, 0.0, place.y - rock_m + 500.0 * broad.r));
}

// Some stands of a wood are paler and warmer than others.
vec3 stand_tint(vec4 broad) { return 1.0 + broad.r * vec3(0.8, 0.45, 0.1); }

#ifdef MATERIALS
#include "render/land/shaders/material_looks.glsl"
#endif

#ifdef FRAGMENT
layout(binding = 6) uniform sampler2D litter;
#ifdef MATERIALS
#include "render/land/shaders/materials.glsl"
#endif

// A ring is farmed. From the other side, its fields and their hedges are what gives it a size.
vec3 farmed(vec3 colour, vec2 place, float pixel_m) {
    vec2 plots = place / vec2(128, 256);
    plots.y += fract(mod(floor(plots.x), 64.0) * 0.618);
    vec2 plot = mod(floor(plots), 64.0), to_hedge_m = (0.5 - abs(fract(plots) - 0.5)) * vec2(128, 256);
    float crop = fract(dot(plot, vec2(0.7549, 0.5698)) * (3.0 + fract(plot.x * 0.37)));
    vec3 field = crop < 0.3 ? vec3(0.62, 0.55, 0.27) : crop < 0.42 ? vec3(0.46, 0.36, 0.24) : colour * (0.45 + 0.65 * crop);
    return mix(field, vec3(0.2, 0.27, 0.12), (1.0 - smoothstep(0.0, 4.0 + pixel_m, min(to_hedge_m.x, to_hedge_m.y))) * 12.0 / (12.0 + pixel_m));
}

// Takes what ground.glsl left, and gives what any other surface would have. Returns how much of that is a material's own colour.
float paint_soil(vec3 offset, inout vec4 colour_and_openness, inout vec3 normal, inout float leafiness) {
    vec4 canopy = colour_and_openness;
    float above_water_m = above_water_m_of(leafiness);
    vec3 place = land_place(offset);
    mat3 axes = land_axes(offset);
    // Neighbouring pixels may be of other surfaces, so the mipmap's level is worked out: this one, for a texel of 1 m.
    float away = length(offset), level = log2(max(away * lens_pixel_angle * inversesqrt(max(abs(dot(normal, offset)) / away, 0.02)), 1e-20));
    vec2 tilt = (normal * axes).xz;
    float steep = length(tilt), far = smoothstep(0.35, 0.8, away / plants_m);
    vec4 broad = broad_noise(place, level), middle = middle_noise(place, level);
    // The fine pattern has faded to grey by where the crowns' one is needed.
    vec4 fine = textureLod(noise, place.xz / (far > 0.0 ? 256.0 : 32.0), level + (far > 0.0 ? 0.0 : 3.0)) - 0.5;
    float crown_grain = fine.a;
    fine *= 1.0 - smoothstep(0.2, 0.35, away / plants_m);
    vec4 fallen = textureLod(litter, place.xz / 4.0, level + 7.0);

    vec3 meadow = meadow_colour(place, broad, middle) * (1.0 + 0.3 * fine.r + 0.35 * fine.a + 0.2 * middle.a), colour = meadow;
#ifdef RING
    colour = mix(colour, farmed(colour, place.xz + 90.0 * broad.r, away * lens_pixel_angle), smoothstep(700.0, 1500.0, away) * (1.0 - smoothstep(0.2, 0.3, steep)));
#endif
    // Between blades the ground is in their shade.
    float among_blades = 1.0 - smoothstep(0.05, 0.6, away / grass_m);
    colour *= mix(1.0, 0.5 + 0.3 * fallen.a, among_blades);

    float rocky = smoothstep(0.60, 0.68, steep + 0.22 * middle.r + 0.12 * broad.a + 0.4 * smoothstep(-350.0, 250.0, place.y - rock_m));
    vec3 rock = mix(vec3(0.40, 0.39, 0.40), vec3(0.56, 0.52, 0.47), 0.5 + 1.6 * broad.r) * (0.85 + 0.3 * fallen.a + 0.45 * middle.a + 0.3 * broad.a + 0.25 * fine.r);
    colour = mix(colour, rock, rocky);
    float dry = smoothstep(0.2, 1.2, above_water_m + middle.r + fine.r);
    vec3 beach = vec3(0.56, 0.52, 0.43) * (0.75 + 0.5 * fallen.a + 0.4 * fine.a);
    colour = mix(beach, colour, dry);

    vec2 bumps = (broad.gb * 0.9 + middle.gb * 0.6) * (0.15 + rocky) + fine.gb * 0.35;
    float snowy = smoothstep(0.0, 50.0, place.y - snow_m + 420.0 * broad.r + 160.0 * middle.r - 1500.0 * max(length(tilt - bumps * 0.5) - 0.55, 0.0));
    colour = mix(colour, vec3(0.94, 0.95, 0.98), snowy);
    bumps *= 1.0 - 0.7 * snowy;

    // The shares of the ground that materials cover, that the forest's floor may, and that shows through its crowns.
    float laid = 0.0, littered = 1.0, open = 0.0;
#ifdef MATERIALS
    ground_pixel at = ground_pixel_at(offset, place, normal * axes, level, broad, middle, fine);
    float soil_share;
    ground_look look = blend_materials(materials_at(ivec2(gl_FragCoord.xy)), at, 0.5 * fine.a + 0.4 * (fallen.a - 0.5), soil_share);
    // Turf has its blades' shade, and gives way to a beach. All ground is dark where it is wet.
    laid = 1.0 - soil_share;
    float turf = max(look.grassy - look.painted, 0.0) * (1.0 - rocky);
    vec3 material = look.colour * weathering(broad, middle) * (1.0 + 0.15 * fine.r) * (1.0 - 0.2 * turf * among_blades);
    // What shows through the forest's floor is stained by it.
    material *= mix(vec3(1), vec3(0.8, 0.74, 0.58), smoothstep(0.2, 0.7, canopy.a) * (1.0 - look.painted) * (1.0 - far));
    material = grassed(material, meadow * laid, turf * (1.0 - among_blades));
    material = mix(material, beach * laid * (1.0 + 0.5 * look.relief), turf * (1.0 - smoothstep(0.3, 0.7, above_water_m + middle.r + fine.r + look.relief)));
    colour = colour * soil_share + material * (0.72 + 0.28 * smoothstep(0.0, 0.25, above_water_m));
    bumps *= soil_share + laid * mix(0.7, 0.25, look.painted);
    normal -= axes * at.sunward * (2.2 * look.rise);
    // The canopy is known only at the vertices, which a far road passes between.
    open = look.cleared * mix(0.45, 1.0, abs(dot(offset, axes[1])) / away);
    littered = soil_share + max(laid - look.painted, 0.0) * smoothstep(-0.06, 0.06, fine.r + 0.35 * (fallen.a - 0.5) - 0.5 * look.relief - 0.3 * rocky);
#endif

    // Litter and moss under the trees near by, and their crowns where they are too far to draw.
    float cover = canopy.a * (1.0 + 0.5 * middle.r + 0.5 * fine.r + far * broad.a);
    float wooded = smoothstep(0.0, 1.0, (cover - mix(0.2, 0.37, far)) / mix(0.5, 0.13, far)) * max(dry, far) * (1.0 - open * far);
    vec3 crowns = canopy.rgb / max(canopy.a, 0.01) * stand_tint(broad) * (0.84 + 1.0 * middle.a + 0.45 * broad.a + 0.5 * crown_grain);
    vec3 moss = vec3(0.32, 0.38, 0.16) * (0.7 + 0.6 * fallen.a + 0.7 * fine.a);
    vec3 floor = mix(fallen.rgb * (1.0 + 0.6 * fine.a), moss, smoothstep(-0.06, 0.1, fine.r + 0.5 * fine.a - 0.2 * (fallen.a - 0.5)));
    colour = mix(colour, mix(mix(colour, floor, littered), crowns, far), wooded);
    bumps += middle.gb * 1.2 * wooded * far;

    normal = safe_normalize(normal - axes * vec3(bumps.x, 0, bumps.y));
    colour_and_openness = vec4(colour, 1.0 - wooded * mix(0.55, 0.42, far));
    leafiness = 0.5 * wooded * far;
    return laid * (1.0 - wooded * mix(littered, 1.0, far));
}
#endif
