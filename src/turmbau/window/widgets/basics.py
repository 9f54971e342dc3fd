"""Small widgets in the window's style. Labels are plain text, so a name is never read as markup."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from turmbau.base.files import write_atomically
from turmbau.base.language import tr
from turmbau.window.widgets.keys import is_typing


def label(text: str = "", role: str = "") -> QLabel:
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    widget.setProperty("role", role)
    return widget


def button(text: str, on_click: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tip)
    widget.setAutoDefault(True)  # so that Enter presses it once Tab has reached it
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the table
    widget.pressed.connect(partial(_end_typing, widget))
    widget.clicked.connect(lambda: on_click())
    return widget


def _end_typing(pressed: QPushButton) -> None:
    if pressed.underMouse() and is_typing() and (field := QApplication.focusWidget()):
        field.clearFocus()


def _filled(layout: QHBoxLayout | QVBoxLayout, items: tuple[QWidget | QLayout | None, ...], margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(6)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)


def row(*items: QWidget | QLayout | None, margin: int = 0) -> QHBoxLayout:
    """None stands for space that stretches."""
    layout = QHBoxLayout()
    _filled(layout, items, margin)
    return layout


def column(*items: QWidget | QLayout | None, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _filled(layout, items, margin)
    return layout


def centred(content: QLayout, width: int) -> QVBoxLayout:
    holder = QWidget()
    holder.setFixedWidth(width)
    holder.setLayout(content)
    return column(None, row(None, holder, None), None)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the theme looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def show_error(parent: QWidget, error: Exception) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "turmbau", str(error), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def ask_where_to_save(parent: QWidget, title: str, *suffixes: str) -> Path | None:
    """A name that has none of the suffixes gets the first. The dialog asks only about the name as it was typed."""
    dialog = QFileDialog(parent, title, "", " ".join(f"*.{suffix}" for suffix in suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if not dialog.exec():
        return None
    typed = Path(dialog.selectedFiles()[0])
    if typed.suffix[1:].lower() in suffixes:
        return typed
    file = Path(f"{str(typed).removesuffix('.')}.{suffixes[0]}")
    return file if not os.path.lexists(file) or _may_replace(parent, file) else None


def _may_replace(parent: QWidget, file: Path) -> bool:
    choices, question = QMessageBox.StandardButton, tr("{name} already exists. Replace it?", name=file.name)
    box = QMessageBox(QMessageBox.Icon.Warning, "turmbau", question, choices.Yes | choices.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDefaultButton(choices.No)
    return box.exec() == choices.Yes


def save_png(image: QImage, file: Path) -> None:
    data = QBuffer()
    QImageWriter(data, b"png").write(image)
    write_atomically(file, bytes(data.data().data()))
