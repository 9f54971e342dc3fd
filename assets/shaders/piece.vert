uniform mat4 view;

in vec3 corner, normal;
in vec2 on_face;
in float face;
in vec3 centre, axis_x, axis_y, axis_z, half_size;
in vec4 paint, glow;
in float is_die;

out vec3 point, local;
out vec2 on_pips;
flat out vec3 half_mm, face_normal;
flat out mat3 axes;
flat out vec4 base_paint, glow_paint;
flat out float die;

void main() {
    axes = mat3(axis_x, axis_y, axis_z);
    local = corner * half_size;
    point = centre + axes * local;
    on_pips = vec2((face - 0.5 + 0.5 * on_face.x) / 6.0, 0.5 + 0.5 * on_face.y);
    half_mm = half_size;
    face_normal = normal;
    base_paint = paint;
    glow_paint = glow;
    die = is_die;
    gl_Position = view * vec4(point, 1.0);
}
