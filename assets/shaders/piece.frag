uniform sampler2D markings;  // a die's faces 1 to 6, the five colours' symbols, and a blank
uniform vec3 eye, pip_paint;
uniform float grain;  // how bold it is
#ifdef BOX
const float has_bands = 0.0, pip_scale = 1.0;
#else
uniform float has_bands;  // if so, `band.frag` marks its edges
uniform float has_swirl, pip_scale;
#endif

in vec3 point, local, surface_normal;
in vec2 on_wood;
flat in vec3 half_mm;
flat in vec4 base_paint, glow_paint;
flat in float kind;  // 0 for a die, -1 for a flat marker, else the cell in `markings`

out vec4 color;

// A marble's twisted ribbons, which show it turning about any axis.
vec3 swirled(vec3 paint, vec3 on_ball) {
    float twist = 2.2 * on_ball.z;
    float across = on_ball.x * cos(twist) + on_ball.y * sin(twist) + 0.25 * on_ball.z;
    float ribbon = 1.0 - smoothstep(0.13, 0.19, abs(across));
    float thread = 1.0 - smoothstep(0.03, 0.08, abs(across - 0.42));
    vec3 other = min(paint.r, min(paint.g, paint.b)) > 0.5 ? 0.7 * paint * paint : mix(paint, vec3(1.0), 0.6);
    return mix(paint, other, ribbon + 0.6 * thread);
}

void main() {
    vec3 normal = normalize(surface_normal), to_eye = normalize(eye - point);
    vec3 inside = half_mm - abs(local);
    float nearest = min(inside.x, min(inside.y, inside.z));
    float edge_mm = inside.x + inside.y + inside.z - nearest - max(inside.x, max(inside.y, inside.z));

    // The face: its number on a die, and the place on it.
    vec3 face = inside.z == nearest ? vec3(local.xy, local.z > 0.0 ? 0.0 : 5.0)
        : inside.x == nearest ? vec3(local.yz, local.x > 0.0 ? 1.0 : 4.0)
        : vec3(local.xz, local.y > 0.0 ? 2.0 : 3.0);
    float half_width = min(half_mm.x, min(half_mm.y, half_mm.z));
    vec2 on_face = clamp(face.xy / (half_width * pip_scale), -1.0, 1.0);
    float die = float(kind == 0.0);
    vec2 cell = vec2((mix(kind, face.z, die) + 0.5 + 0.49 * on_face.x) / 12.0, 0.5 + 0.49 * on_face.y);
    float within_face = smoothstep(0.1, 0.2, (edge_mm - nearest) / half_width);  // between two, the cell jumps
    float marked = texture(markings, cell, -1.0).r * within_face;

    vec3 wooden = base_paint.rgb * (1.0 + grain * (texture(wood, on_wood).r - 0.5)) * (1.0 - 0.36 * marked);
    float gloss = 0.1 + 0.1 * die;
#ifndef BOX
    if (has_swirl > 0.0) {
        wooden = swirled(base_paint.rgb, local / half_mm);
        gloss = 0.45;
    } else if (has_bands == 0.0) {
        // Rounded edges are a little darker, or two such pieces would look like one in the shade.
        float near_edge = 1.0 - smoothstep(0.2, 0.5, edge_mm / half_width);
        wooden *= 1.0 - 0.2 * near_edge * smoothstep(0.0, 0.3, nearest / max(edge_mm, 1e-3));
    }
#endif
    vec3 paint = mix(wooden, mix(base_paint.rgb, pip_paint, marked), die);
    paint *= 0.82 + 0.18 * smoothstep(0.0, 5.0, point.z);

    float sun = sunlight(point, normal);
    vec3 shaded = lit(paint, normal, sun) + sun * gloss * pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 40.0);

    float glowing = 0.1;
#ifndef BOX
    // Where a curved surface turns away, it has an outline but no edge. Its facing falls like a root towards that.
    float facing = dot(normal, to_eye), pixel_mm = length(cross(dFdx(point), to_eye));
    float outline_mm = 0.5 * facing * pixel_mm / max(length(vec2(dFdx(facing), dFdy(facing))), 1e-6);
    glowing = max(glowing, 1.0 - smoothstep(0.75 * GLOW_MM, GLOW_MM, outline_mm));
    glowing = max(glowing, die * has_bands * step(0.01, nearest));  // all but its flats
#endif
    shaded = mix(shaded, glow_paint.rgb, glow_paint.a * glowing);
    vec4 seam = seam_tint(box_edge(local, half_mm), half_width, base_paint.rgb, shaded);
    vec4 tint = edge_tint(edge_mm, seam, glow_paint, GLOW_MM);
    shaded = mix(shaded, tint.rgb, tint.a * (1.0 - has_bands));
    color = vec4(kind < 0.0 ? base_paint.rgb : shaded, base_paint.a);
}
