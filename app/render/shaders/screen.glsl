// One triangle over the whole viewport, at the far plane.
#define EVEN_DEPTH
VARYING vec2 clip;

#ifdef VERTEX
void main() {
    clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(clip, 0, 1);
}
#endif
