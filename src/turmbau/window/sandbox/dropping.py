"""A file that is dropped on the sandbox: a mesh comes into the hand, and a scene is opened."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from turmbau.base.errors import Cancelled, InputError, TurmbauError
from turmbau.base.language import tr
from turmbau.scene.mesh_file import SUFFIXES
from turmbau.window.sandbox.stage import Stage
from turmbau.window.widgets.dialogs import show_error


class Dropping(QObject):
    def __init__(self, stage: Stage) -> None:
        assert isinstance(stage, QWidget)
        super().__init__(stage)
        stage.setAcceptDrops(True)
        stage.installEventFilter(self)
        self._stage: Stage = stage

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Any file is let in, so that the player is told what is wrong with it."""
        if not (isinstance(event, QDropEvent) and event.mimeData().hasUrls()):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a file manager would delete a file that has been moved
        event.accept()
        if event.type() == QEvent.Type.Drop:
            # Afterwards, since the program that it came from waits for this to return.
            QTimer.singleShot(0, self, partial(self._stage.do, partial(self._take, event.mimeData().urls())))
        return True

    def _take(self, urls: list[QUrl]) -> None:
        try:
            self._open(_only_file(urls))
        except Cancelled:
            raise
        except TurmbauError as error:
            show_error(self._stage.viewport, error)

    def _open(self, file: Path) -> None:
        stage, suffix = self._stage, file.suffix.lower()
        if suffix in SUFFIXES:
            stage.tools.pieces.own.read_mesh(file)
        elif suffix == ".json":
            scene = stage.load(file)  # a bad file is refused before anything is asked
            may_be_saved_over = file == stage.sandbox.document.file
            if stage.may_replace_build():
                stage.show_scene(stage.load(file) if may_be_saved_over else scene, file)
        else:
            raise InputError(tr("{name} is neither a shape (STL, OBJ or GLB) nor a scene (JSON).", name=file.name))


def _only_file(urls: list[QUrl]) -> Path:
    if len(urls) != 1:
        raise InputError(tr("Drop one file at a time."))
    if not (urls[0].isLocalFile() and (file := Path(urls[0].toLocalFile())).is_file()):
        raise InputError(tr("Only a file on this computer can be dropped here."))
    return file
