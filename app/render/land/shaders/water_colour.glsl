// What water looks like from above and from below alike.

// Lights are mixed on a scale like the eye's, from 0 to 1, so that a bright sky does not drown the water's own colour.
vec3 eased(vec3 light) { return light / (light + 0.3); }
vec3 uneased(vec3 level) { return 0.3 * level / max(1.0 - level, 0.02); }

vec3 water_colour(float deep_m) { return mix(vec3(0.08, 0.28, 0.18), vec3(0.025, 0.1, 0.095), deep_m / clear_water_m); }

vec2 ripples_at(vec2 place) {
    return texture(noise, place / vec2(256, 64)).gb + texture(noise, skew(place) / 128.0 + wind_phase.w / 256.0).gb - 1.0;
}
