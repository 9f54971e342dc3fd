"""The X-ray's colours and patterns. Each meaning has a shape or a pattern of its own too, and words."""

from enum import IntFlag

from turmbau.render.looks import Rgb

NIGHT: Rgb = (10, 17, 30)
WHITE: Rgb = (255, 255, 255)
FORCE: Rgb = (80, 190, 255)
SUPPORT: Rgb = (255, 236, 70)
WEAK: Rgb = (255, 122, 76)
GLASS: Rgb = (38, 58, 108)
FALLING_GLASS: Rgb = (124, 76, 32)
WEAK_GLASS: Rgb = (48, 116, 152)
DOUBTFUL_GLASS: Rgb = (160, 156, 150)
PAINTS = (WHITE, FORCE, SUPPORT, WEAK, GLASS, FALLING_GLASS, WEAK_GLASS, DOUBTFUL_GLASS)


class Pattern(IntFlag):
    """As `pattern_at` in light.glsl draws them."""

    PLAIN = 0
    RISING = 1
    FALLING = 2
    DOTS = 4
    CROSSED = RISING | FALLING
