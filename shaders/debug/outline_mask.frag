// Marks the pixels that the selected model covers.
layout(location = 0) out vec4 covered;

void main() {
    covered = vec4(1.0);
}
