"""The command search: a field and a list, over the view."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QMouseEvent, QPixmap
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from turmbau.base.language import tr
from turmbau.presentation.matching import MOST_LETTERS, best_matches
from turmbau.window.sandbox.findable import Findable
from turmbau.window.widgets.basics import column, label
from turmbau.window.widgets.keys import key_name

_SIZE, _MARGIN_PIXELS = QSize(560, 420), 40
_ICON = QSize(22, 22)
_QUIET = QColor("#b5aa9d")
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}


def _untinted(icon: QIcon | None, scale: float) -> QIcon:
    """The same when its row is chosen. For none, a blank, so that the names line up."""
    if icon and not icon.isNull():
        picture = icon.pixmap(_ICON, scale)
    else:
        picture = QPixmap(_ICON)
        picture.fill(Qt.GlobalColor.transparent)
    plain = QIcon(picture)
    plain.addPixmap(picture, QIcon.Mode.Selected)
    return plain


class Search(QFrame):
    toggled = Signal()
    """It has opened or closed."""

    def __init__(self, view: QWidget) -> None:
        """The keys go back to the view."""
        super().__init__(view)
        self.hide()
        self.setProperty("role", "search")
        self._view = view
        self._all: Sequence[Findable] = ()
        self.matches: list[Findable] = []
        self.field = QLineEdit(placeholderText=tr("Type a command, a tool or a piece"), maxLength=MOST_LETTERS)
        self.field.setToolTip(tr("The arrows choose, Enter runs it, and Esc closes"))
        self.field.textChanged.connect(self._match)
        self.list = QTreeWidget(columnCount=3)
        self.list.setRootIsDecorated(False)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setIconSize(_ICON)
        header = self.list.header()
        header.hide()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.currentItemChanged.connect(self._show_tip)
        self.list.itemClicked.connect(self._run)
        self.tip = label(role="quiet")
        self.tip.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.setLayout(column(self.field, self.list, self.tip, margin=10, growing=1))

    def open(self, over: QWidget, commands: Sequence[Findable]) -> None:
        self._all = commands
        self.setParent(over)
        self.field.clear()
        self._match()
        self._place(over)
        self.show()
        self.field.setFocus()
        if application := QApplication.instance():
            application.installEventFilter(self)
        self.toggled.emit()

    def _place(self, over: QWidget) -> None:
        self.resize(_SIZE.boundedTo(over.size() - QSize(2 * _MARGIN_PIXELS, 2 * _MARGIN_PIXELS)))
        self.move((over.width() - self.width()) // 2, _MARGIN_PIXELS)

    def _close(self) -> None:
        if application := QApplication.instance():
            application.removeEventFilter(self)
        self._view.setFocus()
        self.hide()
        self.toggled.emit()

    def _match(self) -> None:
        order = best_matches(self.field.text(), [each.wording for each in self._all])
        self.list.clear()
        self.matches = [self._all[index] for index in order]
        for command in self.matches:
            item = QTreeWidgetItem(self.list, [command.text, command.group, key_name(command.keys)])
            item.setForeground(1, _QUIET)
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            item.setIcon(0, _untinted(command.icon, self.devicePixelRatio()))
        self._step(0)
        self._show_tip()

    @property
    def _chosen(self) -> Findable | None:
        return self.matches[index.row()] if (index := self.list.currentIndex()).isValid() else None

    def _step(self, rows: int) -> None:
        row = max(min(self.list.currentIndex().row() + rows, len(self.matches) - 1), 0)
        self.list.setCurrentIndex(self.list.model().index(row, 0))

    def _show_tip(self) -> None:
        self.tip.setText(self._chosen.tip if self._chosen else tr("Nothing matches. Try a shorter word."))

    def _run(self) -> None:
        if command := self._chosen:
            self._close()
            command.run()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """It hears the whole application while it is open."""
        kind = event.type()
        if watched is self.field and isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyPress:
            return self._press(Qt.Key(event.key()))
        if watched is self.field and kind == QEvent.Type.FocusOut and not QApplication.activePopupWidget():
            self._close()
        elif kind == QEvent.Type.MouseButtonPress and watched is self.window().windowHandle():
            return isinstance(event, QMouseEvent) and self._click(event.globalPosition().toPoint())
        elif kind == QEvent.Type.Resize and watched is self.parent() and isinstance(watched, QWidget):
            self._place(watched)
        return False

    def _click(self, place: QPoint) -> bool:
        """One beside it closes it, and does nothing on the table."""
        if QApplication.activePopupWidget() or self.rect().contains(self.mapFromGlobal(place)):
            return False
        self._close()
        return self._view.rect().contains(self._view.mapFromGlobal(place))

    def _press(self, key: Qt.Key) -> bool:
        if key in _STEPS:
            self._step(_STEPS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._run()
        else:
            return False
        return True
