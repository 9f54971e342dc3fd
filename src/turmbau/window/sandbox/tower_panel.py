"""The verdict on the build, and the long work that it waits for."""

from PySide6.QtWidgets import QFrame

from turmbau.base.language import tr
from turmbau.physics.ticks import TICK_S
from turmbau.play.crew import Crew
from turmbau.play.description import shape_line, stability_line
from turmbau.play.sandbox import Sandbox
from turmbau.window.sandbox.findings import Findings
from turmbau.window.widgets.activity import Activity
from turmbau.window.widgets.basics import button, column, label
from turmbau.window.widgets.keys import Work
from turmbau.window.widgets.names import NamesLabel


class TowerPanel(QFrame):
    def __init__(self, crew: Crew, call_off: Work, stop_judging: Work, judge: Work) -> None:
        super().__init__()
        self._crew = crew
        self.stability, self.shape = NamesLabel(), label(role="quiet")
        self.motion = Activity(call_off, tr("Back to the table before this move"))
        self.judging = Activity(stop_judging)
        self.judge_button = button(tr("Work out the verdict"), judge, tr("Find out whether it stands, and how firmly"))
        self.setLayout(column(self.stability, self.motion, self.judging, self.judge_button, self.shape))

    def show_tower(self, box: Sandbox, found: Findings) -> None:
        table = box.table
        if found.stability:
            self.stability.tell(stability_line(found.stability, found.pieces), end=".")
        elif table.streaming or found.takes_long:
            self.stability.clear()
        else:
            self.stability.setText(tr("In motion…") if table.moving else tr("Not judged.") if found.stopped else "…")
        self.stability.setVisible(bool(self.stability.text()))
        if found.shape or table.streaming or not table.moving:
            self.shape.setText(shape_line(found.shape) if found.shape and found.pieces else "")
        self.motion.show_work(_motion_line(box), self._crew.motion.progress if table.settling else None)
        self.judging.show_work(tr("Working out the verdict…") * found.takes_long, self._crew.verdict.progress)
        self.judge_button.setVisible(found.stopped)


def _motion_line(box: Sandbox) -> str:
    if not box.table.streaming:
        return ""
    count, move = len(box.table.sight[0].pieces), box.table.last_move
    if box.table.settling or not move:
        return tr("Finding out how {count} pieces stand…", count=count)
    return tr("{count} pieces, {seconds:.1f} s into the move…", count=count, seconds=move.ticks * TICK_S)
