"""Errors, questions and the choice of a file."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QMessageBox, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.files import write_atomically
from turmbau.base.language import tr


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


class Refusal(QLabel):
    """Says in its place in a form why the last attempt failed."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "error")
        self.hide()

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except TurmbauError as error:
            self.setText(str(error))
            self.show()


def _message_box(parent: QWidget, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> QMessageBox:
    box = QMessageBox(icon, "turmbau", text, parent=parent, textFormat=Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def show_error(parent: QWidget, error: Exception) -> None:
    _message_box(parent, str(error)).open()


@contextmanager
def showing_errors(parent: QWidget) -> Iterator[None]:
    try:
        yield
    except TurmbauError as error:
        show_error(parent, error)


def confirm(parent: QWidget, question: str, yes: str, then: Callable[[], object]) -> None:
    choose(parent, question, {yes: then})


def choose(parent: QWidget, question: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """Space, Enter and Esc all say no, so that a key pressed once too often does no harm."""
    box = _message_box(parent, question, QMessageBox.Icon.NoIcon)
    works = {box.addButton(text, QMessageBox.ButtonRole.DestructiveRole): work for text, work in answers.items()}
    declining = box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(declining)
    box.finished.connect(lambda: next((work() for each, work in works.items() if box.clickedButton() is each), None))
    box.open()
    declining.setFocus()


def ask_what_to_open(parent: QWidget, title: str, *suffixes: str) -> Path | None:
    """By default, a JSON file."""
    patterns = " ".join(f"*.{suffix}" for suffix in suffixes or ["json"])
    name, _ = QFileDialog.getOpenFileName(parent, title, "", patterns)
    return Path(name) if name else None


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
    box = _message_box(parent, tr("{name} already exists. Replace it?", name=file.name))
    box.addButton(QMessageBox.StandardButton.Yes)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.No))
    return box.exec() == QMessageBox.StandardButton.Yes


def save_png(image: QImage, file: Path) -> None:
    data = QBuffer()
    QImageWriter(data, b"png").write(image)
    write_atomically(file, bytes(data.data().data()))
