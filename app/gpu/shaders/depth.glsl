// Follows every shader where there is no clip control. There a depth near zero passes through −1 on its way to the
// buffer, and keeps only 24 bits of a whole: with the near plane at 0.1 m, that is 0.6 m at a distance of 1 km. So the
// fragment shader writes the very depth that clip control would have given.
//
// That stops a GPU from testing depth early. A shader for which 24 bits are enough defines EVEN_DEPTH, and is spared.
#undef main
void own_main();

#if defined(EVEN_DEPTH) && defined(VERTEX)
void main() {
    own_main();
    gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;
}
#elif defined(EVEN_DEPTH)
void main() { own_main(); }
#elif defined(VERTEX)
out vec2 clip_z_and_w;

void main() {
    // The far plane stands a little beyond infinity, so that rounding clips nothing.
    const float spare = 1.0 / 1024.0;
    own_main();
    clip_z_and_w = gl_Position.zw;
    gl_Position.z = (2.0 - spare) * gl_Position.z - (1.0 - spare) * gl_Position.w;
}
#else
in vec2 clip_z_and_w;

void main() {
    own_main();
    gl_FragDepth = clamp(clip_z_and_w.x / clip_z_and_w.y, 0.0, 1.0);
}
#endif
