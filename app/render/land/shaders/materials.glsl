// Lays the ground's materials over the soil. The loops have no fixed length, so that no compiler unrolls them: most
// pixels go round each once.
#include "render/land/shaders/material_maps.glsl"
layout(binding = 9) uniform sampler2DArray material_pictures;

// Each picture is laid again 16 times as large, for where it has become too fine to see, and then 256 times. That last
// would not go evenly round a ring.
#ifdef RING
const vec3 sizes_laid = vec3(1, 1, 0);
#else
const vec3 sizes_laid = vec3(1);
#endif

// What all the materials at a pixel share. Vectors are in the map's axes.
struct ground_pixel {
    vec3 offset;    // From the eye.
    vec3 facing;    // The shares of the pictures that are laid along x, from above, and along z.
    vec3 sunward;   // Along the ground.
    float level;    // Of a mipmap whose texel is 1 m.
    float steep;
    vec3 variants;  // For each size of a picture.
    vec2 ragged;    // Noise that moves the edges between materials.
};

struct ground_look {
    vec3 colour;
    float relief;  // About zero.
    float rise;    // Of the relief towards the sun.
    float painted, cleared, grassy;
};

// A picture is moved by another amount in each band of `variant`, and so never visibly repeats, after Quilez, "Texture
// repetition", 2015. Between two bands the higher texel shows. `rise` is how much higher it is one `nudge` further on.
vec4 unrepeated(vec3 uv, float level, float variant, vec2 nudge, out float rise) {
    float band = floor(variant), second = smoothstep(0.38, 0.62, variant - band), sum = 0.0;
    vec4 texels = vec4(0);
    rise = 0.0;
    for (float i = second < 1.0 ? 0.0 : 1.0; i <= ceil(second); i++) {
        vec3 moved = uv + vec3(fract((band + i) * vec2(0.7549, 0.5698)), 0);
        vec4 texel = textureLod(material_pictures, moved, level);
        float share = square(square((i > 0.0 ? second : 1.0 - second) * (0.15 + texel.a))) + 1e-12;
        texels += share * texel;
        rise += share * (textureLod(material_pictures, moved + vec3(nudge, 0), level).a - texel.a);
        sum += share;
    }
    rise /= sum;
    return texels / sum;
}

vec3 shifted(vec3 v, float places) { return places == 0.0 ? v : places == 1.0 ? vec3(v.yz, 0) : vec3(v.z, 0, 0); }

ground_look look_of(int material, ground_pixel at) {
    vec4 mean = material_colours[material], pattern = material_patterns[material], phase = material_phases[material];
    float use = mod(pattern.w, 4.0), painted = min(use, 1.0), side = float(textureSize(material_pictures, 0).x);
    bool is_grain = pattern.w > 3.5;
    vec3 usual = is_grain ? vec3(0.5) : max(mean.rgb, 0.02);
    // A repeat covers 2^-fineness pixels. Past the last few levels there is only the mean to see.
    float fineness = at.level + log2(max(max(pattern.x, pattern.y), 1e-9));
    vec3 finenesses = fineness - vec3(0, 4, 8), shown = sizes_laid * (1.0 - smoothstep(-4.0, -2.5, finenesses));
    // A larger one comes in as the one before it grows small. A cliff has most need of it, and some at any distance.
    float cliff = smoothstep(0.4, 0.65, at.steep);
    vec2 due = smoothstep(vec2(-10, -8), vec2(-6, -5), finenesses.xy);
    shown.yz *= mix(due * mix(vec2(0.6, 0.45), vec2(is_grain ? 0.6 : 0.3, 0), painted), max(due, vec2(0.4, 0)), cliff);
    vec4 across = vec4(at.offset.xzz, -at.offset.y) * pattern.xxyy + phase;
    vec4 sunward = vec4(at.sunward.xzz, -at.sunward.y);
    float level = fineness + log2(max(side, 1.0)) - 0.3, hue_share = 1.0 - 0.5 * due.x, bumpiness = mix(1.0, mix(0.2, 0.45, cliff), due.x);
    vec3 tint = vec3(1);
    vec2 relief_and_rise = vec2(0);
    // A software renderer would pay for a turn that did nothing, so the sizes that are too fine are passed over first.
    float skipped = shown.x > 0.0 ? 0.0 : shown.y > 0.0 ? 1.0 : 2.0;
    vec3 variants = shifted(at.variants, skipped);
    across /= shifted(vec3(1, 16, 256), skipped).x;
    level -= 4.0 * skipped;
    for (shown = shifted(shown, skipped); shown.x > 0.0; shown = shifted(shown, 1.0), variants = variants.yzx, across /= 16.0, level -= 4.0) {
        vec4 texels = vec4(0);
        float rises = 0.0, sum = 0.0;
        for (vec3 left = at.facing; left != vec3(0);) {
            vec3 way = left.y > 0.0 ? vec3(0, 1, 0) : left.x > 0.0 ? vec3(1, 0, 0) : vec3(0, 0, 1);
            vec2 uv = way.y > 0.0 ? across.xz : way.x > 0.0 ? across.yw : across.xw;
            vec2 nudge = (way.y > 0.0 ? sunward.xz : way.x > 0.0 ? sunward.yw : sunward.xw) * 1.3 * exp2(max(level, 0.5)) / side;
            float rise;
            vec4 texel = unrepeated(vec3(uv, pattern.z), level, variants.x, nudge, rise);
            float share = square(dot(way, left) * (0.15 + texel.a)) + 1e-12;
            texels += share * texel;
            rises += share * rise;
            sum += share;
            left *= 1.0 - way;
        }
        // Hues that were multiplied in full would grow garish.
        vec3 ratio = texels.rgb / (sum * usual);
        tint *= mix(vec3(1), mix(vec3(dot(ratio, vec3(0.3, 0.5, 0.2))), ratio, hue_share), shown.x);
        hue_share = 0.5;
        relief_and_rise += shown.x * vec2(texels.a / sum - 0.5, bumpiness * rises / sum);
    }
    // Ground as pale as snow has no stones.
    float plain = is_grain ? 0.8 * smoothstep(0.6, 0.9, mean.b) : 0.0;
    return ground_look((is_grain ? mean.rgb : usual) * mix(tint, vec3(1), plain), relief_and_rise.x, relief_and_rise.y * (1.0 - plain), painted, use - painted, mean.a);
}

// Where two materials meet, the one that lies higher shows. A map that is too coarse for that is blended evenly instead,
// which keeps a far road faint and unbroken. The result has no soil in it, and `soil_share` says how much belongs there.
ground_look blend_materials(material_mix here, ground_pixel at, float soil_relief, out float soil_share) {
    mat3 highest = mat3(0), even = mat3(0);
    float highest_sum = 0.0, even_sum = 0.0;
    for (vec3 weights = here.weights, materials = here.materials; weights.x > 0.004; weights = shifted(weights, 1.0), materials = materials.yzx) {
        ground_look look = ground_look(vec3(0), soil_relief, 0.0, 0.0, 0.0, 0.0);
        if (materials.x < soil)
            look = look_of(int(materials.x), at);
        mat3 parts = materials.x < soil ? mat3(look.colour, look.relief, look.rise, 1, look.painted, look.cleared, look.grassy) : mat3(0);
        float angle = 2.4 * materials.x, lift = 3.2 * look.relief + dot(at.ragged, vec2(cos(angle), sin(angle)));
        float share = square(square(square(weights.x))) * exp2(8.0 * lift);
        float blurred = weights.x * (1.0 - here.sharpness) * mix(0.25, 1.0, look.painted);
        highest += share * parts;
        highest_sum += share;
        even += blurred * parts;
        even_sum += blurred;
    }
    mat3 parts = highest * ((1.0 - even_sum) / max(highest_sum, 1e-30)) + even;
    soil_share = 1.0 - parts[1].z;
    return ground_look(parts[0], parts[1].x, parts[1].y, parts[2].x, parts[2].y, parts[2].z);
}

ground_pixel ground_pixel_at(vec3 offset, vec3 place, vec3 normal, float level, vec4 broad, vec4 middle, vec4 fine) {
    // These are of one level at any distance, or the pictures would slide as the eye came nearer.
    vec2 plan = place.xz + place.y * vec2(0.5, -0.75);
    vec3 variants = vec3(textureLod(noise, skew(plan) / 128.0, 2.0).r, textureLod(noise, skew(plan.yx) / 2048.0, 2.0).r, textureLod(noise, plan / 8192.0, 2.0).r) * 11.0;
    vec3 facing = abs(normal) + vec3(0, 0.3 * (variants.x / 11.0 - 0.5) - 0.06, 0);
    facing = max(facing - max(facing.x, max(facing.y, facing.z)) + 0.1, 0.0);
    vec2 ragged = 3.0 * vec2(middle.r + 0.6 * fine.r + 0.5 * broad.a, middle.a + 0.6 * fine.a + 0.5 * broad.g);
    return ground_pixel(land_offset(offset), facing, safe_normalize(sun - normal * dot(normal, sun)), level, length(normal.xz), variants, ragged);
}
