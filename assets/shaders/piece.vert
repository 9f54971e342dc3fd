// Each shader of pieces is built twice: for sharp boxes, with BOX defined, and for all other meshes.
uniform mat4 view;
uniform vec3 middle;  // of the box that just holds the piece, from its centre

in vec3 corner, normal;
in vec3 centre, axis_x, axis_y, axis_z, half_size;
in vec4 paint, glow;
in float marking;

invariant gl_Position;  // two passes over a piece must agree on its depth
out vec3 point, local, surface_normal;
out vec2 on_wood;
flat out vec3 half_mm;
flat out vec4 base_paint, glow_paint;
flat out float kind;

void main() {
    mat3 axes = mat3(axis_x, axis_y, axis_z);
    local = corner * half_size;
    point = centre + axes * (middle + local);
    surface_normal = axes * normal;
    // The grain runs along the longest side, which comes last here.
    vec3 grained = half_size.z >= max(half_size.x, half_size.y) ? local
        : half_size.x >= half_size.y ? local.yzx : local.zxy;
    on_wood = vec2(grained.z + 0.3 * grained.x, grained.x + grained.y) / 210.0 + paint.rg * 3.0;
    half_mm = half_size;
    base_paint = paint;
    glow_paint = glow;
    kind = marking;
    gl_Position = view * vec4(point, 1.0);
}
