// Put in front of every fragment shader.
uniform sampler2DShadow shadows;
uniform sampler2D wood;
uniform mat4 light_view;
uniform vec3 to_light;
uniform vec2 shadow_texel;  // as a share of the map, and in mm

// 1 in full light, 0 in shadow.
float sunlight(vec3 point, vec3 normal) {
    vec3 at = (light_view * vec4(point + normal * 2.5 * shadow_texel.y, 1.0)).xyz * 0.5 + 0.5;
    at.z = min(at.z, 0.9999);
    vec2 d = vec2(0.95, 0.4) * shadow_texel.x;
    return 0.25 * (texture(shadows, at + vec3(d.x, d.y, 0.0)) + texture(shadows, at - vec3(d.x, d.y, 0.0))
        + texture(shadows, at + vec3(-d.y, d.x, 0.0)) + texture(shadows, at - vec3(-d.y, d.x, 0.0)));
}

// Colours are lit as squares, which is close to linear light and much cheaper than a power.
vec3 lit(vec3 paint, vec3 normal, float sun) {
    vec3 sky = vec3(0.40, 0.41, 0.45) + vec3(0.08) * normal.z + vec3(0.07) * normal.x;
    return paint * sqrt(sky + vec3(0.72, 0.68, 0.60) * sun * max(dot(normal, to_light), 0.0));
}

const float GLOW_MM = 1.9;

// An edge is given as how far off it is, and how much of that one pixel covers: both in millimetres.
vec2 edge_at(float edge_mm) {
    return vec2(edge_mm, max(length(vec2(dFdx(edge_mm), dFdy(edge_mm))), 1e-5));
}

// That of a box's face which is the fewest pixels away.
vec2 box_edge(vec3 local, vec3 half_mm) {
    vec3 inside = abs(half_mm - abs(local)), across = dFdx(local), down = dFdy(local);
    vec3 pixel_mm = max(sqrt(across * across + down * down), 1e-5), shares = inside / half_mm;
    vec3 is_face = step(shares, vec3(min(shares.x, min(shares.y, shares.z))));
    vec3 pixels = inside / pixel_mm + 1e6 * is_face;
    return pixels.x <= min(pixels.y, pixels.z) ? vec2(inside.x, pixel_mm.x)
        : pixels.y <= pixels.z ? vec2(inside.y, pixel_mm.y) : vec2(inside.z, pixel_mm.z);
}

float brightness(vec3 paint) {
    return dot(paint, vec3(0.3, 0.59, 0.11));
}

// The thin line that tells a piece from a flush neighbour. It is bolder on a dim `surface`, so that it shows as well in
// the shade as in the light. From afar it stays a pixel wide, and fades once the piece is hardly thicker than that.
vec4 seam_tint(vec2 edge, float half_width, vec3 paint, vec3 surface) {
    float line = clamp(1.2 - 1.2 * edge.x / max(min(0.45, 0.25 * half_width), 1.15 * edge.y), 0.0, 1.0);
    float fading = clamp(0.3 * half_width / edge.y, 0.3, 1.0), tint = 0.7 * float(brightness(paint) < 0.33);
    return vec4(vec3(tint), line * fading * min(0.3 / max(abs(brightness(surface) - tint), 0.01), 0.9));
}

// What is laid over a piece so far from an edge: its glow, or else its seam.
vec4 edge_tint(float edge_mm, vec4 seam, vec4 glow, float glow_mm) {
    return glow.a > 0.0 ? vec4(glow.rgb, 1.0 - smoothstep(0.75 * glow_mm, glow_mm, edge_mm)) : seam;
}

// The X-ray's edges are light, and about a point wide. They fade where a piece is hardly thicker than that.
uniform float pixels_a_point;

float glass_edge(vec2 edge, float half_width, vec4 glow) {
    float edge_mm = edge.x, pixel_mm = edge.y;
    float pixels = (0.8 + 1.2 * glow.a) * pixels_a_point;
    float boldness = mix(clamp(0.2 * half_width / (pixel_mm * pixels_a_point), 0.35, 0.9), 1.0, glow.a);
    return boldness * clamp(pixels + 0.5 - edge_mm / pixel_mm, 0.0, 1.0);
}

vec3 glass_edge_paint(vec3 paint, vec4 glow) {
    return mix(mix(paint, vec3(1.0), 0.55), glow.rgb, glow.a);
}

// How much of a pixel the hatchings and dots of render/xray/palette.py cover.
float pattern_at(vec2 pixel, float pattern) {
    int bits = int(pattern + 0.5);
    float step_px = 9.0 * pixels_a_point;
    vec2 off_lines = abs(mod(vec2(pixel.x - pixel.y, pixel.x + pixel.y), step_px) - 0.5 * step_px);
    vec2 lines = clamp(0.5 * pixels_a_point + 0.7 - off_lines, 0.0, 1.0) * vec2(bits & 1, (bits >> 1) & 1);
    float dots = clamp(1.1 * pixels_a_point + 0.5 - length(mod(pixel, step_px) - 0.5 * step_px), 0.0, 1.0);
    return 0.45 * max(max(lines.x, lines.y), dots * float(bits >> 2));
}
