// `record` is the 16 floats that draw_batch_add gave this draw, for a vertex shader.
#ifdef INDIRECT_DRAWS
layout(location = 8) in mat4 record;
#else
layout(std140, binding = 3) uniform Records { mat4 records[256]; };
uniform float first_record;
#define record records[int(first_record) + DRAW_ID]
#endif
