"""Text as pixels, in a font that every installation has."""

from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

_LINE_SHARE = 1.3  # of the letters' size


class Words(NamedTuple):
    text: str
    pixels: int
    """The letters' size."""
    is_bold: bool = False


@lru_cache(maxsize=8)
def _font(pixels: int, is_bold: bool) -> ImageFont.FreeTypeFont:
    """Pillow's own has no umlauts. matplotlib's is found without importing that, which is slow."""
    package = find_spec("matplotlib")
    assert package and package.origin
    name = "DejaVuSans-Bold.ttf" if is_bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / name, pixels)


@lru_cache(maxsize=512)
def lettered(words: Words) -> Image.Image:
    """How much of each pixel they cover."""
    font, lines = _font(words.pixels, words.is_bold), words.text.split("\n")
    line_height = round(_LINE_SHARE * words.pixels)
    image = Image.new("L", (int(max(map(font.getlength, lines))) + 2, line_height * len(lines)))
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((0, (number + 0.5) * line_height), line, 255, font, anchor="lm")
    return image
