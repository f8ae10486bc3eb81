// Where the light grazes a face, a shadow texel stretches along it by 1 / cosine. So such faces read finer pages: this
// many levels finer, which has a limit because each level has four times the pages.
float grazing_levels(float cosine) {
    const float full_cosine = 0.8;  // From here up, the stretch does not show.
    const float most_levels = 1.5;
    const float lit_from_cosine = -0.1;  // With smooth normals, a face that is turned a little away is still lit.
    float levels = clamp(log2(full_cosine / max(cosine, 1e-3)), 0.0, most_levels);
    return levels * clamp(1.0 - cosine / lit_from_cosine, 0.0, 1.0);
}
