"""What the tour says, and how it sees that it has been done."""

from collections import Counter
from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from turmbau.base.language import tr
from turmbau.window.sandbox.stage import Stage
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.sandbox.tour import Advice, TourStep


def tour_steps(stage: Stage, controls: Mapping[str, QWidget], used: Counter[str]) -> list[TourStep]:
    """`controls` has the menus' commands' buttons, and `used` how often each has been run; both by their keys."""
    tools, palette = stage.tools, stage.tools.pieces

    def pieces() -> int:
        return len(stage.sandbox.table.sight[0].pieces)

    def place() -> Advice:
        if stage.grip.piece:
            return Advice(tr("Click the table to set it down. Before that, U stands it upright and R turns it."))
        plank = palette.buttons["plank"]
        control = plank if plank.isVisibleTo(palette) else palette.tabs[0]
        return Advice(tr("Click the plank in the toy box, on the left."), control)

    def repeat() -> Advice:
        if tools.tool is not Tool.SELECT:
            return Advice(tr("Choose Select (A), to make many out of one."), tools.tool_buttons[Tool.SELECT])
        text = tr("Click your piece, then Repeat (Ctrl+R). Choose a row, a ring or a tower, and press Enter.")
        return Advice(text, controls["Ctrl+R"])

    def knock() -> Advice:
        if stage.sandbox.table.fell:
            return Advice(tr("Watch the fall again (Ctrl+T), as slowly as you like."), controls.get("Ctrl+T"))
        text = tr("Choose Push (P), and drag from a piece until something falls. Ctrl+Z builds it up again.")
        return Advice(text, tools.tool_buttons[Tool.PUSH])

    def command(title: str, keys: str, text: str) -> TourStep:
        return TourStep(title, lambda: Advice(text, controls[keys]), lambda: used[keys])

    return [
        TourStep(tr("Set down a plank"), place, pieces),
        TourStep(tr("Build fast"), repeat, pieces),
        command(
            tr("See why it stands"), "I", tr("Switch on the X-ray (I). It shows the forces, and the weakest joint.")
        ),
        TourStep(tr("Knock it over"), knock, lambda: used["Ctrl+T"]),
        command(tr("Find anything"), "Ctrl+K", tr("Search (Ctrl+K) finds every command by a few letters. Try “arch”.")),
        command(
            tr("Something to aim for"), "Ctrl+P", tr("Open the puzzles (Ctrl+P), or go on building. F1 lists the keys.")
        ),
    ]
