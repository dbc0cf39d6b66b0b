// For the debug view: multiplies the picture by a chequer of the cells of plants, with lines round their subcells.
#include "render/land/shaders/pass.glsl"
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
layout(binding = 2) uniform sampler2D depths;
uniform vec4 grid; // The eye's x and z modulo two cells, then a cell's width and a subcell's.
out vec4 result;

void main() {
    vec3 offset = lens_ray(clip) * lens_near / texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
    vec2 place = land_place(offset).xz - ground_place + grid.xy, cell = floor(place / grid.z), in_cell = place - cell * grid.z;
    vec2 to_cell = min(in_cell, grid.z - in_cell), to_subcell = abs(fract(in_cell / grid.w + 0.5) - 0.5) * grid.w;
    float pixel_m = length(offset) * lens_pixel_angle, shown = 1.0 - smoothstep(plants_m, 2.0 * plants_m, length(offset));
    vec3 colour = mod(cell.x + cell.y, 2.0) < 1.0 ? vec3(1) : vec3(0.72, 0.76, 0.86);
    colour *= 1.0 - 0.25 * step(min(to_subcell.x, to_subcell.y), 0.7 * pixel_m) - 0.5 * step(min(to_cell.x, to_cell.y), 1.5 * pixel_m);
    result = vec4(mix(vec3(1), colour * colour, shown), 1);
}
#endif
