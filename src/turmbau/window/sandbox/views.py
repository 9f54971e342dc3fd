"""Side and top views."""

from turmbau.window.sandbox.stage import Feature


class Views(Feature): ...
