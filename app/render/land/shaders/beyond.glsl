// A triangle over the whole screen at one depth, for the stencil to mark what lies beyond it.
#define EVEN_DEPTH
#ifdef VERTEX
uniform float depth;

void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, depth, 1); }
#else
void main() {}
#endif
