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
