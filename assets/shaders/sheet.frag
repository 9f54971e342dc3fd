uniform vec4 paint;  // with no opacity, the rectangle carries the pieces' shadows instead

in vec3 point;
out vec4 color;

void main() {
    color = paint.a > 0.0 ? paint : vec4(0.0, 0.0, 0.02, 0.33 * (1.0 - sunlight(point, vec3(0.0, 0.0, 1.0))));
}
