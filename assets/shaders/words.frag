uniform sampler2D letters;
uniform vec3 paint;

in vec2 on_letters;
out vec4 color;

void main() {
    color = vec4(paint, texture(letters, on_letters).r);
}
