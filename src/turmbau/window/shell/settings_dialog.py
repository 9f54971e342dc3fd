"""The settings."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QWidget

from turmbau.base.language import tr
from turmbau.base.own_set import changed_sizes
from turmbau.base.settings import Settings, save_settings
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.play.dice import STEADINESS_PRESETS, parse_steadiness
from turmbau.window.sandbox.tool_panel import surface_choice
from turmbau.window.widgets.basics import button, choice_box, column, label, row
from turmbau.window.widgets.dialogs import Dialog, Refusal

_SIZES = ("die_edge_mm", "die_mass_g", "brick_width_mm", "brick_mass_g", "die_edge_radius_mm", "brick_edge_radius_mm")


def _size_box(name: str, value: float) -> QDoubleSpinBox:
    least, step = (0, 0.1) if "radius" in name else (1, 1)
    return QDoubleSpinBox(minimum=least, maximum=200, singleStep=step, suffix=f" {name.rsplit('_', 1)[1]}", value=value)


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, settings: Settings, use: Callable[[Settings], None]) -> None:
        super().__init__(parent, tr("Settings"))
        self._settings, self._use = settings, use
        self.language = choice_box({"system": tr("As the system"), "en": "English", "de": "Deutsch"}, settings.language)
        self.surface, self.hand = surface_choice(settings.surface), QComboBox(editable=True)
        self.hand.addItems(list(STEADINESS_PRESETS))
        self.hand.setEditText(settings.hand)
        self.sound = QCheckBox(tr("Pieces knock"))
        self.sound.setChecked(settings.sound)
        self.grazing = QCheckBox(tr("Bricks that meet only along an edge do touch"))
        self.grazing.setChecked(settings.grazing_touches)
        own = settings.sizes or ASSUMED
        self.sizes = {name: _size_box(name, getattr(own, name)) for name in _SIZES}
        self._shown = {name: box.value() for name, box in self.sizes.items()}
        boxes, self.refusal = list(self.sizes.values()), Refusal()
        fields = QFormLayout()
        for name, field in (
            (tr("Language"), self.language),
            (tr("Sound"), self.sound),
            (tr("Table"), self.surface),
            (tr("House rule"), self.grazing),
            (tr("Hand"), self.hand),
            ("", label(tr("A preset, the height at which your towers fall, or sway, aim, release."), "quiet")),
            (tr("A die: edge, mass"), row(*boxes[:2])),
            (tr("A brick: width, mass"), row(*boxes[2:4])),
            (tr("Edge radius: rounded die, brick"), row(*boxes[4:])),
        ):
            fields.addRow(name, field)
        self.save_button = button(tr("Save"), self._save, role="primary")
        note = label(tr("The table, the house rule, the hand and the sizes apply from the next game."), "quiet")
        buttons = row(None, button(tr("Cancel"), self.reject), self.save_button)
        self.setLayout(column(fields, note, self.refusal, buttons, margin=16))

    def _own_set(self) -> Sizes:
        """A radius that was left alone follows its piece's size."""
        values = {name: box.value() for name, box in self.sizes.items()}
        entries = {name: value for name, value in values.items() if "radius" not in name or value != self._shown[name]}
        return changed_sizes(entries, self._settings.sizes or ASSUMED)

    def _save(self) -> None:
        chosen = replace(
            self._settings,
            language=self.language.currentData(),
            sound=self.sound.isChecked(),
            surface=self.surface.currentData(),
            grazing_touches=self.grazing.isChecked(),
            hand=self.hand.currentText(),
        )
        with self.refusal.catching():
            parse_steadiness(chosen.hand)
            chosen = replace(chosen, sizes=None if (own := self._own_set()) == ASSUMED else own)
            save_settings(chosen)
            self.accept()
        if self.result():
            self._use(chosen)
        else:
            self.adjustSize()
