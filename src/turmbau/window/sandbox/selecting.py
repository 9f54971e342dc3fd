"""The tool that selects pieces, and its clicks, drags and keys."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.geometry.arranging import foot_of, moved_as_one, snapped_shift
from turmbau.geometry.picking import solids_in_sight
from turmbau.play.sandbox import Selection
from turmbau.scene.model import require_room
from turmbau.scene.rotations import ZERO, Quaternion, Vector, Z, heading, turn, vector
from turmbau.window.sandbox.handles import Handles
from turmbau.window.sandbox.previewing import Previewing
from turmbau.window.sandbox.selection_drags import SelectionDrag
from turmbau.window.sandbox.selection_panel import SelectionPanel
from turmbau.window.sandbox.stage import Command, Feature, Picture, Stage
from turmbau.window.sandbox.tool_panel import Tool
from turmbau.window.sandbox.xray import Xray
from turmbau.window.widgets.building_screen import TURNS_DEG_BY_KEY
from turmbau.window.widgets.keys import Work, with_native_keys
from turmbau.window.widgets.viewport import Dragging

_SELECTED = (70, 170, 255)
_TIPS_DEG = {"T": 90, "Z": -5, "X": 5}
_QUARTERS = {"Up": 0, "Left": 1, "Down": 2, "Right": 3}
_NUDGES_MM = {"": 1.0, "Shift": 0.1}


class Selecting(Feature):
    def __init__(self, stage: Stage, preview: Previewing, xray: Xray) -> None:
        super().__init__(stage)
        self._xray, self._xray_was_on = xray, False
        self._preview, self.selection = preview, Selection(stage.sandbox)
        self.handles = Handles(stage.viewport)
        self._is_pasting = False
        self._pasted_for: object = None
        self._box_start: QPointF | None = None
        self._before_box: frozenset[str] = frozenset()
        self._on_screen: dict[str, QPointF] = {}
        self._measured: tuple[object, Vector | None, Vector | None] = (None, None, None)
        self._commands = self._make_commands()
        _, layer, above, cut, copy, paste, delete = self._commands
        self.panel = self.side = SelectionPanel((layer, above, copy, paste, cut, delete), stage.do)
        self.panel.shifted.connect(stage.guarded(lambda axis, mm: self.selection.move(vector(mm * np.eye(3)[axis]))))
        self.panel.turned.connect(stage.guarded(lambda degrees: self.selection.move(ZERO, turn(Z, degrees))))
        self.panel.painted.connect(stage.guarded(lambda color: self.selection.recolour(color)))
        self.panel.entered.connect(stage.viewport.setFocus)

    def _make_commands(self) -> list[Command]:
        return [
            Command("edit", text, partial(self._as_the_tool, work), keys, tip)
            for text, work, keys, tip in (
                (tr("Select all"), lambda: self.selection.choose_all(), "Ctrl+A", tr("Every piece on the table")),
                (
                    tr("Whole layer"),
                    lambda: self.selection.add_layer(),
                    "Ctrl+L",
                    tr("Select all that is level with it"),
                ),
                (tr("All above"), self._add_above, "Ctrl+U", tr("Select all that rests on it")),
                (tr("Cut"), self._cut, "Ctrl+X", tr("Copy the selection, and delete it")),
                (tr("Copy"), lambda: self.selection.copy(), "Ctrl+C", tr("Keep the selection for pasting")),
                (tr("Paste"), self._paste, "Ctrl+V", tr("Then click where the copy should go")),
                (tr("Delete"), lambda: self.selection.delete(), "", tr("Take the selection off the table")),
            )
        ]

    def commands(self) -> Sequence[Command]:
        return self._commands

    @property
    def _is_on(self) -> bool:
        return self.stage.tools.tool is Tool.SELECT

    def take_up(self) -> None:
        """With nothing selected, it takes the piece under the pointer."""
        box, pointed = self.stage.sandbox, None if self.stage.grip.piece else self.stage.grip.pointed
        box.put_back()
        self.stage.tools.tool_buttons[Tool.SELECT].setChecked(True)
        if not self.selection.ids:
            self.selection.choose(filter(None, [pointed]))

    def _as_the_tool(self, work: Work) -> None:
        self._end_pasting()
        self.take_up()
        work()

    def _add_above(self) -> None:
        self.selection.add_all_that_rests_on_it()

    def _cut(self) -> None:
        self.selection.copy()
        self.selection.delete()

    # Pasting

    def _paste(self) -> None:
        if not self.selection.copied:
            raise IllegalMove(tr("copy some pieces first"))
        require_room(len(self.stage.sandbox.table.sight[0].pieces) + len(self.selection.copied))
        self.selection.choose(())
        self._is_pasting, self._pasted_for = True, None

    def _follow_pointer(self) -> None:
        selection, scene, pointing = self.selection, self.stage.sandbox.scene, self.stage.viewport.pointing
        if not (self._is_pasting and pointing and (hit := pointing.hit(scene.tower))):
            return
        foot = foot_of(selection.copied)
        shift = vector(np.subtract(hit.point_mm, foot))
        if pointing.snap:
            shift = snapped_shift(selection.copied, scene.tower, shift, self.stage.grip.grid_mm)
        self._preview.show(selection.pasted_at(vector(np.add(foot, shift))), tr("Click to place it"))

    def _end_pasting(self) -> None:
        if self._is_pasting:
            self._is_pasting = False
            self._preview.show(None)

    # Clicks, drags and keys

    @property
    def _adds(self) -> bool:
        modifiers = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
        return bool(QGuiApplication.keyboardModifiers() & modifiers)

    def click(self) -> bool:
        if self._is_pasting:
            self._follow_pointer()
            if edit := self._preview.edit:
                self._preview.commit()
                self._end_pasting()
                self.selection.choose(edit.ids)
        elif self._is_on:
            pointed = set(filter(None, [self.stage.grip.pointed]))
            self.selection.choose(self.selection.ids ^ pointed if self._adds else pointed)
        return self._is_on

    def take_drag(self, start: QPointF) -> Dragging | None:
        if not self._is_on or self._is_pasting or self._preview.edit:
            return None
        view, tower = self.stage.viewport, self.stage.sandbox.scene.tower
        hit, handle, anchor = view.pointing_at(start).hit(tower), self.handles.at(start), self.handles.anchor_mm
        if handle and anchor:
            gripped_mm = anchor
        elif hit and hit.piece and hit.piece.id in self.selection.ids:
            gripped_mm = hit.point_mm
        else:
            self._box_start, self._before_box = start, self.selection.ids if self._adds else frozenset()
            ahead = [piece for piece in tower if (piece.position_mm - view.camera.eye) @ view.camera.basis[2] > 0]
            self._on_screen = {piece.id: view.pixel_of(piece.position_mm) for piece in ahead}
            return self
        group = self.selection.pieces
        return SelectionDrag(self.stage, self._preview, group, handle, gripped_mm, start)

    @property
    def _box(self) -> QRectF | None:
        start, end = self._box_start, self.stage.viewport.pointer
        return None if start is None or end is None else QRectF(start, end).normalized()

    def move(self) -> None:
        """The box takes all whose middle is in it, hidden or not."""
        if (box := self._box) is not None:
            self.selection.choose(self._before_box | {id for id, at in self._on_screen.items() if box.contains(at)})
            self.stage.refresh()

    def end(self) -> None:
        self._box_start = None
        self.stage.refresh()

    def cancel(self) -> None:
        self.selection.choose(self._before_box)
        self.end()

    def press(self, key: str) -> bool:
        selection, (modifier, _, arrow) = self.selection, key.rpartition("+")
        looking_deg = 90 * round(self.stage.viewport.camera.heading_deg / 90)
        if key == "Esc" and self._is_pasting:
            self._end_pasting()
        elif key in TURNS_DEG_BY_KEY and self._is_pasting:
            selection.copied = moved_as_one(
                selection.copied, ZERO, turn(Z, TURNS_DEG_BY_KEY[key]), foot_of(selection.copied)
            )
            self._follow_pointer()
        elif not selection.ids:
            return False
        elif key == "Esc":
            selection.choose(())
        elif key in ("Del", "Backspace"):
            selection.delete()
        elif key in TURNS_DEG_BY_KEY or key in _TIPS_DEG:
            selection.move(ZERO, _rotation(key, looking_deg))
        elif arrow in _QUARTERS and modifier in _NUDGES_MM:
            selection.move(vector(_NUDGES_MM[modifier] * np.round(heading(looking_deg + 90 * _QUARTERS[arrow]))))
        else:
            return False
        return True

    # Showing

    def follow(self) -> bool:
        box, selection = self.stage.sandbox, self.selection
        if not self._is_on:
            self._end_pasting()
        hides_forces = self._xray.on and not self._xray_was_on and not self._preview.edit  # its outlines would
        self._xray_was_on = self._xray.on
        selection.choose(selection.ids if self._is_on and not hides_forces else ())
        resting = box.scene if selection.ids and self.stage.is_still else None
        if self._measured[0] != (key := (resting, selection.ids)):
            self._measured = (key, *_foot_and_top(selection)) if resting else (key, None, None)
        self.panel.setVisible(bool(selection.ids) and not self._preview.is_modal)
        self.panel.show_selection(len(selection.ids), self._measured[1])
        return False

    def dress(self, picture: Picture) -> Picture:
        if self._is_pasting and self._pasted_for != (pointing := self.stage.viewport.pointing):
            self._pasted_for = pointing
            self._preview.show_soon(self._follow_pointer)
        is_plain = self._preview.edit is None and self._box_start is None
        _, foot, top = self._measured
        self.handles.show_at((top, foot) if is_plain and top and foot else (), self._box, self._xray.on)
        scene, overlay = picture
        if not self.selection.ids:
            return picture
        return scene, replace(overlay, glows={**overlay.glows, **dict.fromkeys(self.selection.ids, _SELECTED)})

    @property
    def advice(self) -> str:
        if self._is_pasting:
            return tr("Click to place the copy · R, Q, E: turn it · Esc: cancel")
        if self.selection.ids:
            told = tr("Drag it or a handle · Arrows: 1 mm · R, Q, E: turn · Shift-click: add · Ctrl+R: repeat")
            return with_native_keys(told)
        return ""

    def take_over(self, other: Self) -> None:
        self.selection, self._xray_was_on = other.selection, other._xray_was_on


def _rotation(key: str, looking_deg: float) -> Quaternion:
    return turn(Z, TURNS_DEG_BY_KEY[key]) if key in TURNS_DEG_BY_KEY else turn(heading(looking_deg), _TIPS_DEG[key])


def _foot_and_top(selection: Selection) -> tuple[Vector, Vector]:
    pieces = selection.pieces
    x, y, z = foot_of(pieces)
    return (x, y, z), (x, y, float(solids_in_sight(pieces).tops.max()))
