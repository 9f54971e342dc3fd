// For each pixel, the depth along the view axis and the number of the piece.
flat in float kind;
out vec2 labels;

void main() {
    labels = vec2(1.0 / gl_FragCoord.w, kind);
}
