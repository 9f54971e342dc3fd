"""The strip at the head of the picture: the verdict in words, and what each mark means."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from turmbau.base.language import speaking, tr
from turmbau.render.orbit import Orbit
from turmbau.render.xray.arrows import Arrows
from turmbau.render.xray.diagram import Diagram, Glazing, Symbol
from turmbau.render.xray.explaining import newtons
from turmbau.render.xray.ink import Box, Ink, Shape
from turmbau.render.xray.lettering import Words, lettered
from turmbau.render.xray.palette import FORCE, NIGHT, SUPPORT, WEAK, WHITE

_MARGIN, _ROW, _SYMBOL, _GAP, _BETWEEN = 8.0, 21.0, 24.0, 5.0, 16.0  # in points
_HEADLINE, _TEXT = 14.0, 11.5
_MOST_SHARE = 0.3  # of the picture's height; in a smaller picture, the last rows are left out
_QUIET = (205, 214, 228)
SYMBOLS = {"centre": (Shape.CENTRE, 14, WHITE), "support": (Shape.LINE, 2, SUPPORT), "pivot": (Shape.LINE, 5, WEAK)}
"""With their widths and paints."""


class _Part(NamedTuple):
    """A symbol and its words. A force is an arrow of that many newtons."""

    symbol: Symbol | Glazing | float | None
    words: Words


def clear_of_legend(view: Orbit) -> Orbit:
    """One that shows the same below the legend."""
    return view.zoomed(0.88).panned(0, -0.13)


def legend_of(
    diagram: Diagram, arrows: Arrows | None, is_thinned: bool, size: tuple[int, int], scale: float
) -> tuple[Ink, float]:
    """And its height."""
    ink = Ink(scale)
    with speaking(diagram.language):
        entries = list(_entries(ink, diagram, arrows, is_thinned))

    def symbol_width(part: _Part) -> float:
        if isinstance(part.symbol, float) and arrows:
            return scale * (float(arrows.lengths(part.symbol)) + _GAP)
        return scale * (_SYMBOL + _GAP) if part.symbol else 0.0

    def width(part: _Part) -> float:
        return symbol_width(part) + lettered(part.words).width + scale * _GAP

    left, room = _MARGIN * scale, size[0] - 2 * _MARGIN * scale
    placed = [
        (row, left, _Part(None, line))
        for row, line in enumerate(_wrapped(ink.words(diagram.headline, _HEADLINE, True), room))
    ]
    row, x = len(placed), left
    for entry in entries:
        if x > left and x + sum(map(width, entry)) > left + room:
            row, x = row + 1, left
        for part in entry:
            placed.append((row, x, part))
            x += width(part)
        x += scale * (_BETWEEN - _GAP)
    rows = min(placed[-1][0] + 1, int((_MOST_SHARE * size[1] / scale - _MARGIN) / _ROW))
    if rows < 1:
        return ink, 0
    height = scale * (rows * _ROW + _MARGIN)
    ink.fill(Box(-left, -left, size[0] + left, height), NIGHT, 0.88)
    for row, x, part in (each for each in placed if each[0] < rows):
        y = scale * (_MARGIN / 2 + (row + 0.5) * _ROW)
        _draw(ink, part.symbol, arrows, (x, y), (x + symbol_width(part) - scale * _GAP, y))
        paint = WHITE if part.words.is_bold else _QUIET
        ink.write(part.words, x + symbol_width(part), y - lettered(part.words).height / 2, paint)
    return ink, height


@lru_cache(maxsize=16)
def _wrapped(words: Words, width: float) -> list[Words]:
    lines: list[Words] = []
    for word in words.text.split():
        if lines and lettered(longer := words._replace(text=f"{lines[-1].text} {word}")).width <= width:
            lines[-1] = longer
        else:
            lines.append(words._replace(text=word))
    return lines


def _entries(ink: Ink, diagram: Diagram, arrows: Arrows | None, is_thinned: bool) -> Iterator[list[_Part]]:
    for symbol, text in diagram.legend:
        if symbol == "forces" and arrows:
            samples = (_Part(force_n, ink.words(newtons(force_n), _TEXT)) for force_n in arrows.samples_n)
            title = tr("{forces} (the greatest only)", forces=text) if is_thinned else text
            yield [_Part(None, ink.words(f"{title}:", _TEXT)), *samples]
        else:
            yield [_Part(symbol, ink.words(text, _TEXT))]


def _draw(
    ink: Ink,
    symbol: Symbol | Glazing | float | None,
    arrows: Arrows | None,
    start: tuple[float, float],
    end: tuple[float, float],
) -> None:
    middle, half = ((start[0] + end[0]) / 2, start[1]), 8 * ink.scale
    match symbol:
        case float() if arrows:
            ink.add(Shape.ARROW, start, end, arrows.widths(symbol), FORCE)
        case Glazing(paint, pattern):
            ink.fill(Box(start[0], start[1] - half, end[0], end[1] + half), paint, pattern=pattern)
        case str():
            shape, width, paint = SYMBOLS[symbol]
            ends = (start, end) if shape is Shape.LINE else (middle, middle)
            ink.add(shape, *ends, width, paint)
