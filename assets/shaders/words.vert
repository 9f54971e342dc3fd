uniform vec2 picture;  // its size
uniform vec4 box;  // left, top, right and bottom, in pixels

in vec2 corner;
out vec2 on_letters;

void main() {
    on_letters = 0.5 + 0.5 * corner;
    gl_Position = vec4((2.0 * mix(box.xy, box.zw, on_letters) / picture - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
