uniform sampler2D markings;  // a die's faces 1 to 6, the five colours' symbols, and a blank
uniform vec3 eye, pip_paint;

in vec3 point, local, surface_normal;
flat in vec3 half_mm;
flat in vec4 base_paint, glow_paint;
flat in float kind;  // 0 for a die, -1 for a flat marker, else the cell in `markings`

out vec4 color;

void main() {
    vec3 normal = normalize(surface_normal);
    vec3 inside = half_mm - abs(local);
    float nearest = min(inside.x, min(inside.y, inside.z));
    float edge_mm = inside.x + inside.y + inside.z - nearest - max(inside.x, max(inside.y, inside.z));

    // The face: its number on a die, and the place on it.
    vec3 face = inside.z == nearest ? vec3(local.xy, local.z > 0.0 ? 0.0 : 5.0)
        : inside.x == nearest ? vec3(local.yz, local.x > 0.0 ? 1.0 : 4.0)
        : vec3(local.xz, local.y > 0.0 ? 2.0 : 3.0);
    float half_width = min(half_mm.x, min(half_mm.y, half_mm.z));
    vec2 on_face = clamp(face.xy / half_width, -1.0, 1.0);
    float die = float(kind == 0.0);
    vec2 cell = vec2((mix(kind, face.z, die) + 0.5 + 0.49 * on_face.x) / 12.0, 0.5 + 0.49 * on_face.y);
    float marked = texture(markings, cell, -1.0).r * smoothstep(0.9, 1.3, edge_mm);

    vec2 on_wood = vec2(local.z + 0.3 * local.x, local.x + local.y) / 210.0 + base_paint.rg * 3.0;
    vec3 wooden = base_paint.rgb * (0.86 + 0.28 * texture(wood, on_wood).r) * (1.0 - 0.36 * marked);
    vec3 paint = mix(wooden, mix(base_paint.rgb, pip_paint, marked), die);
    paint *= 0.82 + 0.18 * smoothstep(0.0, 5.0, point.z);

    float sun = sunlight(point, normal);
    float gloss = pow(max(dot(normal, normalize(to_light + normalize(eye - point))), 0.0), 40.0);
    vec3 shaded = lit(paint, normal, sun) + sun * gloss * (0.1 + 0.1 * die);

    float outline = 1.0 - smoothstep(1.4, 1.9, edge_mm);
    shaded = mix(shaded, glow_paint.rgb, glow_paint.a * max(outline, 0.1));
    color = vec4(kind < 0.0 ? base_paint.rgb : shaded, base_paint.a);
}
