// What a mesh_renderer gives a vertex shader. A material is glow, gloss and pattern.
layout(location = 0) in vec3 vertex_pos;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_colour;
layout(location = 3) in vec3 vertex_material;
layout(location = 4) in mat4 instance_matrix;
layout(location = 8) in vec4 instance_tint;
layout(location = 9) in vec4 instance_extra;
