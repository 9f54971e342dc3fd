"""All that the command search can run. It is read from the menus, the buttons and the keys themselves."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from turmbau.base.language import catalogue, language, marked, tr
from turmbau.presentation.matching import Wording
from turmbau.window.sandbox.tool_panel import ToolPanel
from turmbau.window.widgets.keys import Work, bound_keys, key_name, tip_of

KEY_NAMES = {
    marked("In the hand"): {
        "U": marked("Stand it upright"),
        "L": marked("Lay it down"),
        "R": marked("Turn it by a quarter"),
        "Q": marked("Turn it left by 15°"),
        "E": marked("Turn it right by 15°"),
        "Shift+Q": marked("Turn it left by 1°"),
        "Shift+E": marked("Turn it right by 1°"),
        "T": marked("Tip it over"),
        "Z": marked("Tilt it to the left"),
        "X": marked("Tilt it to the right"),
        "K": marked("Lean it on another piece"),
        "G": marked("Hold it with a second hand"),
        "C": marked("Swap two pieces"),
        "Del": marked("Remove it"),
        "Esc": marked("Put it back"),
    },
    marked("Piece"): {"6": marked("A die of the kind chosen last")},
    marked("The table"): {"J": marked("Slap the table at once")},
    marked("Camera"): {
        "F": marked("Show the whole build"),
        "+": marked("Zoom in"),
        "-": marked("Zoom out"),
        "Ctrl+Left": marked("Orbit to the left"),
        "Ctrl+Right": marked("Orbit to the right"),
        "Ctrl+Up": marked("Look from higher up"),
        "Ctrl+Down": marked("Look from lower down"),
        "Ctrl+Shift+Left": marked("Pan to the left"),
        "Ctrl+Shift+Right": marked("Pan to the right"),
        "Ctrl+Shift+Up": marked("Pan up"),
        "Ctrl+Shift+Down": marked("Pan down"),
    },
}
"""For the keys that have neither a menu entry nor a button at the side."""
_MNEMONIC = re.compile("&(?=\\w)")


class Findable(NamedTuple):
    text: str
    group: str
    run: Work
    keys: str = ""
    tip: str = ""
    icon: QIcon | None = None
    english: str = ""
    """Where the catalogue does not know it."""

    @property
    def wording(self) -> Wording:
        names = (self.text, self.english or _in_english(self.text))
        about = (self.group, self.tip, _in_english(self.group), _in_english(self.tip))
        return Wording(names, " ".join(about), key_name(self.keys))


def _bare(text: str) -> str:
    return _MNEMONIC.sub("", text).removesuffix("…")


@cache
def _originals(code: str) -> dict[str, str]:
    originals: dict[str, str] = {}
    for text, translated in catalogue(code).items():  # two texts may have one translation
        originals[_bare(translated)] = f"{originals.get(_bare(translated), '')} {_bare(text)}"
    return originals


def _in_english(text: str) -> str:
    return _originals(language()).get(_bare(text), text)


def actions_in(menu: QWidget) -> Iterator[tuple[QWidget, QAction]]:
    """Of a menu bar or a menu, and its submenus; each with the menu that holds it."""
    submenus = {each.menuAction(): each for each in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from actions_in(submenus[action])
        elif not action.isSeparator():
            yield menu, action


def _in_menus(bar: QWidget) -> Iterator[Findable]:
    for menu, action in actions_in(bar):
        if action.isEnabled():
            text, group = (_MNEMONIC.sub("", each) for each in (action.text(), menu.property("title")))
            yield Findable(text, group, action.trigger, action.shortcut().toString(), tip_of(action))


def _of_button(widget: QAbstractButton, group: str) -> Findable:
    text = widget.accessibleName() or widget.text()
    tip = "" if tip_of(widget) == text else tip_of(widget)
    return Findable(text, group, widget.click, widget.property("keys") or "", tip)


def findables(bar: QWidget, screen: QWidget, tools: ToolPanel) -> list[Findable]:
    """The tools and the pieces come first."""
    found = [_of_button(widget, tr("Tool")) for widget in tools.tool_buttons.values()]
    for name, widget in tools.pieces.buttons.items():
        if widget.accessibleName() or widget.text():
            piece = _of_button(widget, tr("Piece"))._replace(run=partial(tools.pieces.choose, name), icon=widget.icon())
            found.append(piece._replace(english=f"{name.replace('_', ' ')} {_in_english(piece.text)}"))
    found += [_of_button(widget, tr("The table")) for widget in tools.table_buttons]
    presses = bound_keys(screen)
    for group, names in KEY_NAMES.items():
        found += [Findable(tr(text), tr(group), presses[key], key) for key, text in names.items()]
    return [*found, *_in_menus(bar)]
