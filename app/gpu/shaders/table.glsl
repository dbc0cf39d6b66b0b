// The table that gpu_bind_table gave, for a vertex shader.
#ifdef STORAGE_BUFFERS
layout(std430, binding = 0) readonly buffer Table { uvec4 table[]; };

uvec4 table_row(int index) { return table[index]; }
#else
layout(binding = 10) uniform usampler2D table;

uvec4 table_row(int index) { return texelFetch(table, ivec2(index & 2047, index >> 11), 0); }
#endif
