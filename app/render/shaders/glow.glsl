// Soft capsules that face the lens: a sprite where the two ends meet, and otherwise a piece of a line.
#include "render/shaders/lens.glsl"
#include "render/shaders/safe.glsl"

VARYING vec3 weighted_across; // From −1 to 1, over its z. That makes it even on the screen, and not in space.
VARYING vec4 colour;

#ifdef VERTEX
layout(location = 0) in vec4 first_end; // Position and radius.
layout(location = 1) in vec4 second_end;
layout(location = 2) in vec4 first_colour;
layout(location = 3) in vec4 second_colour;

// Anything thinner is drawn this wide, and fainter, so that it does not flicker.
const float least_radius_px = 1.2;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec4 a = clip_from_offset * vec4(first_end.xyz - lens_pos, 1), b = clip_from_offset * vec4(second_end.xyz - lens_pos, 1);
    float near = 1.01 * lens_near;
    if (max(a.w, b.w) < near) {
        gl_Position = vec4(0, 0, 2, 1);
        return;
    }
    vec4 crossing = mix(a, b, (near - a.w) / (b.w - a.w + 1e-30));
    crossing.zw = vec2(lens_near, near);
    a = a.w < near ? crossing : a;
    b = b.w < near ? crossing : b;
    bool sprite = first_end.xyz == second_end.xyz;
    vec4 end = corner.x < 0.0 ? a : b;
    float radius = corner.x < 0.0 ? first_end.w : second_end.w;
    float radius_px = radius < 0.0 ? -radius * lens_pixels.y / 720.0 : radius / end.w / lens_pixel_angle;
    float drawn_px = max(radius_px, least_radius_px), kept = radius_px / drawn_px;
    vec2 along = safe_normalize((b.xy / b.w - a.xy / a.w) * lens_pixels + vec2(1e-9, 0));
    vec2 across = vec2(sprite ? corner.x : 0.0, corner.y);
    weighted_across = vec3(across, 1) * end.w;
    colour = (corner.x < 0.0 ? first_colour : second_colour) * (sprite ? kept * kept : kept);
    end.xy += (along * across.x + vec2(-along.y, along.x) * across.y) * drawn_px * 2.0 / lens_pixels * end.w;
    gl_Position = end;
}
#else
out vec4 result;

void main() {
    vec2 across = weighted_across.xy / weighted_across.z;
    float inside = max(1.0 - dot(across, across), 0.0);
    result = colour * inside * inside;
}
#endif
