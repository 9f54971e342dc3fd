in vec3 local;
flat in vec3 half_mm;

out vec4 color;

void main() {
    float nearness = 1.0 - min(length(max(abs(local) - half_mm, 0.0)) / 12.0, 1.0);
    color = vec4(0.0, 0.0, 0.0, 0.42 * nearness * nearness * nearness);
}
