"""The colours and markings of the pieces, shared by the renderer and the model export."""

from turmbau.scene.pieces import Color, Piece

Rgb = tuple[int, int, int]

PAINT: dict[Color, Rgb] = {
    "yellow": (244, 194, 48),
    "purple": (138, 84, 178),
    "red": (214, 58, 50),
    "blue": (48, 120, 204),
    "grey": (150, 154, 160),
}
IVORY: Rgb = (246, 241, 228)
BARE_WOOD: Rgb = (226, 194, 146)
PIP: Rgb = (30, 28, 34)
HINTED: Rgb = (255, 210, 90)

# On a face that runs from −1 to 1.
PIP_RADIUS = 0.19
_STEP = 0.5
_DIAGONAL = [(-_STEP, -_STEP), (_STEP, _STEP)]
_FOUR = [*_DIAGONAL, (-_STEP, _STEP), (_STEP, -_STEP)]
PIPS: dict[int, list[tuple[float, float]]] = {
    1: [(0, 0)],
    2: _DIAGONAL,
    3: [*_DIAGONAL, (0, 0)],
    4: _FOUR,
    5: [*_FOUR, (0, 0)],
    6: [*_FOUR, (-_STEP, 0), (_STEP, 0)],
}
SEAT_PAINTS: tuple[Rgb, ...] = (
    (240, 110, 90),
    (90, 170, 245),
    (245, 200, 70),
    (190, 130, 235),
    (80, 210, 200),
    (245, 140, 200),
)


def paint_of(piece: Piece) -> Rgb:
    if piece.color:
        return PAINT[piece.color]
    return IVORY if piece.kind == "die" else BARE_WOOD
