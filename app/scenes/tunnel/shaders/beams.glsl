// The light of the bike's head and tail lamps, from their photometric profiles. Points are measured from the road under
// the bike.
layout(binding = 1) uniform sampler2D beam_profiles; // The head lamp's in red, the tail lamp's in green.
layout(binding = 2) uniform sampler2D beam_paint;

const vec3 head_lamp = vec3(0, 0.85, -0.95), tail_lamp = vec3(0, 0.95, 0.95);
const vec2 painted_reach = vec2(9, 90);

// Both maps spend most of their texels near the middle, where the detail is.
vec2 to_map(vec2 v) { return 0.5 + 0.5 * sign(v) * sqrt(abs(v)); }

// The head lamp's light, then the tail lamp's. Whichever is on the point's side is the only one that can reach it.
vec2 beams_on(vec3 p, vec3 normal) {
    bool ahead = p.z < 0.0;
    vec3 from = p - (ahead ? head_lamp : tail_lamp);
    float span = dot(from, from);
    vec3 way = from * inversesqrt(max(span, 1e-20));
    vec2 strength = textureLod(beam_profiles, to_map(vec2(ahead ? way.x : -way.x, way.y)), 0.0).rg;
    // Asphalt and paint send much of a grazing light straight back.
    float light = (max(-dot(normal, way), 0.0) + 0.15) / (span + 1.0) * smoothstep(0.0, 0.15, ahead ? -way.z : way.z);
    return strength * light * vec2(ahead, !ahead);
}

vec2 painted_beams(vec3 p) {
    vec2 place = p.xz / painted_reach;
    return textureLod(beam_paint, to_map(place), 0.0).rg * clamp(1.0 - 0.5 * p.y, 0.0, 1.0) * (1.0 - min(dot(place, place), 1.0));
}
