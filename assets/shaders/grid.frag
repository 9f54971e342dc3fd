// Faint lines on the table. Those that come too close together on the screen fade, and every tenth outlasts them.
uniform vec3 focus, paint;
uniform float grid_mm;

in vec3 on_floor;
out vec4 color;

float lines(vec2 point, float step_mm) {
    vec2 cells = point / step_mm, cells_a_pixel = fwidth(cells);
    vec2 pixels_off = abs(fract(cells + 0.5) - 0.5) / cells_a_pixel;
    vec2 shown = (1.0 - min(pixels_off, 1.0)) * (1.0 - smoothstep(0.1, 0.25, cells_a_pixel));
    return max(shown.x, shown.y);
}

void main() {
    vec2 point = on_floor.xy / max(on_floor.z, 1e-7);
    float lamplight = 1.0 - smoothstep(0.1, 0.8, distance(point, focus.xy) / focus.z);
    color = vec4(paint, lamplight * max(0.3 * lines(point, grid_mm), 0.5 * lines(point, 10.0 * grid_mm)));
}
