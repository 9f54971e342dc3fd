// Laid over the table and the sky, behind the X-ray.
uniform vec3 night;

out vec4 color;

void main() {
    color = vec4(night, 0.93);
}
