"""Repeats the selection in a row, in a ring, mirrored or upward, with a preview."""

from collections.abc import Sequence
from functools import partial
from typing import Literal, Self

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QButtonGroup

from turmbau.base.errors import IllegalMove, InputError
from turmbau.base.language import marked, tr
from turmbau.geometry import repeating
from turmbau.geometry.arranging import foot_of
from turmbau.geometry.picking import solids_in_sight
from turmbau.play.sandbox import Edit, Selection
from turmbau.scene.model import MAX_PIECES
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import heading
from turmbau.window.sandbox.previewing import Previewing
from turmbau.window.sandbox.selecting import Selecting
from turmbau.window.sandbox.stage import Command, Feature, Stage
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.widgets.basics import button, column, grid, label, labelled, panel, row
from turmbau.window.widgets.numbers import NumberField

Pattern = Literal["row", "ring", "mirror", "upward"]
_PATTERNS: dict[Pattern, tuple[str, str, tuple[str, ...]]] = {
    "row": (marked("Row"), marked("Side by side"), ("count", "gap", "direction")),
    "ring": (marked("Ring"), marked("Around a middle"), ("count", "radius", "direction")),
    "mirror": (marked("Mirror"), marked("Its mirror image, beside it"), ("gap", "direction")),
    "upward": (marked("Upward"), marked("One on another, each with a twist"), ("count", "twist")),
}
_FIELDS = {
    "count": (marked("How many"), marked("The selection itself is one of them"), 2, MAX_PIECES, ""),
    "gap": (marked("Gap"), marked("From one to the next"), 0, 2000, " mm"),
    "radius": (marked("Radius"), marked("It follows the count until you change it"), 0, 20_000, " mm"),
    "twist": (marked("Twist"), marked("Of each against the one below"), -180, 180, "°"),
    "direction": (marked("Direction"), marked("Counter-clockwise from x"), 0, 359.99, "°"),
}
_TOPPLING_GAP = 0.42  # of its height, between things that stand like dominoes


class Repeating(Feature):
    def __init__(self, stage: Stage, preview: Previewing, selecting: Selecting) -> None:
        super().__init__(stage)
        self._preview, self._selecting = preview, selecting
        self._pattern: Pattern | None = None
        self._group: Sequence[Piece] = ()
        self._counts: dict[Pattern, float] = {"row": 3, "ring": 8, "mirror": 2, "upward": 20}
        self._radius_is_typed = False
        self.buttons = {
            name: button(tr(text), stage.guarded(partial(self._choose, name)), tr(tip), "tool", checkable=True)
            for name, (text, tip, _) in _PATTERNS.items()
        }
        self.fields, self._rows = {}, {}
        for name, (text, tip, least, most, suffix) in _FIELDS.items():
            field = self.fields[name] = NumberField(least, most, least, tr(tip), suffix=suffix)
            field.setKeyboardTracking(True)
            field.valueChanged.connect(partial(self._typed, name))
            field.entered.connect(stage.guarded(self._place))
            self._rows[name] = panel(labelled(label(tr(text)), field))
        self.fields["count"].setDecimals(0)
        self.fields["direction"].setWrapping(True)
        self.fields["direction"].setSingleStep(90)
        place = button(
            tr("Place"), stage.guarded(self._place), tr("Put the copies on the table"), "primary", keys="Return"
        )
        cancel = button(tr("Cancel"), stage.guarded(self._end), tr("Leave the table as it is"), keys="Esc")
        heading_label, patterns = label(tr("Repeat"), "heading"), grid(self.buttons.values(), 2, 4)
        self._panel = self.side = panel(
            column(heading_label, patterns, *self._rows.values(), row(cancel, place), spacing=4)
        )
        self._button_group = QButtonGroup(self._panel)
        for widget in self.buttons.values():
            self._button_group.addButton(widget)

    @property
    def _selection(self) -> Selection:
        return self._selecting.selection

    def commands(self) -> Sequence[Command]:
        tip = tr("Copies of the selection in a row, in a ring, mirrored, or upward with a twist")
        return [Command("edit", tr("Repeat…"), self.begin, "Ctrl+R", tip)]

    def begin(self) -> None:
        """With nothing selected or pointed at, it takes the newest piece."""
        self._selecting.take_up()
        self._selection.choose(self._selection.ids or [piece.id for piece in self.stage.sandbox.scene.tower[-1:]])
        self._group = self._selection.required()
        is_a_layer = len(self._group) > 1 and repeating.bonding_twist_deg(self._group)
        self._choose("upward" if is_a_layer else "row")

    def _choose(self, pattern: Pattern) -> None:
        self._pattern, self._radius_is_typed, self._preview.is_modal = pattern, False, True
        self.buttons[pattern].setChecked(True)
        for name, value in self._usual_values(pattern).items():
            self._set(name, value)
        for name, widget in self._rows.items():
            widget.setVisible(name in _PATTERNS[pattern][2])
        self._panel.show()
        first = self.fields[_PATTERNS[pattern][2][0]]
        first.setFocus()
        first.selectAll()
        self._propose()

    def _usual_values(self, pattern: Pattern) -> dict[str, float]:
        """The copies go to the far side or the right, as the player sees it."""
        group, across_deg = self._group, repeating.across_deg(self._group)
        is_forward = np.dot(heading(across_deg), heading(self.stage.viewport.camera.heading_deg - 40)) > 0
        height_mm = float(solids_in_sight(group).tops.max()) - foot_of(group)[2]
        topples = pattern == "row" and height_mm > 3 * repeating.width_mm(group, across_deg)
        return {
            "count": self._counts[pattern],
            "gap": round(_TOPPLING_GAP * height_mm) if topples else 0,
            "direction": across_deg + 180 * (not is_forward),
            "twist": repeating.bonding_twist_deg(group) if pattern == "upward" and len(group) > 1 else 0,
        }

    def _set(self, name: str, value: float) -> None:
        with QSignalBlocker(self.fields[name]):
            self.fields[name].setValue(value)

    def _typed(self, name: str, _: float) -> None:
        self._radius_is_typed |= name == "radius"
        self._preview.show_soon(self._propose)

    def _propose(self) -> None:
        if not self._pattern:
            return
        try:
            added = self.stage.sandbox.new_pieces(self._copies(self._pattern))
        except InputError:
            self._preview.show(None, tr("The table holds at most {count} pieces", count=MAX_PIECES))
            return
        self._preview.show(Edit(added=added), tr("Pieces in all: {count}", count=len(added) + len(self._group)))
        self._preview.bring_into_view(self._group)

    def _copies(self, pattern: Pattern) -> list[Piece]:
        group, others = self._group, self._selection.others()
        count, gap, _, twist, direction = (field.value() for field in self.fields.values())
        self._counts[pattern] = count
        if pattern == "row":
            return repeating.in_a_row(group, others, round(count), gap, direction)
        if pattern == "mirror":
            return repeating.mirrored(group, others, gap, direction)
        if pattern == "upward":
            return repeating.upward(group, others, round(count), twist)
        if not self._radius_is_typed:
            self._set("radius", repeating.tightest_radius_mm(group, round(count), direction))
        return repeating.in_a_ring(group, others, round(count), self.fields["radius"].value(), direction)

    def _place(self) -> None:
        self._preview.catch_up()
        if not (edit := self._preview.edit):
            raise IllegalMove(tr("there is no room for so many"))
        self._preview.commit()
        self._selection.choose((*self._selection.ids, *edit.ids))
        self._end()

    def _end(self) -> None:
        if self._pattern:
            self._pattern, self._preview.is_modal = None, False
            self._preview.show(None)
            self.stage.viewport.setFocus()

    def press(self, key: str) -> bool:
        if not self._pattern or key not in ("Esc", "Return", "Enter"):
            return False
        self._end() if key == "Esc" else self._place()
        return True

    def click(self) -> bool:
        """A stray click must not lose the selection."""
        return self._pattern is not None

    def changed(self) -> None:
        self._end()

    def follow(self) -> bool:
        if self.stage.tools.tool is not Tool.SELECT or self._selection.ids != {piece.id for piece in self._group}:
            self._end()
        self._panel.setVisible(self._pattern is not None)
        return False

    @property
    def advice(self) -> str:
        return tr("Choose a pattern, and type its numbers · Enter: place the copies") if self._pattern else ""

    def take_over(self, other: Self) -> None:
        self._counts = other._counts
