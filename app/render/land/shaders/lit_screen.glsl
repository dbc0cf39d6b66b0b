// One triangle over the whole viewport, for the shaders that light a land.
#define EVEN_DEPTH
VARYING vec3 ray; // As lens_ray gives it.

// A software renderer checks the bounds of each uniform that it reads, and so reads a flat varying faster.
#ifdef SOFTWARE
flat VARYING mat3x4 cascade_rows[4];
#define IN_CASCADE(cascade, offset) (vec4(offset, 1) * cascade_rows[cascade])
#else
#define IN_CASCADE(cascade, offset) (shadow_from_eye[cascade] * vec4(offset, 1)).xyz
#endif

#ifdef VERTEX
void main() {
    vec2 clip = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(clip, 0, 1);
    ray = lens_ray(clip);
#ifdef SOFTWARE
    for (int i = 0; i < 4; i++)
        cascade_rows[i] = mat3x4(transpose(shadow_from_eye[i]));
#endif
}
#endif
