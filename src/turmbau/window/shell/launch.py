"""Opens the window, or says what the machine lacks. Qt aborts on a missing part, so this looks first."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from turmbau.base import system
from turmbau.base.errors import InputError, SetupError
from turmbau.base.settings import Settings, has_seen_tour, load_settings
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.games.autosave import own_folder
from turmbau.games.saving import SavedGame
from turmbau.games.starting import Setup
from turmbau.geometry.loading import load_scene
from turmbau.play.dice import DiceSetup
from turmbau.play.worker import background_worker
from turmbau.scene.model import Scene

_WITHOUT_DISPLAY = "the other commands, such as `turmbau demo`, need none."
_PROBE = (
    "from PySide6.QtGui import QGuiApplication, QOpenGLContext; app = QGuiApplication([]); QOpenGLContext().create()"
)


def _require_desktop() -> None:
    if not system.has_display():
        raise SetupError(
            f"the window needs a display, and DISPLAY is not set. Start it on a desktop; {_WITHOUT_DISPLAY}"
        )
    if sys.platform != "linux":
        return
    on_wayland = os.environ.get("WAYLAND_DISPLAY") and os.environ.get("QT_QPA_PLATFORM") != "xcb"
    libraries = system.QT if on_wayland else system.QT | system.QT_ON_X11
    if system.missing_libraries(libraries):
        raise SetupError(f"the window needs system libraries that are missing. {system.remedy(libraries)}")
    probe = subprocess.run(
        [sys.executable, "-c", _PROBE], capture_output=True, text=True, errors="replace", check=False
    )
    if probe.returncode:
        cause = next(iter(probe.stderr.strip().splitlines()), "no reason given")
        raise SetupError(f"the display cannot be opened ({cause}). Check DISPLAY; {_WITHOUT_DISPLAY}")


def run(
    file: Path | None = None,
    setup: Scene | Setup | SavedGame | None = None,
    engine: str | None = None,
    sizes: Sizes = ASSUMED,
) -> int:
    """Any other set than the assumed one itself stands in for that of the settings."""
    setup = setup if file is None else load_scene(file, sizes=sizes)
    _require_desktop()

    from turmbau.window.shell.application import application, speak, stopped_by_signals
    from turmbau.window.shell.main_window import MainWindow
    from turmbau.window.widgets.canvas import require_opengl
    from turmbau.window.widgets.dialogs import show_error
    from turmbau.window.widgets.shared import Shared

    app, unread = application(), None
    require_opengl()
    try:
        settings = load_settings()
    except InputError as error:
        settings, unread = Settings(guide_seen=True), error
    speak(settings.language)
    with background_worker() as worker, own_folder() as folder, stopped_by_signals(app):
        sizes = (settings.sizes or ASSUMED) if sizes is ASSUMED else sizes
        if isinstance(setup, DiceSetup) and setup.sizes is ASSUMED:  # neither a set nor a kind of dice was given
            setup = replace(setup, sizes=sizes)
        shared = Shared(worker, settings, engine=engine, sizes=sizes, folder=folder, tour_is_due=not has_seen_tour())
        window = MainWindow(shared)
        window.show()
        if unread:
            show_error(window, unread)
        if setup is not None:
            window.begin_with(setup, file)
        try:
            return app.exec()
        finally:
            window.shared.crew.stop()
