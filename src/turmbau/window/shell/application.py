"""The Qt application and its theme."""

import gc
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QLibraryInfo, QLocale, QSocketNotifier, Qt, QTimer, QTranslator
from PySide6.QtGui import QColor, QPalette, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from turmbau.base.language import use_language
from turmbau.base.resources import asset
from turmbau.window.widgets.canvas import surface_format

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
    gc.freeze()  # or each full collection, which thousands of pieces set off, would go through all that is imported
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

    def exit_soon(caught: int, _: object) -> None:
        QTimer.singleShot(0, lambda: app.exit(128 + caught))  # before the loop runs, `exit` itself does nothing

    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: reader.recv(1))
        signal.set_wakeup_fd(writer.fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, exit_soon)
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
