// Points of light as a telescope shows them: a core about a pixel wide, a halo, and spikes on the brightest.
#define EVEN_DEPTH
VARYING vec2 off; // Pixels from the middle.
flat VARYING vec4 light; // Colour, and the core's brightness.
flat VARYING vec3 halo;  // One over its radius, its brightness, and its spikes'.
uniform vec3 picture; // Width, height, and the pixels to one of a picture 540 high.

#ifdef VERTEX
layout(location = 0) in vec3 spark; // Its pixel and its flux.
layout(location = 1) in vec3 colour;

void main() {
    int corner = gl_VertexID % 3;
    float stops = log2(max(1.0 + spark.z, 1e-20)), bright = min(stops, 13.0), scale = picture.z;
    float radius = 1.7 * max(scale, 1.0) + scale * (0.17 * bright * bright + 1.5 * (stops - bright));
    off = radius * vec2(corner == 2 ? 0.0 : float(corner) * 3.47 - 1.735, corner == 2 ? 2.0 : -1.0);
    // A small picture's pixel gathers more sky, so the same star is fainter in it.
    light = vec4(colour, min(0.16 * spark.z * exp2(-0.3 * stops), 40.0) * min(scale, 1.0));
    halo = vec3(1.0 / radius, min(0.014 * exp2(0.66 * stops) - 0.014, 3.5), 0.3 * smoothstep(6.0, 13.0, stops));
    gl_Position = vec4((vec2(spark.x, picture.y - spark.y) + off) / picture.xy * 2.0 - 1.0, 0, 1);
}
#else
out vec4 result;

void main() {
    float scale = max(picture.z, 1.0), square = dot(off, off) / (scale * scale);
    float outward = length(off) * halo.x, fade = max(1.0 - outward, 0.0);
    float side = min(abs(off.x), abs(off.y)) / scale;
    float core = light.a * exp2(-1.9 * square) * min(6.0 * fade, 1.0);
    float round = halo.y / (1.0 + 90.0 * outward * outward) + halo.z * fade / (1.0 + 3.0 * side * side);
    result = vec4(light.rgb * (core + round * fade * fade), 0);
}
#endif
