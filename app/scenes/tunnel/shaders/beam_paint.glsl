// Paints what the bike's lamps put on the road, for low quality to use in place of their profiles.
#include "render/shaders/screen.glsl"

#ifdef FRAGMENT
#include "scenes/tunnel/shaders/beams.glsl"
out vec4 result;

void main() {
    vec2 place = clip * abs(clip) * painted_reach;
    result = vec4(beams_on(vec3(place.x, 0, place.y), vec3(0, 1, 0)), 0, 1);
}
#endif
