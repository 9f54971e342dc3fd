"""Shows an edit before it is made: where its pieces would land, and whether they would stand."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer

from turmbau.base.language import tr
from turmbau.base.latest import Latest
from turmbau.geometry.picking import solids_in_sight
from turmbau.play.crew import MOST_WITHOUT_CREW
from turmbau.play.sandbox import Edit, Prospect, foresee
from turmbau.presentation.glows import FITS, POINTED_AT, WILL_FALL
from turmbau.render.looks import Rgb
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import vector
from turmbau.window.sandbox.stage import Feature, Picture, Stage
from turmbau.window.widgets.basics import floating, label
from turmbau.window.widgets.keys import Work

_MARGIN_PIXELS = 12


class Previewing(Feature):
    def __init__(self, stage: Stage, objection_to: Callable[[Edit], str]) -> None:
        super().__init__(stage)
        self._objection_to, self._objection = objection_to, ""
        self.edit: Edit | None = None
        self.prospect: Prospect | None = None
        """None until it is known."""
        self.is_modal = False
        """Whether the edit on show waits for typed numbers, and not for the end of a drag."""
        self._proposal: Work | None = None
        self._soon = QTimer(stage.viewport, singleShot=True, interval=0)
        self._soon.timeout.connect(stage.guarded(self.catch_up))
        self.tag = floating(label(role="banner", wraps=False), over=stage.viewport)
        self._caption, self._question = "", Latest[Prospect]()
        self._without_removed: tuple[object, Scene] | None = None

    def show(self, edit: Edit | None, caption: str = "") -> None:
        if edit != self.edit:
            self.edit, self.prospect, self._objection = edit, None, self._objection_to(edit) if edit else ""
        self._caption, self._proposal = caption, None

    def show_soon(self, propose: Work) -> None:
        """Once the input that is waiting has been read, so that a large edit is worked out only for the last."""
        self._proposal = propose
        self._soon.start()

    def catch_up(self) -> None:
        if propose := self._proposal:
            self._proposal = None
            propose()

    def bring_into_view(self, beside: Sequence[Piece]) -> None:
        view, pieces = self.stage.viewport, (*beside, *(self.edit.added if self.edit else ()))
        solids = solids_in_sight(pieces)
        outermost = [*solids.lows.argmin(axis=0), *solids.highs.argmax(axis=0)]
        corners = solids.corners[outermost].reshape(-1, 3)
        if not all(view.rect().contains(view.pixel_of(vector(corner)).toPoint()) for corner in corners):
            view.glide_to(view.camera.showing(pieces, view.aspect, room=1.35))

    def commit(self) -> None:
        """A refused edit stays on show."""
        if self.edit:
            self.stage.sandbox.edit(self.edit)
        self.show(None)

    def commit_or_drop(self) -> None:
        """At the end of a drag."""
        self.stage.do(self.catch_up)
        edit = self.edit
        self.show(None)
        self.stage.do(partial(self.stage.sandbox.edit, edit)) if edit else self.stage.refresh()

    def follow(self) -> bool:
        box, shared = self.stage.sandbox, self.stage.shared
        self.prospect = None
        if not self.edit or not self.stage.is_still:
            return False
        is_large = len(box.scene.pieces) + len(self.edit.added) > MOST_WITHOUT_CREW
        worker = shared.crew.preview if is_large else shared.worker
        self.prospect = self._question.answer(worker, foresee, box.scene, self.edit, box.hand.pieces)
        return self._question.pending

    def dress(self, picture: Picture) -> Picture:
        self._show_tag()
        if not (edit := self.edit):
            return picture
        scene, overlay = picture
        if edit.removed and overlay.poses is None:
            if not self._without_removed or self._without_removed[0] != (scene, edit.removed):
                self._without_removed = (scene, edit.removed), scene.with_pieces(edit.kept_of(scene.pieces))
            scene = self._without_removed[1]
        return scene, replace(overlay, ghosts=edit.added, glows={**overlay.glows, **self._glows(edit)})

    def _glows(self, edit: Edit) -> dict[str, Rgb]:
        prospect = self.prospect or Prospect(None)
        at_fault = dict.fromkeys((*prospect.falling, *prospect.clashing), WILL_FALL)
        return dict.fromkeys(edit.ids, FITS if prospect.stands else POINTED_AT) | at_fault

    def _show_tag(self) -> None:
        tag, view = self.tag, self.stage.viewport
        verdict = self._objection or (prospect_line(self.prospect) if self.edit else "")
        tag.setText("  ·  ".join(filter(None, (self._caption, verdict))))
        tag.adjustSize()
        tag.move(max(view.width() - tag.width(), 0) // 2, view.height() - tag.height() - _MARGIN_PIXELS)
        tag.setVisible(bool(tag.text()))


def prospect_line(prospect: Prospect | None) -> str:
    if prospect is None:
        return tr("Checking…")
    if prospect.clashing:
        return "✗ " + tr("Pieces overlap")
    if prospect.stands is None:
        return "? " + tr("It may stand or fall")
    return "✓ " + tr("It stands") if prospect.stands else "✗ " + tr("It would fall")
