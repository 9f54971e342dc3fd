"""The settings."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QWidget

from turmbau.base.language import tr
from turmbau.base.settings import Settings, save_settings
from turmbau.base.sizes import ASSUMED
from turmbau.play.dice import STEADINESS_PRESETS, parse_steadiness
from turmbau.window.sandbox.tool_panel import surface_choice
from turmbau.window.widgets.basics import button, choice_box, column, label, row
from turmbau.window.widgets.dialogs import Dialog, Refusal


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
        self.sizes = {
            name: QDoubleSpinBox(minimum=1, maximum=200, suffix=f" {name.rsplit('_', 1)[1]}", value=getattr(own, name))
            for name in ("die_edge_mm", "die_mass_g", "brick_width_mm", "brick_mass_g")
        }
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
            (tr("A brick: width, mass"), row(*boxes[2:])),
        ):
            fields.addRow(name, field)
        self.save_button = button(tr("Save"), self._save, role="primary")
        note = label(tr("The table, the house rule, the hand and the sizes apply from the next game."), "quiet")
        buttons = row(None, button(tr("Cancel"), self.reject), self.save_button)
        self.setLayout(column(fields, note, self.refusal, buttons, margin=16))

    def _save(self) -> None:
        before = self._settings.sizes or ASSUMED
        own = replace(before, **{name: box.value() for name, box in self.sizes.items()})
        length_mm = own.brick_width_mm * (before.brick_length_mm / before.brick_width_mm)
        own = replace(own, brick_length_mm=round(length_mm, 9))
        chosen = replace(
            self._settings,
            language=self.language.currentData(),
            sound=self.sound.isChecked(),
            surface=self.surface.currentData(),
            grazing_touches=self.grazing.isChecked(),
            hand=self.hand.currentText(),
            sizes=None if own == ASSUMED else own,
        )
        with self.refusal.catching():
            parse_steadiness(chosen.hand)
            save_settings(chosen)
            self.accept()
        if self.result():
            self._use(chosen)
        else:
            self.adjustSize()
