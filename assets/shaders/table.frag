// This runs for every pixel, so whatever covers less of the table is left to `sheet.frag`.
uniform vec3 focus;  // the middle of the lamp's pool of light, and its radius
uniform vec3 backdrop;

in vec3 on_floor;
out vec4 color;

void main() {
    vec2 point = on_floor.xy / max(on_floor.z, 1e-7);
    vec3 paint = mix(vec3(0.48, 0.315, 0.19), vec3(0.85, 0.67, 0.46), texture(wood, point / 700.0).r);
    color = vec4(mix(paint, backdrop, smoothstep(0.1, 1.0, distance(point, focus.xy) / focus.z)), 1.0);
}
