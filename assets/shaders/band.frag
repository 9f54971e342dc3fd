in float edge_mm;
flat in float half_width, kind;
flat in vec4 base_paint, glow_paint;

out vec4 color;

void main() {
    float glow_mm = kind == 0.0 ? 0.06 * half_width : GLOW_MM;  // a die's pips come close to its edges
    color = edge_tint(edge_mm, half_width, base_paint.rgb, glow_paint, glow_mm) * vec4(1.0, 1.0, 1.0, base_paint.a);
}
