// Wind that depends on the place in the world and not on the view, so that no shift makes it jump.
#ifndef VAST_WIND_GLSL
#define VAST_WIND_GLSL

// `phase` is what vast_wind_phase wrote for some position, with a point's metres from there added to xyz. Every wave
// has a whole number of crests in the period, along each axis and in time.
highp vec4 vast_wind_waves(highp vec4 phase) {
    highp vec4 share = phase / 1024.0;
    highp vec4 crests = vec4(dot(share, vec4(11.0, 3.0, 7.0, -83.0)), dot(share, vec4(37.0, -13.0, -19.0, -211.0)),
                             dot(share, vec4(97.0, 59.0, 71.0, -467.0)), dot(share, vec4(331.0, -283.0, -241.0, -797.0)));
    // A smoothed triangle, since the sine of a phone is rough and slow.
    highp vec4 ramp = abs(fract(crests) * 2.0 - 1.0);
    return ramp * ramp * (6.0 - 4.0 * ramp) - 1.0;
}

// How hard it blows there, from 0 to 1, and how it swings across its way, from -1 to 1.
highp vec2 vast_wind_gust(highp vec4 phase) {
    highp vec4 waves = vast_wind_waves(phase);
    return vec2(0.5 + dot(waves, vec4(0.22, 0.17, 0.08, 0.03)), dot(waves, vec4(0.0, -0.2, 0.45, 0.35)));
}

// The push at a point. `wind` is the strongest push, square to the unit vector `up`. The result is never longer,
// so a species' `sway_m` can bound it.
highp vec3 vast_wind_push(highp vec4 phase, highp vec3 wind, highp vec3 up) {
    highp vec2 gust = vast_wind_gust(phase);
    return (wind * 0.91 + cross(up, wind) * (0.41 * gust.y)) * gust.x;
}

// How far a point of a plant moves, `share` of the way up it, when its top moves by `push`.
highp vec3 vast_wind_sway(highp vec3 push, highp float share) { return push * (share * share); }

#endif
