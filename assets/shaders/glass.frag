// A piece in the X-ray.
uniform vec3 eye;
uniform float clearness;  // 1 for the pass that shows hidden edges, and 0 for the nearest surfaces
#ifndef BOX
uniform float has_bands;
#endif

in vec3 point, local, surface_normal;
flat in vec3 half_mm;
flat in vec4 base_paint, glow_paint;
flat in float kind;  // its pattern

out vec4 color;

void main() {
    vec3 normal = normalize(surface_normal);
    float edge = glass_edge(box_edge(local, half_mm), min(half_mm.x, min(half_mm.y, half_mm.z)), glow_paint);
#ifndef BOX
    // `glass_band.frag` marks its edges. Where it is round, it brightens as it turns away.
    float turned = 1.0 - abs(dot(normal, normalize(eye - point)));
    edge = turned * turned * turned * (has_bands > 0.0 ? 0.35 : 1.0);
#endif
    vec3 shaded = base_paint.rgb * (0.78 + 0.3 * dot(normal, to_light));
    shaded = mix(shaded, vec3(1.0), 0.7 * pattern_at(gl_FragCoord.xy, kind));
    shaded = mix(shaded, glow_paint.rgb, 0.15 * glow_paint.a);
    color = vec4(mix(shaded, glass_edge_paint(base_paint.rgb, glow_paint), edge), mix(0.72, 1.0, edge));
    color.a = mix(color.a, edge, clearness);
}
