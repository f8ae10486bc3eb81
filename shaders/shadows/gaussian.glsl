// The shadow filter: BLUR_TAPS taps of a Gaussian, with weights that sum to 1.

const int blur_radius = BLUR_TAPS / 2;

void gaussian_weights(float sigma, out float weights[BLUR_TAPS]) {
    float sum = 0.0;
    for (int i = 0; i < BLUR_TAPS; ++i) {
        float x = float(i - blur_radius) / sigma;
        weights[i] = exp(-0.5 * x * x);
        sum += weights[i];
    }
    for (int i = 0; i < BLUR_TAPS; ++i) weights[i] /= sum;
}
