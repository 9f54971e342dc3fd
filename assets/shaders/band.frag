in float edge_mm;
flat in float half_width, kind;
flat in vec4 base_paint, glow_paint;

out vec4 color;

void main() {
    float glow_mm = kind == 0.0 ? 0.06 * half_width : GLOW_MM;  // both are less on a die, to keep its pips clear
    color = edge_tint(edge_mm, half_width, base_paint.rgb, glow_paint, glow_mm);
    color.a *= base_paint.a * (kind == 0.0 && glow_paint.a == 0.0 ? 0.5 : 1.0);
}
