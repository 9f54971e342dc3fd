"""The grid and the live measures."""

from turmbau.window.sandbox.stage import Feature


class PlacingAids(Feature): ...
