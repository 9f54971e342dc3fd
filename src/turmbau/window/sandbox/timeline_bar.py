"""The timeline's controls under the view, and the frame that marks the view as the past."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from turmbau.base.language import tr
from turmbau.base.message import Message
from turmbau.physics.ticks import TICK_S
from turmbau.play.hindsight.playback import Playback
from turmbau.window.sandbox.scrubber import Scrubber
from turmbau.window.widgets.basics import button, choice_box, floating, label, row
from turmbau.window.widgets.icons import ICON_PIXELS, icon
from turmbau.window.widgets.keys import explain
from turmbau.window.widgets.names import NamesLabel

_SPEEDS = {"1": "× 1", "0.5": "× ½", "0.25": "× ¼", "0.1": "× ⅒"}
_USUAL_SPEED = "0.5"
_BAR_PIXELS = 38
_LEAST_WORDY_PIXELS = 760  # in a narrower bar the buttons have only their icons
_LEAST_FULL_PIXELS = 520  # and here the steps are left to the keys


def _button(drawing: str, tip: str, keys: str = "") -> QPushButton:
    widget = button("", lambda: None, tip, "transport", keys=keys)
    widget.setIcon(icon(drawing))
    widget.setIconSize(QSize(ICON_PIXELS, ICON_PIXELS))
    widget.setAccessibleName(tip)
    return widget


class TimelineBar(QFrame):
    """It is always there, and always as high, so that the view keeps its size when something falls."""

    hidden = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "timeline")
        self.setFixedHeight(_BAR_PIXELS)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.watch = _button("replay", tr("The last collapse, as slowly as you like and from any side"), "Ctrl+T")
        self.play = _button("play", tr("Play or pause"), "Space")
        self.earlier = _button("earlier", tr("One frame back"), "Left")
        self.later = _button("later", tr("One frame on"), "Right")
        self.first = _button("first", tr("Jump to the first piece that moved"))
        self.go_back = _button("undo", tr("Go back to just before it, and try something else"))
        self.clip = _button("clip", tr("Save it as an MP4 or a GIF, from this camera and at this speed"))
        self.leave = _button("close", tr("Back to the present"), "Esc")
        self.scrubber, self.time, self.note = Scrubber(), label(role="quiet", wraps=False), label(role="quiet")
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.time.setMinimumWidth(self.time.fontMetrics().horizontalAdvance("00.00 s"))
        self.speeds = choice_box(_SPEEDS, _USUAL_SPEED)
        self.speeds.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        explain(self.speeds, tr("How quickly it is played"))
        self._words = {self.first: tr("First to move"), self.go_back: tr("Go back"), self.clip: tr("Clip…")}
        self._icons = {False: icon("play"), True: icon("pause")}
        self._state = (False, False, False, False)
        policy = self.leave.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or another button would slide under the pointer
        self.leave.setSizePolicy(policy)
        self.watch.setText(tr("Watch it again"))
        transport = (self.watch, self.play, self.earlier, self.later)
        middle = (self.note, self.scrubber, self.time, self.speeds)
        self.setLayout(layout := row(*transport, *middle, *self._words, self.leave, margin=4, spacing=4))
        layout.setStretchFactor(self.note, 1)
        self._arrange()

    @property
    def speed(self) -> float:
        return float(self.speeds.currentData())

    def show_state(self, offered: bool, playback: Playback | None, waiting_for: str) -> None:
        if playback:
            self.scrubber.show_moment(playback.reel, playback.tick)
            self.time.setText(tr("{seconds:.2f} s", seconds=playback.tick * TICK_S))
        else:
            self.scrubber.show_moment(None, 0)
        self.note.setText(waiting_for or ("" if offered else tr("When something falls, you can watch it again.")))
        watching, playing = playback is not None, playback is not None and playback.playing
        if (state := (offered, watching, playing, bool(waiting_for))) != self._state:
            self._state = state
            self._arrange()

    def _arrange(self) -> None:
        offered, watching, playing, waiting = self._state
        self.play.setIcon(self._icons[playing])
        self.watch.setVisible(not watching)
        self.note.setVisible(not watching)
        widget: QWidget
        for widget in (self.play, self.scrubber, self.speeds):
            widget.setVisible(watching)
        for widget in (self.earlier, self.later, self.time):
            widget.setVisible(watching and self.width() >= _LEAST_FULL_PIXELS)
        for widget, words in self._words.items():
            widget.setText(words * (self.width() >= _LEAST_WORDY_PIXELS))
            widget.setVisible(offered)
        self.watch.setEnabled(offered and not waiting)
        self.leave.setVisible(watching or waiting)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        self.hidden.emit()


class PastFrame(QObject):
    """A border around the view, and a caption along its foot."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view, self._border, self.caption = view, floating(QFrame(), over=view), QFrame(view)
        self._border.setProperty("role", "past")
        self.caption.setProperty("role", "past caption")
        self.cause = NamesLabel()
        self.caption.setLayout(row(label(tr("Replay"), "past", False), self.cause, margin=8, spacing=10, growing=1))
        self.caption.hide()
        view.installEventFilter(self)

    def show_cause(self, cause: Message | None) -> None:
        """With none, the view is the present."""
        self.cause.tell(cause or "")
        for widget in (self.caption, self._border):
            widget.setVisible(cause is not None)
            widget.raise_()
        self._place()

    def _place(self) -> None:
        width = self._view.width()
        self._border.resize(self._view.size())
        height = self.caption.heightForWidth(width)
        self.caption.setGeometry(0, self._view.height() - height, width, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
