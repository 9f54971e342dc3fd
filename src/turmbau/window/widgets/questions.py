"""Asks before something is done that cannot be taken back."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from turmbau.base.language import tr


def confirm(parent: QWidget, question: str, yes: str, then: Callable[[], object]) -> None:
    """Space, Enter and Esc all say no, so that a key pressed once too often does no harm."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "turmbau", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    agreeing = box.addButton(yes, QMessageBox.ButtonRole.DestructiveRole)
    declining = box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(declining)
    box.finished.connect(lambda: then() if box.clickedButton() is agreeing else None)
    box.open()
    declining.setFocus()
