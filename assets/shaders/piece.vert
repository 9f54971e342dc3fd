uniform mat4 view;
uniform float bevel_mm;

in vec3 corner, normal;
in vec3 centre, axis_x, axis_y, axis_z, half_size;
in vec4 paint, glow;
in float marking;

out vec3 point, local, surface_normal;
flat out vec3 half_mm;
flat out vec4 base_paint, glow_paint;
flat out float kind;

void main() {
    mat3 axes = mat3(axis_x, axis_y, axis_z);
    float bevel = min(bevel_mm, 0.2 * min(half_size.x, min(half_size.y, half_size.z)));
    local = corner * (half_size - bevel) + normal * bevel;
    point = centre + axes * local;
    surface_normal = axes * normal;
    half_mm = half_size;
    base_paint = paint;
    glow_paint = glow;
    kind = marking;
    gl_Position = view * vec4(point, 1.0);
}
