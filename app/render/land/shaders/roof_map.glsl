// See roof_map.h.
layout(binding = 2) uniform sampler2D roof_heights;
uniform vec3 roof_low, roof_size;

// How far the top of the model is above a point of its space.
float roof_above(vec3 point, float level) {
    vec3 share = (point - roof_low) / roof_size;
    return (textureLod(roof_heights, share.xz, level).r - share.y) * roof_size.y;
}

// The share of a cone over a surface that a roof closes. The higher the roof, the wider the cone is where it meets it.
float roofed_share(vec3 point, vec3 normal) {
    const int taps = 12;
    float reach = 0.2 + 0.45 * clamp(roof_above(point + 0.05 * normal, 0.0), 0.0, 3.0), closed = 0.0;
    // A slope must not close its own cone, where a wall is closed by anything as high as it.
    float rise = mix(-0.4, 0.5, smoothstep(0.0, 0.4, normal.y));
    // Each tap is blurred as far as the next, or a roof's edge would show as bands on the wall.
    float level = log2(max(0.4 * reach * float(textureSize(roof_heights, 0).x) / max(roof_size.x, roof_size.z), 1.0));
    vec2 way = vec2(1, 0);
    for (int i = 0; i < taps; i++) {
        vec2 aside = 0.85 * normal.xz + way * 0.8 * sqrt(max((float(i) + 0.5) / float(taps), 0.0));
        closed += smoothstep(rise, rise + 0.7, roof_above(point + reach * vec3(aside.x, 0, aside.y), level) / reach);
        // By the golden angle.
        way = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * way;
    }
    return closed / float(taps);
}
