"""Says what long work is going on and how far it is, with a button that cancels it."""

import time

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from turmbau.base.language import tr
from turmbau.base.stoppable import Progress
from turmbau.window.widgets.basics import button, column, label, row
from turmbau.window.widgets.keys import Work

_STEPS = 100


class Activity(QWidget):
    def __init__(self, cancel: Work, tip: str = "") -> None:
        super().__init__()
        self.text, self.bar = label(), QProgressBar(maximum=_STEPS, textVisible=False)
        self._waited, self._began_s = label(role="quiet"), 0.0
        self.cancel_button = button(tr("Cancel"), cancel, tip or tr("Stop this work"))
        self.cancel_button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setLayout(column(self.text, row(self.bar, self._waited, self.cancel_button), spacing=3))
        self.hide()

    def show_work(self, text: str, progress: Progress | None = None) -> None:
        """With no text, it takes no room. With no total, the seconds are counted instead.

        A bar that sweeps to and fro would have the whole window composed anew many times a second.
        """
        if not text or self.isHidden():
            self._began_s = time.monotonic()
        self.setVisible(bool(text))
        self.text.setText(f"{text} ({tr(progress.stage)})" if text and progress else text)
        is_measured = progress is not None and bool(progress.total)
        self.bar.setVisible(is_measured)
        self._waited.setVisible(not is_measured)
        self._waited.setText(f"{time.monotonic() - self._began_s:.0f} s")
        if progress and progress.total:
            self.bar.setValue(round(_STEPS * progress.done / progress.total))
