// A strip of a piece's surface beside a true edge.
uniform mat4 view;
uniform vec3 middle, eye;

in vec3 corner;
in float from_edge;
in vec3 centre, axis_x, axis_y, axis_z, half_size;
in vec4 paint, glow;
in float marking;

out float edge_mm;
flat out float half_width, kind;
flat out vec4 base_paint, glow_paint;

void main() {
    vec3 point = centre + mat3(axis_x, axis_y, axis_z) * (middle + corner * half_size);
    edge_mm = from_edge;
    half_width = min(half_size.x, min(half_size.y, half_size.z));
    kind = marking;
    base_paint = paint;
    glow_paint = glow;
    gl_Position = view * vec4(mix(point, eye, 2e-4), 1.0);  // a hair in front of the surface
}
