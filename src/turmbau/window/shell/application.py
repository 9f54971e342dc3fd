"""The Qt application, its theme, and the process that does slow work for it."""

import signal
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QLibraryInfo, QLocale, QSocketNotifier, Qt, QTranslator
from PySide6.QtGui import QColor, QPalette, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from turmbau.base.language import language, speaking, use_language
from turmbau.base.processes import worker_processes
from turmbau.base.resources import asset
from turmbau.base.sizes import Sizes, sizes, using_sizes
from turmbau.window.widgets.opengl import surface_format

_Result = TypeVar("_Result")

_PALETTE = {
    QPalette.ColorRole.Window: "#26221f",
    QPalette.ColorRole.Base: "#1c1917",
    QPalette.ColorRole.AlternateBase: "#2e2925",
    QPalette.ColorRole.Button: "#3a342f",
    QPalette.ColorRole.WindowText: "#f0e9df",
    QPalette.ColorRole.Text: "#f0e9df",
    QPalette.ColorRole.ButtonText: "#f0e9df",
    QPalette.ColorRole.PlaceholderText: "#9a9086",
    QPalette.ColorRole.Highlight: "#e0a83c",
    QPalette.ColorRole.HighlightedText: "#1c1917",
}


def application() -> QApplication:
    QSurfaceFormat.setDefaultFormat(surface_format())
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    app = QApplication(["turmbau"])
    app.setStyle("Fusion")
    palette = QPalette(QColor(_PALETTE[QPalette.ColorRole.Button]), QColor(_PALETTE[QPalette.ColorRole.Window]))
    for role, color in _PALETTE.items():
        palette.setColor(role, QColor(color))
    app.setPalette(palette)
    app.setStyleSheet(asset("theme.qss").read_text("utf-8"))
    return app


def speak(wanted: str) -> None:
    """Choose the language: for our texts, for Qt's own dialogs, and for the numbers in its fields."""
    if wanted == "system":
        wanted = "de" if QLocale.system().uiLanguages()[0].startswith("de") else "en"
    app = QApplication.instance()
    assert app
    translator = app.findChild(QTranslator) or QTranslator(app)
    app.removeTranslator(translator)
    if translator.load(f"qtbase_{wanted}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)
    QLocale.setDefault(QLocale(wanted))
    use_language(wanted)


@contextmanager
def stopped_by_signals(app: QApplication) -> Iterator[None]:
    """Ctrl-C ends the event loop. Python runs a handler only when it runs at all, so a socket wakes it."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(1))
        signal.set_wakeup_fd(writer.fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda caught, _: app.exit(128 + caught))
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)


def _run_as(own: Sizes, code: str, work: Callable[[], _Result]) -> _Result:
    with using_sizes(own), speaking(code):
        return work()


class _InStep(Executor):
    """Hands the caller's sizes and language on with each job."""

    def __init__(self, pool: Executor) -> None:
        self._pool = pool

    def submit(self, work: Callable[..., _Result], /, *arguments: Any, **keywords: Any) -> Future[_Result]:
        return self._pool.submit(_run_as, sizes(), language(), partial(work, *arguments, **keywords))


@contextmanager
def background_worker() -> Iterator[Executor]:
    """A process, not a thread: PyBullet keeps the interpreter's lock, and would make drawing stutter."""
    with worker_processes(1) as worker:
        yield _InStep(worker)
