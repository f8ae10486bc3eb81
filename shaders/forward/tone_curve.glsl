// Each curve takes exposed radiance, and gives a linear colour from 0 to 1. An export's preview page shares this
// file, so it must also be GLSL ES 3.00.

#if defined(TONE_CURVE_FILMIC)

// A long shoulder, and a toe shallow enough to keep the detail in shade.
vec3 tone_curve(vec3 x) {
    return x * (x + 0.14) / (x * (x + 0.36) + 0.09);
}

#elif defined(TONE_CURVE_AGX)

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its sigmoid. The primaries are drawn towards white, so that
// bright colours lose their saturation and keep their hue.
vec3 tone_curve(vec3 x) {
    const mat3 inset = mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336, 0.0792237, 0.0791661,
                            0.8791430);
    const float darkest = -12.47393, brightest = 4.026069;  // Stops: 10 below a grey of 0.18, and 6.5 above.
    vec3 t = clamp((log2(max(inset * x, 1e-10)) - darkest) / (brightest - darkest), 0.0, 1.0);
    vec3 encoded = (((((15.5 * t - 40.14) * t + 31.96) * t - 6.868) * t + 0.4298) * t + 0.1191) * t - 0.00232;
    return pow(clamp(inverse(inset) * encoded, 0.0, 1.0), vec3(2.2));
}

#elif defined(TONE_CURVE_NEUTRAL)

// Khronos PBR Neutral. Below the knee it only takes off a dielectric's reflection, so base colours show as they are.
vec3 tone_curve(vec3 x) {
    const float reflection = 0.04, knee = 0.8 - reflection, desaturation = 0.15;
    float least = min(x.r, min(x.g, x.b));
    x -= least < 2.0 * reflection ? least - least * least / (4.0 * reflection) : reflection;
    float peak = max(x.r, max(x.g, x.b));
    if (peak <= knee) return x;
    float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(new_peak), x * (new_peak / peak), 1.0 / (desaturation * (peak - new_peak) + 1.0));
}

#else

vec3 tone_curve(vec3 x) {
    return min(x, 1.0);
}

#endif
