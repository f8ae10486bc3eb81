const float pi = 3.14159265;

// Interleaved gradient noise, from 0 to 1 (Jimenez, "Next Generation Post Processing in Call of Duty", 2014).
float gradient_noise(vec2 pixel) {
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))));
}
