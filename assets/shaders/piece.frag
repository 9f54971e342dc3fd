uniform sampler2D pips;
uniform vec3 eye, pip_paint;

in vec3 point, local;
in vec2 on_pips;
flat in vec3 half_mm, face_normal;
flat in mat3 axes;
flat in vec4 base_paint, glow_paint;
flat in float die;

out vec4 color;

const float BEVEL_MM = 0.9;

void main() {
    // The boxes are sharp, as in the simulation; only the light pretends that their edges are rounded.
    vec3 to_edge = half_mm - abs(local) + 1000.0 * abs(face_normal);
    vec3 rounding = clamp(1.0 - to_edge / BEVEL_MM, 0.0, 1.0);
    vec3 normal = axes * normalize(face_normal + sign(local) * rounding);
    float edge_mm = min(to_edge.x, min(to_edge.y, to_edge.z));

    vec2 on_wood = vec2(local.z + 0.3 * local.x, local.x + local.y) / 210.0 + base_paint.rg * 3.0;
    vec3 wooden = base_paint.rgb * (0.86 + 0.28 * texture(wood, on_wood).r);
    vec3 paint = mix(wooden, mix(base_paint.rgb, pip_paint, texture(pips, on_pips, -1.0).r), die);
    paint *= 0.72 + 0.28 * smoothstep(0.0, 0.45, edge_mm);

    float sun = sunlight(point, axes * face_normal);
    float gloss = pow(max(dot(normal, normalize(to_light + normalize(eye - point))), 0.0), 40.0);
    vec3 shaded = lit(paint, normal, sun) + sun * gloss * (0.08 + 0.1 * die);

    float outline = 1.0 - smoothstep(1.2, 1.7, edge_mm);
    color = vec4(mix(shaded, glow_paint.rgb, glow_paint.a * max(outline, 0.1)), base_paint.a);
}
