"""The drafting mode, in which nothing falls; and the table's edge."""

from collections.abc import Sequence
from dataclasses import replace

from turmbau.base.language import tr
from turmbau.base.message import Text, named, say
from turmbau.play.sandbox import Prospect, edge_of, with_edge, without_edge
from turmbau.presentation.glows import WILL_FALL
from turmbau.window.sandbox.previewing import prospect_line
from turmbau.window.sandbox.stage import Command, Feature, Picture, Stage
from turmbau.window.widgets.basics import button, column, floating, label, panel, row
from turmbau.window.widgets.names import NamesLabel


class Drafting(Feature):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._outlook, tip = NamesLabel(), tr("End the draft, and let gravity act")
        self.let_go_button = button(tr("Let go"), stage.guarded(self.toggle), tip, "primary", keys="Y")
        name = label(tr("Draft: nothing falls"), "name", wraps=False)
        self._bar = self.foot = panel(
            row(name, self._outlook, self.let_go_button, margin=6, spacing=14, growing=1), "draft"
        )
        self._bar.hide()
        self._frame = floating(panel(column(), "draft frame"), over=stage.viewport)

    @property
    def on(self) -> bool:
        return self.stage.sandbox.drafting

    def toggle(self) -> None:
        box = self.stage.sandbox
        box.end_draft() if self.on else box.begin_draft()

    @property
    def _has_edge(self) -> bool:
        return edge_of(self.stage.sandbox.table.last_rest) is not None

    def _toggle_edge(self) -> None:
        box = self.stage.sandbox
        box.put_back()
        box.change(without_edge(box.scene) if edge_of(box.scene) else with_edge(box.scene))
        self.stage.viewport.glide_to(self.stage.framing)

    def commands(self) -> Sequence[Command]:
        about_drafts = tr("Nothing falls while an arch or a bridge is unfinished")
        about_edge = tr("A raised board, over whose edge you can build")
        return (
            Command("edit", tr("Draft"), self.toggle, "Y", about_drafts, lambda: self.on),
            Command("edit", tr("Table edge"), self._toggle_edge, "Ctrl+E", about_edge, lambda: self._has_edge),
        )

    def follow(self) -> bool:
        self._bar.setVisible(self.on)
        if self.on:
            self._outlook.tell(self._told())
        return False

    def _told(self) -> Text:
        found, scene = self.stage.findings.stability, self.stage.sandbox.scene
        if not scene.tower:
            return ""
        if not (found and found.first_to_move):
            return prospect_line(Prospect(found.stands) if found else None)
        return say("✗ {pieces} would fall", pieces=named(*map(scene.piece, found.first_to_move)))

    def dress(self, picture: Picture) -> Picture:
        self._frame.resize(self.stage.viewport.size())
        self._frame.setVisible(self.on)
        scene, overlay = picture
        if overlay.diagram or not (self.on and (found := self.stage.findings.stability)):
            return picture
        return scene, replace(overlay, glows=dict.fromkeys(found.first_to_move, WILL_FALL) | dict(overlay.glows))
