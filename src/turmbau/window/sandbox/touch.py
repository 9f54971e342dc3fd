"""The physical hand."""

from turmbau.window.sandbox.stage import Feature


class Touch(Feature): ...
