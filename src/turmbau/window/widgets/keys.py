"""A screen's keys, which keep quiet while someone types, and their names on this platform."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Qt, Slot
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

Work = Callable[[], object]
_CONTROL = re.compile(r"\b(Ctrl|Strg)(?=\+)")
_DELETE = re.compile(r"\b(Del|Entf)\b")


def is_typing() -> bool:
    focused = QApplication.focusWidget()
    return isinstance(focused, QLineEdit | QAbstractSpinBox) or (
        isinstance(focused, QComboBox) and focused.isEditable()
    )


class _Keys(QObject):
    def __init__(self, screen: QWidget, keys: Mapping[str, Work], do: Callable[[Work], object]) -> None:
        super().__init__(screen)
        self._shortcuts = []
        self.presses: dict[str, Work] = {key: partial(do, work) for key, work in keys.items()}
        for key, press in self.presses.items():
            repeats = key.endswith(("Left", "Right", "Up", "Down", "Q", "E", "Z", "X", "+", "-", "."))
            # Enter belongs to a button while that has the focus.
            local = key in ("Return", "Enter")
            shortcut = QShortcut(QKeySequence(key), (local and screen.focusProxy()) or screen, autoRepeat=repeats)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut if local else Qt.ShortcutContext.WindowShortcut)
            shortcut.activated.connect(press)
            self._shortcuts.append(shortcut)
        self._leave_text = QShortcut(QKeySequence("Esc"), screen, autoRepeat=False)
        self._leave_text.activated.connect(partial(QWidget.setFocus, screen))
        self._follow_focus()
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._follow_focus)

    @Slot()
    def _follow_focus(self) -> None:
        typing = is_typing()
        self._leave_text.setEnabled(typing)
        for shortcut in self._shortcuts:
            shortcut.setEnabled(not typing)


def bind_keys(screen: QWidget, keys: Mapping[str, Work], do: Callable[[Work], object]) -> None:
    """A held Space does not repeat, or it would run through a game. In a text field only Esc works, and leaves it."""
    _Keys(screen, keys, do)


def bound_keys(screen: QWidget) -> dict[str, Work]:
    """Each key that `bind_keys` has given it, with the way to press it."""
    return {key: work for keys in screen.findChildren(_Keys) for key, work in keys.presses.items()}


def key_name(keys: str) -> str:
    """As the menus write it, on this platform and in this language."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def explain(control: QWidget | QAction, tip: str, keys: str = "") -> None:
    """Its tooltip. The keys are only shown, there and in the command search."""
    control.setProperty("tip", tip)
    control.setProperty("keys", keys)
    control.setToolTip(f"{tip} ({key_name(keys)})" if tip and keys else tip or key_name(keys))


def tip_of(control: QWidget | QAction) -> str:
    """As it was explained, without its keys."""
    return str(control.property("tip") or "")


def with_native_keys(text: str) -> str:
    """On a Mac, Qt binds each Ctrl shortcut to Cmd, and most keyboards delete only backwards."""
    return _DELETE.sub("⌫", _CONTROL.sub("Cmd", text)) if sys.platform == "darwin" else text
