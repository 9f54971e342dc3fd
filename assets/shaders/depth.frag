// For a pass that only lays down depth, and blends nothing in.
out vec4 color;

void main() {
    color = vec4(0.0);
}
