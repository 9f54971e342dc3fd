"""Small widgets and layouts in the window's style. Labels are plain text, so a name is never read as markup."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QMenuBar,
    QPushButton,
    QScrollArea,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from turmbau.window.widgets.icons import ICON_PIXELS, icon
from turmbau.window.widgets.keys import Work, explain, is_typing

_Widget = TypeVar("_Widget", bound=QWidget)
_Layout = TypeVar("_Layout", bound=QBoxLayout)
Item = QWidget | QLayout | None
"""None stands for space that stretches."""
_LABEL_PIXELS, _TITLE_BAR_PIXELS = 132, 38


def label(text: str = "", role: str = "", wraps: bool = True) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    widget.setProperty("role", role)
    return widget


def show_text(widget: QLabel, text: str) -> None:
    """Without any, it takes no room."""
    widget.setText(text)
    widget.setVisible(bool(text))


def button(
    text: str, on_click: Work, tip: str = "", role: str = "", checkable: bool = False, keys: str = ""
) -> QPushButton:
    """Its keys are only shown in its tip."""
    widget = QPushButton(text, autoDefault=True)  # so that Enter presses it once Tab has reached it
    explain(widget, tip, keys)
    widget.setCheckable(checkable)
    widget.clicked.connect(lambda: on_click())
    _style_button(widget, role)
    return widget


def icon_button(name: str, role: str) -> QToolButton:
    widget = QToolButton()
    widget.setIcon(icon(name) if name else QIcon())
    widget.setIconSize(QSize(ICON_PIXELS, ICON_PIXELS))
    _style_button(widget, role)
    return widget


def _style_button(widget: QAbstractButton, role: str) -> None:
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the table
    widget.setProperty("role", role)
    widget.pressed.connect(partial(_end_typing, widget))


def add_menu(parent: QMenuBar | QMenu, title: str) -> QMenu:
    menu = parent.addMenu(title)
    menu.setToolTipsVisible(True)
    return menu


def add_action(menu: QMenu, text: str, work: Work, keys: str, tip: str) -> QAction:
    action = menu.addAction(text, QKeySequence(keys), lambda: work())
    explain(action, tip, keys)
    return action


def check_box(text: str, on_click: Work) -> QCheckBox:
    box = QCheckBox(text)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.clicked.connect(lambda: on_click())
    return box


def _end_typing(pressed: QAbstractButton) -> None:
    if pressed.underMouse() and is_typing() and (field := QApplication.focusWidget()):
        field.clearFocus()


def choice_box(options: Mapping[str, str], value: str | None = None) -> QComboBox:
    """Among values, each with its text."""
    box = QComboBox()
    for each, text in options.items():
        box.addItem(text, each)
    box.setCurrentIndex(max(box.findData(value), 0))
    return box


def choose(box: QComboBox, value: str | None) -> None:
    box.setCurrentIndex(box.findData(value))


def percent_slider(least: int, value: int) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(least, 100)
    slider.setValue(value)
    return slider


def row(*items: Item, margin: int = 0, spacing: int = 6, growing: int | None = None) -> QHBoxLayout:
    """`growing` is the index of the item that takes the spare room."""
    return _filled(QHBoxLayout(), items, margin, spacing, growing)


def column(*items: Item, margin: int = 0, spacing: int = 6, growing: int | None = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing, growing)


def grid(widgets: Iterable[QWidget], columns: int, spacing: int = 6) -> QGridLayout:
    layout = QGridLayout()
    layout.setSpacing(spacing)
    for index, widget in enumerate(widgets):
        layout.addWidget(widget, *divmod(index, columns))
        layout.setColumnStretch(index % columns, 1)
    return layout


def _filled(layout: _Layout, items: Iterable[Item], margin: int, spacing: int, growing: int | None) -> _Layout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for index, item in enumerate(items):
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch=index == growing)
        else:
            layout.addLayout(item, stretch=index == growing)
    return layout


def labelled(name: QLabel, *fields: QWidget) -> QHBoxLayout:
    """A row of a form."""
    name.setFixedWidth(_LABEL_PIXELS)
    return row(name, *fields, growing=1)


def panel(content: QLayout, role: str = "", width: int | None = None) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(content)
    if width:
        frame.setFixedWidth(width)
    return frame


def scrolling(content: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(panel(content))
    return area


def resize_on_screen(window: QWidget, width: int, height: int) -> None:
    """No larger than the screen has room for, with a title bar."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(0, _TITLE_BAR_PIXELS)))


def floating(widget: _Widget, over: QWidget) -> _Widget:
    """It is hidden at first, and lets the mouse through."""
    widget.setParent(over)
    widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    widget.hide()
    return widget


def discard(widgets: Iterable[QWidget]) -> None:
    for widget in widgets:
        widget.blockSignals(True)
        widget.hide()
        widget.deleteLater()


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the theme looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def smooth_painter(widget: QWidget) -> QPainter:
    """It has no pen yet."""
    painter = QPainter(widget)
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    return painter


def write_bold(painter: QPainter, pixels: int) -> None:
    font = painter.font()
    font.setBold(True)
    font.setPixelSize(pixels)
    painter.setFont(font)
