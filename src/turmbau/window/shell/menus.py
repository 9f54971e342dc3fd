"""The menu bar."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenuBar

from turmbau.base.language import tr
from turmbau.window.sandbox.menus import SandboxMenus
from turmbau.window.sandbox.screen import SandboxScreen
from turmbau.window.shell.help_pages import PAGES
from turmbau.window.widgets.stability_markers import StabilityMarkers


class Menus(QMenuBar):
    def __init__(
        self, choices: Mapping[str, Callable[[], object]], sandbox: SandboxScreen, markers: StabilityMarkers
    ) -> None:
        """`choices` has the work for each entry, and for "markers" what shows their change."""
        super().__init__()
        self._markers, self._show_markers = markers, choices["markers"]
        game = self.addMenu(tr("&Game"))
        for name, text, keys in (
            ("start", tr("&Start screen"), "Ctrl+Home"),
            ("invite", tr("&Invite…"), ""),
            ("save", tr("S&ave the game…"), "Ctrl+G"),
            ("open", tr("&Open a game…"), ""),
            ("replay", tr("&Replay a game…"), ""),
            ("decks", tr("&Deck editor…"), ""),
            ("settings", tr("Se&ttings…"), ""),
            ("quit", tr("&Quit"), "Ctrl+Q"),
        ):
            game.addAction(text, QKeySequence(keys), choices[name])
        self.sandbox = SandboxMenus(self, sandbox)
        view = self.addMenu(tr("&View"))
        overlays = {
            "contacts": tr("Contacts"),
            "centre_of_mass": tr("Centre of mass"),
            "weakest_joint": tr("Weakest joint and tilt margin"),
        }
        for number, (name, text) in enumerate(overlays.items(), 2):
            action = view.addAction(text, QKeySequence(f"F{number}"), partial(self._toggle, name))
            action.setCheckable(True)
            action.setChecked(getattr(markers, name))
        pages = self.addMenu(tr("&Help"))
        for page, text in zip(PAGES, (tr("Guide"), tr("Keys"), "Würfelturm", "TowerBrix"), strict=True):
            pages.addAction(text, QKeySequence("F1" if page == "keys" else ""), choices[f"help_{page}"])

    def _toggle(self, name: str) -> None:
        setattr(self._markers, name, not getattr(self._markers, name))
        self._show_markers()
