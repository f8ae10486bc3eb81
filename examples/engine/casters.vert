// The engine's shadow pass: one square roof over the middle of the map, at depth -0.5.

out gl_PerVertex { vec4 gl_Position; };  // A separable program must declare it.

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    gl_Position = vec4(corner, -0.5, 1.0);
}
