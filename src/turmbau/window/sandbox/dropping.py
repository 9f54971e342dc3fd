"""Takes a file that is dropped on a screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import InputError
from turmbau.base.language import tr


class Dropping(QObject):
    def __init__(self, screen: QWidget, take: Callable[[list[QUrl]], object]) -> None:
        super().__init__(screen)
        screen.setAcceptDrops(True)
        screen.installEventFilter(self)
        self._take = take

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Any file is let in, so that the player is told what is wrong with it."""
        if not (isinstance(event, QDropEvent) and event.mimeData().hasUrls()):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a file manager would delete a file that has been moved
        event.accept()
        if event.type() == QEvent.Type.Drop:
            # Afterwards, since the program that it came from waits for this to return.
            QTimer.singleShot(0, self, partial(self._take, event.mimeData().urls()))
        return True


def only_file(urls: list[QUrl]) -> Path:
    if len(urls) != 1:
        raise InputError(tr("Drop one file at a time."))
    if not (urls[0].isLocalFile() and (file := Path(urls[0].toLocalFile())).is_file()):
        raise InputError(tr("Only a file on this computer can be dropped here."))
    return file
