// Water, which mirrors what is on the screen. A smaller run with SEARCH first finds how far off that is. In a ring, a run
// with MASK marks its pixels before they are lit, and OVERHEAD is a shorter shader for lakes across the ring.
#include "render/land/shaders/pass.glsl"
#include "render/shaders/safe.glsl"

#ifdef SEARCH
#define EVEN_DEPTH
#endif
VARYING vec3 offset;
VARYING vec2 wet_and_sunk_m; // The second is how far it has come down from its level, to end on the ground.

#ifdef VERTEX
#include "render/land/shaders/tile_vertex.glsl"

// The record ends with the level of a strip, and whether it is one. See render/land/water_renderer.c.
void main() {
    int number = vertex_number();
    vec3 point;
    if (record[3].y > 0.0) {
        int block = number / 18, column = number % 18 / 2, row = number & 1;
        point = tile_vertex(33 * 8 * (block / 4 + row) + 8 * (block & 3) + column, vec2(record[3].x)).pos;
        // Strips overlap a little, since their corners do not all meet.
        point.xz += (vec2(float(column) / 8.0, row) - 0.5) * 0.02 * record[0].z * record[2].x;
        wet_and_sunk_m = vec2(1, 0);
    } else {
        point = tile_vertex(number, heights).pos;
        point.y = water_over(point.y);
        wet_and_sunk_m = vec2(water.y, water.x - point.y);
    }
    offset = offset_of(point);
    gl_Position = clip_from_offset * vec4(offset, 1);
}
#else
layout(binding = 2) uniform sampler2D depths;
out vec4 result;

// The search hands on how far it went as a share of the way from 12 m to 30 km, in the logarithm.
float searched_m(float share) { return 12.0 * pow(30000.0 / 12.0, share); }

vec2 uv_of(vec4 point) { return point.xy / point.w * 0.5 + 0.5; }

#if defined(MASK)
void main() {
    if (wet_and_sunk_m.x <= 0.0)
        discard;
}
#elif defined(SEARCH)
#ifdef COARSE
const int steps = 14, halvings = 3;
#else
const int steps = 40, halvings = 3;
#endif

// Only what lies beyond the water's own pixel can be in the way.
bool is_behind(vec4 point, float start_w) {
    float depth = textureLod(depths, uv_of(point), 0.0).r;
    return depth * point.w > lens_near && depth * start_w < lens_near;
}

void main() {
    vec4 start = clip_from_offset * vec4(offset, 1), along = clip_from_offset * vec4(reflect(safe_normalize(offset), land_axes(offset)[1]), 0);
    // This run has no depth to test against.
    bool hidden = wet_and_sunk_m.x <= 0.0 || textureLod(depths, uv_of(start), 0.0).r * start.w > 1.05 * lens_near;
    float share = hidden ? 1.0 : 0.0, stride = 1.0 / float(steps);
    while (share < 1.0 && !is_behind(start + along * searched_m(share), start.w))
        share += stride;
    for (int i = 0; i < halvings; i++) {
        stride /= 2.0;
        share -= is_behind(start + along * searched_m(share - stride), start.w) ? stride : 0.0;
    }
    if (hidden)
        discard;
    result = vec4(share, 1, 0, 0);
}
#else
#include "render/land/shaders/air.glsl"
#include "render/land/shaders/water_colour.glsl"
EARLY_TESTS
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D found;

// The search left zeros where it saw no water. With none near, what is mirrored is taken to be far off.
vec3 mirrored(vec3 direction) {
    vec2 search = textureLod(found, gl_FragCoord.xy / vec2(textureSize(picture, 0)), 0.0).rg + 0.002;
    vec4 end = clip_from_offset * vec4(offset + direction * searched_m(search.r / search.g), 1);
    vec2 uv = uv_of(end);
    return mix(eased(clear_sky(direction)), eased(textureLod(picture, uv, 0.0).rgb), end.w > 0.0 ? 1.0 - smoothstep(0.94, 1.02, uv.y) : 0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 direction = safe_normalize(offset);
    vec3 bed = offset * lens_near / ((clip_from_offset * vec4(offset, 1)).w * max(texelFetch(depths, pixel, 0).r, 1e-9));
    float deep = abs(land_place(offset).y - land_place(bed).y) + min(wet_and_sunk_m.y, 1.0) * distance(bed, offset);
    deep = min(deep, clear_water_m);
#if defined(OVERHEAD)
    const float far = 1.0;
#elif defined(RING)
    // Overhead, lakes shine with the light of the axis, and mirror too little of the screen to show.
    float far = smoothstep(900.0, 2600.0, length(offset));
#else
    const float far = 0.0;
#endif
    mat3 axes = land_axes(offset);
    vec2 place = land_place(offset).xz;
    float breeze = smoothstep(0.45, 0.7, texture(noise, place / vec2(2048, 1024)).r);
    vec2 ripples = ripples_at(place);
    vec3 arriving = direction * axes, bounce = reflect(arriving, safe_normalize(vec3(ripples * (0.025 + 0.09 * breeze), 1).xzy));
    bounce.y = abs(bounce.y);

    vec3 own = water_colour(deep);
    float murk = 1.0 - deep / clear_water_m, slant = 1.0 - abs(arriving.y);
    own += far * vec3(0.035, 0.09, 0.15) * (0.6 + 0.7 * breeze + 1.5 * slant * slant * slant);
    vec3 under = mix(eased(hazed(own * skylight, offset)), eased(texelFetch(picture, pixel, 0).rgb), murk * murk * murk);
    float shine = (0.2 + 0.78 * slant * slant * slant) * smoothstep(0.0, 0.5, deep) * (1.0 - far);
    result = vec4(uneased(mix(under, mirrored(axes * bounce), shine) + pow(max(dot(bounce, sun), 0.0), 900.0) * (1.0 - far) * sunlight / 3.5), 1);
    if (wet_and_sunk_m.x <= 0.0)
        discard;
}
#endif
#endif
