// One triangle covers the screen; each pixel finds its own point on the endless table.
uniform mat3 floor_from_screen;

in vec2 on_screen;
out vec3 on_floor;

void main() {
    on_floor = floor_from_screen * vec3(on_screen, 1.0);
    gl_Position = vec4(on_screen, 0.0, 1.0);
}
