"""The bar over the view. Its buttons are the menus' own actions, found by their keys."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from turmbau.base.language import marked, tr
from turmbau.window.sandbox.views import VIEWS
from turmbau.window.widgets.basics import icon_button, row
from turmbau.window.widgets.icons import icon

_VIEW_MENU = "views"
_BUTTONS = {
    "Ctrl+Z": ("undo", ""),
    "Ctrl+Shift+Z": ("redo", ""),
    "Ctrl+R": ("repeat", marked("Repeat")),
    "Y": ("draft", marked("Draft")),
    "I": ("xray", marked("X-ray")),
    "F6": ("grid", marked("Grid")),
    _VIEW_MENU: ("view", marked("Views")),
    "Ctrl+P": ("puzzles", marked("Puzzles")),
    "Ctrl+K": ("search", marked("Search")),
}
"""By their keys: the icon and the word."""
_BEFORE_THE_GAP = 7
_FIRST_TO_LOSE_WORDS = ("F6", _VIEW_MENU, "Ctrl+K", "Ctrl+R", "Ctrl+P", "Y", "I")
_ICON_ONLY, _WITH_WORD = Qt.ToolButtonStyle.ToolButtonIconOnly, Qt.ToolButtonStyle.ToolButtonTextBesideIcon


class ViewBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self.buttons = {keys: icon_button(name, "bar") for keys, (name, _) in _BUTTONS.items()}
        widgets = list(self.buttons.values())
        self._row = row(*widgets[:_BEFORE_THE_GAP], None, *widgets[_BEFORE_THE_GAP:], margin=3, spacing=2)
        self.setLayout(self._row)
        self._bare_width = self._row.sizeHint().width()

    def offer(self, actions: Mapping[str, QAction]) -> None:
        for keys, (name, word) in _BUTTONS.items():
            if keys != _VIEW_MENU:
                actions[keys].setIcon(icon(name))
                actions[keys].setIconVisibleInMenu(False)
                actions[keys].setIconText(tr(word))
                self.buttons[keys].setDefaultAction(actions[keys])
        views, menu = self.buttons[_VIEW_MENU], QMenu(self, toolTipsVisible=True)
        menu.addActions([actions[keys] for keys, _, _ in VIEWS.values()])
        views.setMenu(menu)
        views.setText(tr(_BUTTONS[_VIEW_MENU][1]))
        views.setToolTip(tr("Look from the front, the side or the top"))
        views.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._bare_width, self._row.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """As many keep their words as there is room for."""
        for keys in _FIRST_TO_LOSE_WORDS:
            self.buttons[keys].setToolButtonStyle(_WITH_WORD)
        for keys in _FIRST_TO_LOSE_WORDS:
            if self._row.sizeHint().width() > self.width():
                self.buttons[keys].setToolButtonStyle(_ICON_ONLY)
