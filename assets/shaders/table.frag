uniform vec3 focus;  // the middle of the lamp's pool of light, and its radius
uniform vec3 backdrop;
uniform vec4 tray, paper;  // centre and half size
uniform int mark_count;
uniform vec4 marks[5];
uniform vec3 mark_paints[5];

in vec3 on_floor;
out vec4 color;

// In mm; negative inside.
float outside(vec2 point, vec4 rectangle) {
    vec2 beyond = abs(point - rectangle.xy) - rectangle.zw;
    return max(beyond.x, beyond.y);
}

void main() {
    vec2 point = on_floor.xy / max(on_floor.z, 1e-7);
    float pixel_mm = max(0.5 * (fwidth(point.x) + fwidth(point.y)), 1e-3);

    vec3 paint = mix(vec3(0.47, 0.31, 0.19), vec3(0.83, 0.66, 0.46), texture(wood, point / 700.0).r);
    paint = mix(paint, vec3(0.93, 0.93, 0.91), clamp(0.5 - outside(point, paper) / pixel_mm, 0.0, 1.0));
    float off_tray = outside(point, tray);
    vec3 felt = mix(vec3(0.13, 0.36, 0.27), vec3(0.82, 0.72, 0.42), clamp(0.5 + (off_tray + 1.2) / pixel_mm, 0.0, 1.0));
    paint = mix(paint, felt, clamp(0.5 - off_tray / pixel_mm, 0.0, 1.0));
    for (int mark = 0; mark < mark_count; mark++) {
        paint = mix(paint, mark_paints[mark], clamp(0.5 - outside(point, marks[mark]) / pixel_mm, 0.0, 1.0));
    }

    vec3 up = vec3(0.0, 0.0, 1.0);
    vec3 shaded = lit(paint, up, sunlight(vec3(point, 0.0), up));
    color = vec4(mix(shaded, backdrop, smoothstep(0.1, 1.0, distance(point, focus.xy) / focus.z)), 1.0);
}
