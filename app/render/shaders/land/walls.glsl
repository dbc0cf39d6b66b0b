// What a ring has for a sky: its two end walls.
#include "land/pass.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
#include "land/air.glsl"
#include "land/shade.glsl"
layout(early_fragment_tests) in;
out vec4 result;

// 1 on lines that are one unit apart and `width` wide. It fades to their mean where a pixel spans them.
float lines(float at, float width, float pixel) {
    float sharp = clamp((width / 2 - abs(fract(at + 0.5) - 0.5)) / pixel + 0.5, 0, 1) * min(width / pixel, 1);
    return mix(sharp, width, smoothstep(0.25, 0.6, pixel));
}

float luck_of(vec2 cell) { return fract(dot(floor(cell), vec2(0.7549, 0.5698)) * (7 + fract(floor(cell.y) * 0.37))); }

vec3 wall(vec2 point, float pixel_m, bool has_portal) {
    const float tiers = 9, spokes = 24;
    float out_m = length(point), turn = atan(point.x, -point.y) / radians(360), share = out_m / ring_m;
    vec2 bay = vec2(turn * spokes + 0.5, share * tiers), pixel = pixel_m * vec2(spokes / (radians(360) * out_m), tiers / ring_m);
    vec3 paint = mix(vec3(0.03, 0.05, 0.08), vec3(0.14, 0.16, 0.19), luck_of(bay * vec2(4, 2)) * 0.5 + 0.5 * fract(bay.y));
    paint *= 1 - 0.4 * max(lines(bay.x * 16, 0.08, pixel.x * 16), lines(bay.y * 8, 0.08, pixel.y * 8));
    // Each tier has a terrace of gardens, and rows of windows over it.
    paint = mix(paint, vec3(0.07, 0.15, 0.04), lines(bay.y + 0.14, 0.16, pixel.y) * step(3, bay.y));
    vec2 pane = bay * vec2(96, 40);
    float glazed = lines(bay.y + 0.48, 0.3, pixel.y) * lines(pane.x + 0.5, 0.6, pixel.x * 96) * lines(pane.y + 0.5, 0.5, pixel.y * 40);
    float rib = max(lines(bay.x, min(0.05 / share, 0.4), pixel.x), lines(bay.y, 0.1, pixel.y));
    float lit = mix(step(0.45, luck_of(pane)), 0.55, smoothstep(0.3, 1, pixel.y * 40));
    vec3 colour = mix(paint, vec3(0.62, 0.6, 0.56), rib) * (skylight * 0.5 + sunlight * 0.075 / (share + 0.16));
    colour += vec3(2.6, 1.5, 0.4) * glazed * lit * (1 - rib);
    float from_portal = length(point - vec2(0, portal.x)) / portal.y;
    vec3 gate = from_portal < 1 ? vec3(0.01) : vec3(0.04, 0.05, 0.06) + vec3(1, 2.4, 3) * lines(from_portal + 0.7, 0.2, pixel_m / portal.y);
    return has_portal && from_portal < 4 ? gate : colour;
}

void main() {
    vec3 direction = normalize(ray_through(clip));
    bool near = direction.z > 0;
    float away = clamp(abs(near ? ends.y : ends.x) / max(abs(direction.z), 1e-6), 0.01, 8 * ring_m);
    vec3 offset = direction * away;
    vec3 colour = wall(from_axis(offset), away * pixel_angle / max(abs(direction.z), 0.2), near);
    result = vec4(displayed(misted(hazed(colour, offset), offset)) + (dither(gl_FragCoord.xy) - 0.5) / 255, 1);
}
#endif
