"""Drives the real window through the X server, as a mouse and a keyboard would."""

import subprocess
import time

import shiboken6
from PySide6.QtCore import QAbstractAnimation, QEventLoop, QTimer
from PySide6.QtGui import QAction, QWindow
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMessageBox, QPlainTextEdit

from turmbau.base.language import tr
from turmbau.window.shell.main_window import MainWindow
from turmbau.window.shell.settings_dialog import SettingsDialog
from turmbau.window.widgets.shared import Shared


class Echo(QWindow):
    """A hidden window. The X server reports its new size only after all the input that came before."""

    def __init__(self):
        super().__init__()
        self.asked = self.heard = 1
        self.resize(1, 1)
        self.create()

    def resizeEvent(self, event):
        self.heard = event.size().width()

    def ask(self):
        self.asked = self.asked % 1000 + 1
        self.resize(self.asked, 1)


class Person:
    def __init__(self, worker):
        self.echo = Echo()
        self.window = MainWindow(Shared(worker))
        self.window.move(0, 0)
        self.window.show()
        self.focus(self.window)

    def leave(self):
        shiboken6.delete(self.window)
        shiboken6.delete(self.echo)

    def pause(self, seconds):
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "the window never got there"
            self.pause(0.01)
        return result

    def until_calm(self, screen):
        """Nothing moves any more, not even the camera."""
        self.until(
            lambda: not (screen.clock.running or screen.viewport._glide.state() == QAbstractAnimation.State.Running)
        )

    def xdotool(self, *arguments):
        """Returns once the window has handled the input, which Qt reads on a thread that may lag."""
        subprocess.run(["xdotool", *map(str, arguments)], check=True)
        self.echo.ask()
        QApplication.sync()
        self.until(lambda: self.echo.heard == self.echo.asked)
        for _ in range(2):  # for the layouts and the painting that follow from it
            QApplication.sync()

    def focus(self, window):
        self.until(lambda: window.windowHandle() and window.windowHandle().isExposed())
        self.xdotool("windowfocus", "--sync", window.winId())
        self.until(window.isActiveWindow)

    def point_at(self, widget, position=None):
        scale, place = widget.devicePixelRatio(), None
        while place != (place := widget.mapToGlobal(position or widget.rect().center())):  # layouts may still move it
            self.xdotool("mousemove", round(place.x() * scale), round(place.y() * scale))

    def click(self, widget, position=None):
        self.point_at(widget, position)
        self.xdotool("click", "--delay", 0, 1)

    def press(self, *keys):
        for key in keys:
            self.xdotool("key", key)

    def type(self, text):
        self.xdotool("type", "--delay", 3, "--", text)

    def drag(self, view, start, end, button=1):
        self.point_at(view, start)
        self.xdotool("mousedown", button)
        for share in (0.3, 0.6, 1):
            self.point_at(view, start + (end - start) * share)
        self.xdotool("mouseup", button)

    def photograph(self, path):
        self.pause(0.2)
        self.window.screen().grabWindow(self.window.winId()).save(str(path))

    def button(self, text, within=None):
        """The visible one whose first line is this text; None if there is none."""
        buttons = (within or self.window).findChildren(QAbstractButton)
        return next((each for each in buttons if each.isVisible() and each.text().split("\n")[0] == text), None)

    def click_button(self, text):
        self.click(self.until(lambda: self.button(text)))

    def click_at(self, screen, point_mm):
        self.click(screen.viewport, screen.viewport.pixel_of(point_mm))

    @property
    def reads(self):
        """All that is written in the window."""
        labels = [each.text() for each in self.window.findChildren(QLabel) if each.isVisible()]
        pages = [each.toPlainText() for each in self.window.findChildren(QPlainTextEdit) if each.isVisible()]
        return "\n".join([*labels, *pages])

    @property
    def question(self):
        return next((each for each in self.window.findChildren(QMessageBox) if each.isVisible()), None)

    def answer(self, text):
        self.click(self.button(text, self.until(lambda: self.question)))
        self.until(lambda: not self.question)
        self.focus(self.window)

    def choose_language(self, code):
        next(each for each in self.window.findChildren(QAction) if each.text() == tr("Se&ttings…")).trigger()
        dialog = next(each for each in self.window.findChildren(SettingsDialog) if each.isVisible())
        dialog.language.setCurrentIndex(dialog.language.findData(code))
        dialog.save_button.click()
        self.focus(self.window)

    def start_bricks(self, setup):
        """And deal."""
        window, screen = self.window, self.window.brick_screen
        self.click(window.start_screen.buttons["bricks"])
        window.brick_setup.show_setup(setup)
        self.click(window.brick_setup.start_button)
        self.press("space")
        self.until(lambda: screen.game.stage == "build")
        return screen, screen.game

    def open_sandbox(self):
        self.click(self.window.start_screen.buttons["sandbox"])
        return self.window.sandbox_screen
