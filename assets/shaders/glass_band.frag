in float edge_mm;
flat in float half_width;
flat in vec4 base_paint, glow_paint;

out vec4 color;

void main() {
    color = vec4(glass_edge_paint(base_paint.rgb, glow_paint), glass_edge(edge_at(edge_mm), half_width, glow_paint));
}
