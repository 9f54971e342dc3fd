"""A field for a number, and one that may be left without."""

from PySide6.QtCore import QLocale, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QSizePolicy

from turmbau.base.language import language


class NumberField(QDoubleSpinBox):
    entered = Signal()
    """Enter has ended the typing."""

    def __init__(self, least: float, most: float, value: float, tip: str, prefix: str = "", suffix: str = "") -> None:
        super().__init__(decimals=2, minimum=least, maximum=most, value=value, prefix=prefix, suffix=suffix)
        self.setLocale(QLocale(language()))
        self.setToolTip(tip)
        self.setAccessibleName(tip)
        self.setKeyboardTracking(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def textFromValue(self, value: float) -> str:
        return f"{value:.2f}".rstrip("0").rstrip(".").replace(".", self.locale().decimalPoint())

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(self._with_own_point(text), position)

    def valueFromText(self, text: str) -> float:
        return super().valueFromText(self._with_own_point(text))

    def _with_own_point(self, text: str) -> str:
        """Either mark is a decimal point, whatever the language."""
        point = self.locale().decimalPoint()
        return text.replace(",", point).replace(".", point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()


class OptionalField(NumberField):
    """Below zero it has no number, and shows `unset`. The first step from there leads to the `usual` one."""

    def __init__(
        self, most: float, usual: float, step: float, unset: str, tip: str, prefix: str = "", suffix: str = ""
    ) -> None:
        super().__init__(-step, most, -step, tip, prefix, suffix)
        self.setSingleStep(step)
        self.setSpecialValueText(unset)
        self._usual = usual

    @property
    def number(self) -> float | None:
        return None if self.value() < 0 else self.value()

    def show_number(self, number: float | None) -> None:
        """Without a signal."""
        if number != self.number:
            with QSignalBlocker(self):
                self.setValue(self.minimum() if number is None else number)

    def stepBy(self, steps: int) -> None:
        self.setValue(self._usual) if self.number is None and steps > 0 else super().stepBy(steps)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """A digit takes the place of the word, and Enter on an empty field brings the word back."""
        if event.text().isdigit() and self.text() == self.specialValueText():
            self.clear()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.cleanText():
            self.setValue(self.minimum())
        super().keyPressEvent(event)
