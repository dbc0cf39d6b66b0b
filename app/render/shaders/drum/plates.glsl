// Patterns that fade to their average before they are finer than a pixel.
float plate_luck(vec2 plate) { return fract(sin(dot(mod(plate, 289), vec2(12.9898, 78.233))) * 437.585); }

// From −0.5 to 0.5, and one for each plate. `blur` is a pixel's width, in plates.
float plates(vec2 place, float blur) { return (plate_luck(floor(place)) - 0.5) * smoothstep(0.7, 0.2, blur); }

// How much of a pixel is covered by lines of this width at every whole number.
float seams(float place, float width, float blur) {
    float drawn = max(width, blur);
    return mix(smoothstep(drawn, 0, abs(fract(place + 0.5) - 0.5)) * width / drawn, width, smoothstep(0.2, 0.5, blur));
}
