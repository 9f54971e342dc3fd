// A rectangle on the table.
uniform mat4 view;
uniform vec4 rectangle;  // centre and half size

in vec2 corner;
out vec3 point;

void main() {
    point = vec3(rectangle.xy + corner * rectangle.zw, 0.0);
    gl_Position = view * vec4(point, 1.0);
}
