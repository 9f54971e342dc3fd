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

// What is laid over a piece so far from an edge: its glow, or else a thin line that tells it from a flush neighbour.
// From afar that line stays a pixel wide, and fades instead.
vec4 edge_tint(float edge_mm, float half_width, vec3 paint, vec4 glow, float glow_mm) {
    float thin_mm = min(0.4, 0.25 * half_width);
    float width_mm = clamp(1.1 * fwidth(edge_mm), thin_mm, 4.5 * thin_mm);
    float line = (1.0 - smoothstep(0.0, width_mm, edge_mm)) * sqrt(thin_mm / width_mm);
    float black = float(max(paint.r, max(paint.g, paint.b)) < 0.25);
    float glowing = 1.0 - smoothstep(0.75 * glow_mm, glow_mm, edge_mm);
    return glow.a > 0.0 ? vec4(glow.rgb, glowing) : vec4(vec3(0.6 * black), 0.46 * line);
}
