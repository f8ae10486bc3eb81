// Where the light grazes a face, a shadow texel stretches along it by 1 / cosine. So such faces read finer pages: this
// many levels finer, which has a limit because each level has four times the pages.
float grazing_levels(float cosine) {
    const float full_cosine = 0.8;  // From here up, the stretch does not show.
    const float most_levels = 1.5;
    const float terminator_cosine = 0.05;  // Below this, too little light arrives to matter.
    float levels = clamp(log2(full_cosine / max(cosine, terminator_cosine)), 0.0, most_levels);
    return levels * clamp(cosine / terminator_cosine, 0.0, 1.0);
}
