// A flat shape over the picture, from one pixel to another.
uniform vec2 picture;  // its size
uniform float pixels_a_point;

in vec2 corner;
in vec4 ends, paint;
in vec3 form;  // its kind, its half width and its pattern

out vec2 place;  // along it from its start, and across
flat out float span;
flat out vec4 base_paint;
flat out vec3 base_form;

void main() {
    span = distance(ends.xy, ends.zw);
    vec2 along = span > 0.01 ? (ends.zw - ends.xy) / span : vec2(1.0, 0.0);
    float margin = 3.0 * pixels_a_point + form.y * (form.x == 2.0 ? 3.0 : 1.0);  // an arrow's head is wider
    place = vec2(0.5 * span + corner.x * (0.5 * span + margin), corner.y * margin);
    vec2 pixel = ends.xy + along * place.x + vec2(-along.y, along.x) * place.y;
    base_paint = paint;
    base_form = form;
    gl_Position = vec4((2.0 * pixel / picture - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
