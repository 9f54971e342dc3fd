"""Side and top views."""

from collections.abc import Sequence
from functools import partial

from turmbau.base.language import marked, tr
from turmbau.render.flat_views import View, seen_from
from turmbau.window.sandbox.stage import Command, Feature

VIEWS: dict[View, tuple[str, str, str]] = {
    "front": (
        "Ctrl+1",
        marked("Front view"),
        marked("Level and without perspective, to line up heights and overhangs"),
    ),
    "side": ("Ctrl+2", marked("Side view"), marked("Level and without perspective, from the right")),
    "top": ("Ctrl+3", marked("Top view"), marked("Straight down and without perspective, to lay out a plan")),
    "usual": ("Ctrl+0", marked("Usual view"), marked("From above at an angle, with perspective")),
}


class Views(Feature):
    def commands(self) -> Sequence[Command]:
        return [
            Command("view", tr(text), partial(self._glide_to, view), keys, tr(tip))
            for view, (keys, text, tip) in VIEWS.items()
        ]

    def _glide_to(self, view: View) -> None:
        self.stage.viewport.glide_to(seen_from(view, self.stage.viewport.camera))
