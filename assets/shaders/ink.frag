// The shapes of render/xray/ink.py, each as the distance in pixels to its outline.
uniform vec3 night;

in vec2 place;
flat in float span;
flat in vec4 base_paint;
flat in vec3 base_form;

out vec4 color;

const int DASHES = 1, ARROW = 2, CENTRE = 3, RING = 4, FILLED_BOX = 5;

float to_arrow(float half_width) {
    float head = min(4.6 * half_width + 2.0 * pixels_a_point, 0.7 * span), across = abs(place.y);
    float shaft = max(across - half_width, max(-place.x, place.x - span + 0.9 * head));
    float point = max(dot(vec2(place.x - span, across), normalize(vec2(0.5, 1.0))), span - head - place.x);
    return min(shaft, point);
}

void main() {
    int shape = int(base_form.x + 0.5);
    float half_width = base_form.y, rim = 1.2 * pixels_a_point;  // a dark rim parts it from whatever is behind
    float outside = distance(place, vec2(clamp(place.x, 0.0, span), 0.0)) - half_width;
    vec3 paint = base_paint.rgb;
    if (shape == DASHES) {
        outside = max(outside, abs(mod(place.x, 9.0 * pixels_a_point) - 4.5 * pixels_a_point) - 3.0 * pixels_a_point);
    } else if (shape == ARROW) {
        outside = to_arrow(half_width);
    } else if (shape == CENTRE) {
        float into_quarter = sign(place.x * place.y) * min(abs(place.x), abs(place.y));
        paint = mix(paint, night, clamp(min(into_quarter, -outside - 1.5 * pixels_a_point) + 0.5, 0.0, 1.0));
    } else if (shape == RING) {
        outside = abs(outside + 1.3 * pixels_a_point) - 1.3 * pixels_a_point;
    } else if (shape == FILLED_BOX) {
        float rounding = 3.0 * pixels_a_point;
        vec2 beyond = abs(place - vec2(0.5 * span, 0.0)) - vec2(0.5 * span, half_width) + rounding;
        outside = length(max(beyond, 0.0)) - rounding;
        paint = mix(paint, vec3(1.0), pattern_at(gl_FragCoord.xy, base_form.z));
        rim = 0.0;
    }
    float inside = clamp(0.5 - outside, 0.0, 1.0), rimmed = clamp(0.5 + rim - outside, 0.0, 1.0);
    color = vec4(mix(night, paint, inside), base_paint.a * max(inside, 0.8 * rimmed));
}
