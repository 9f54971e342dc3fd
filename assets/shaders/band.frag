in float edge_mm;
flat in float half_width, kind;
flat in vec4 base_paint, glow_paint;

out vec4 color;

void main() {
    float glow_mm = kind == 0.0 ? 0.06 * half_width : GLOW_MM;  // both are less on a die, to keep its pips clear
    vec2 edge = min(edge_at(edge_mm), vec2(1e6, 1.5));  // the line must end within its band
    vec4 seam = seam_tint(edge, half_width, base_paint.rgb, 0.7 * base_paint.rgb);
    color = edge_tint(edge_mm, seam, glow_paint, glow_mm);
    color.a *= base_paint.a * (kind == 0.0 && glow_paint.a == 0.0 ? 0.5 : 1.0);
}
