// What a species' meshes and its billboard are both told.
uniform vec4 shape; // The model's radius, bottom and top, and the species' scale of it.
uniform float reach_m;
uniform float is_prop; // 1 or 0.
uniform vec4 cylinder; // The billboard's centre and radius.
uniform vec3 views;    // Its headings, elevations, and half height.
uniform vec4 stain; // For the debug view: a colour, and how much of it.
uniform vec2 leafiness_and_variation;

// Texels with less alpha are cut out. It is under a half so that thin twigs last into the smaller levels.
const float cutout = 0.4;

float openness_at(float height) { return clamp((height - shape.y) / (shape.z - shape.y), 0.0, 1.0); }
