"""The puzzles."""

from turmbau.window.sandbox.stage import Feature


class Puzzling(Feature): ...
