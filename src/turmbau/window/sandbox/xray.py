"""The X-ray view."""

from turmbau.window.sandbox.stage import Feature


class Xray(Feature): ...
