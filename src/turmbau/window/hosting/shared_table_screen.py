"""The big screen of a hosted sandbox. Guests build on their pages; the window shows it."""

from functools import partial

import numpy as np

from turmbau.base.language import tr
from turmbau.hand.gestures import Stroke
from turmbau.play.access import Access
from turmbau.play.together import SharedView
from turmbau.presentation.parts import Status
from turmbau.presentation.together import scenery, texts
from turmbau.render.renderer import Overlay
from turmbau.scene.rotations import Vector
from turmbau.window.widgets.basics import column, label, panel, restyle, row
from turmbau.window.widgets.keys import bind_keys
from turmbau.window.widgets.parts import Footer, Repeated, SeatFrame
from turmbau.window.widgets.shared import Shared
from turmbau.window.widgets.table_screen import TableScreen


def _seat_frame() -> SeatFrame:
    frame = SeatFrame(lambda message: None)
    frame.setLayout(row(frame.name, frame.note, margin=6, growing=0))
    return frame


class SharedTableScreen(TableScreen):
    game: Access[SharedView]
    view: SharedView

    def __init__(self, shared: Shared) -> None:
        super().__init__(shared)
        self._framed: list[Vector] = []
        self._standing, self._seats = label(role="heading"), Repeated(_seat_frame)
        self.footer = Footer(lambda message: None, [], [])
        team = panel(column(self._standing, self._seats, None, margin=10), width=220)
        self.setLayout(column(row(team, self.viewport, spacing=0), self.footer, spacing=0))
        self.setFocusProxy(self.viewport)
        bind_keys(self, self.viewport.camera_keys() | {"F": self._frame}, self.do)

    def start(self, game: Access[SharedView]) -> None:
        self.game, self._framed = game, []
        self.viewport.look(scenery.HOME)
        self.do()

    def _click(self) -> None:
        pass

    def _stroke(self, stroke: Stroke) -> None:
        pass

    def _step(self) -> None:
        pass

    def _frame(self) -> None:
        self.viewport.glide_to(self.viewport.camera.holding(np.array(self._framed), self.viewport.aspect))

    def _show(self) -> bool:
        self.view = view = self.game.view(None)
        status = texts.status(view, partial(self.game.allows, None))
        advice = status.advice or tr("Everyone builds on their own phone or laptop, and this screen shows it.")
        self.footer.show_status(Status(status.title, advice, (), ""))
        self.viewport.post(status.banner)
        self._standing.setText(texts.standing_line(view))
        for frame, line in self._seats.paired(texts.seat_lines(view)):
            frame.show_line(line, ())
            restyle(frame, "turn", line.turn)
        if (points := scenery.points_in_view(view)) != self._framed:
            self._framed = points
            self._frame()
        self.shared.speaker.play(view.table.knocks)
        overlay = Overlay(glows=scenery.highlighted(view, None), table_offset_mm=view.table.offset_mm)
        self.viewport.display(view.table.scene.with_pieces(scenery.pieces(view)), overlay)
        return False
