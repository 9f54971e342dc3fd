"""The settings."""

import msgspec
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDoubleSpinBox, QFormLayout, QWidget

from turmbau.base.errors import TurmbauError
from turmbau.base.language import tr
from turmbau.base.settings import Settings, save_settings
from turmbau.base.sizes import ASSUMED
from turmbau.play.dice import STEADINESS_PRESETS, parse_steadiness
from turmbau.window.sandbox.tool_panel import surface_choice
from turmbau.window.widgets.basics import button, column, label, row


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, settings: Settings) -> None:
        super().__init__(parent)
        self.settings = settings
        self.setWindowTitle(tr("Settings"))
        self.language, self.surface, self.hand = QComboBox(), surface_choice(), QComboBox(editable=True)
        for text, code in ((tr("As the system"), "system"), ("English", "en"), ("Deutsch", "de")):
            self.language.addItem(text, code)
        for choice, value in ((self.language, settings.language), (self.surface, settings.surface)):
            choice.setCurrentIndex(choice.findData(value))
        self.hand.addItems(list(STEADINESS_PRESETS))
        self.hand.setEditText(settings.hand)
        self.sound, self.grazing = (
            QCheckBox(tr("Pieces knock")),
            QCheckBox(tr("Bricks that meet only along an edge do touch")),
        )
        self.sound.setChecked(settings.sound)
        self.grazing.setChecked(settings.grazing_touches)
        self.sizes = {
            name: QDoubleSpinBox(
                minimum=1,
                maximum=200,
                suffix=f" {name.rsplit('_', 1)[1]}",
                value=getattr(settings.sizes or ASSUMED, name),
            )
            for name in ("die_edge_mm", "die_mass_g", "brick_width_mm", "brick_mass_g")
        }
        boxes, self.refusal = list(self.sizes.values()), label(role="error")
        form = QFormLayout()
        form.addRow(tr("Language"), self.language)
        form.addRow(tr("Sound"), self.sound)
        form.addRow(tr("Table"), self.surface)
        form.addRow(tr("House rule"), self.grazing)
        form.addRow(tr("Hand"), self.hand)
        form.addRow("", label(tr("A preset, the height at which your towers fall, or sway, aim, release."), "quiet"))
        form.addRow(tr("A die: edge, mass"), row(*boxes[:2]))
        form.addRow(tr("A brick: width, mass"), row(*boxes[2:]))
        self.save_button = button(tr("Save"), self._save, role="primary")
        note = label(tr("The table, the house rule, the hand and the sizes apply from the next game."), "quiet")
        self.setLayout(
            column(form, note, self.refusal, row(None, button(tr("Cancel"), self.reject), self.save_button), margin=16)
        )

    def _save(self) -> None:
        before = self.settings.sizes or ASSUMED
        own = msgspec.structs.replace(before, **{name: box.value() for name, box in self.sizes.items()})
        length_mm = own.brick_width_mm * (before.brick_length_mm / before.brick_width_mm)
        own = msgspec.structs.replace(own, brick_length_mm=round(length_mm, 9))
        chosen = msgspec.structs.replace(
            self.settings,
            language=self.language.currentData(),
            sound=self.sound.isChecked(),
            surface=self.surface.currentData(),
            grazing_touches=self.grazing.isChecked(),
            hand=self.hand.currentText(),
            sizes=None if own == ASSUMED else own,
        )
        try:
            parse_steadiness(chosen.hand)
            save_settings(chosen)
        except TurmbauError as error:
            self.refusal.setText(str(error))
        else:
            self.settings = chosen
            self.accept()
