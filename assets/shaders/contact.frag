uniform float contact_mm;
uniform highp sampler3D gaps;  // as `Mesh.gaps` has them

in vec3 local;
flat in vec3 half_mm;

out vec4 color;

void main() {
    float gap = length(max(abs(local) - half_mm, 0.0)) / contact_mm;
#ifndef BOX
    gap = max(gap, 2.0 * texture(gaps, 0.5 + 0.5 * local / (half_mm + contact_mm)).r - 1.0);
#endif
    float nearness = 1.0 - min(gap, 1.0);
    color = vec4(0.0, 0.0, 0.0, 0.42 * nearness * nearness * nearness);
}
