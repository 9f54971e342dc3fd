"""The tour and the command search."""

from turmbau.window.sandbox.stage import Feature


class Guidance(Feature): ...
