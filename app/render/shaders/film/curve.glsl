// From light to the screen: Narkowicz's fit of the ACES curve (2016), then gamma.
vec3 film_curve(vec3 light) {
    light = clamp(light * 0.8, 0, 100);
    return pow(min(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1), vec3(1 / 2.2));
}
