// A patch of table around each piece, which `contact.frag` darkens.
uniform mat4 view;
uniform vec3 middle;
uniform float contact_mm;

in vec2 corner;
in vec3 centre, axis_x, axis_y, axis_z, half_size;

out vec3 local;
flat out vec3 half_mm;

void main() {
    mat3 axes = mat3(axis_x, axis_y, axis_z);
    vec3 at = centre + axes * middle;
    vec3 reach = abs(axis_x) * half_size.x + abs(axis_y) * half_size.y + abs(axis_z) * half_size.z;
    float near_table = float(at.z - reach.z < contact_mm);
    vec3 point = vec3(at.xy + corner * (reach.xy + contact_mm) * near_table, 0.0);
    local = (point - at) * axes;
    half_mm = half_size;
    gl_Position = view * vec4(point, 1.0);
}
