"""The user's settings for the window, and the folder that holds what is theirs."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from turmbau.base.errors import InputError, located
from turmbau.base.files import copy_atomically, read_text, write_atomically
from turmbau.base.records import as_record, build, open_record, save_record
from turmbau.base.sizes import ASSUMED, Sizes, require_flats

FORMAT = "turmbau-settings"
VERSION = 1
_TOUR_SEEN = "tour-seen"

Surface = Literal["wood", "slippery", "cloth"]
SURFACE_FRICTIONS: dict[Surface, float | None] = {"wood": None, "slippery": 0.2, "cloth": 0.9}


class Settings(msgspec.Struct, frozen=True):
    language: Literal["system", "en", "de"] = "system"
    sound: bool = True
    surface: Surface = "wood"
    grazing_touches: bool = False
    hand: str = "normal"
    sizes: Sizes | None = None
    """Of the user's own set; None for the assumed ones."""
    guide_seen: bool = False


def user_file(name: str) -> Path:
    from platformdirs import user_data_path

    return user_data_path("turmbau", appauthor=False) / name


def has_seen_tour() -> bool:
    with suppress(OSError):
        return user_file(_TOUR_SEEN).exists()
    return False


def remember_tour() -> None:
    """In a file of its own, so that the settings are never written unasked. If that fails, the tour comes again."""
    with suppress(InputError):
        write_atomically(user_file(_TOUR_SEEN), b"", make_folder=True)


def load_settings(path: Path | None = None) -> Settings:
    path = path or user_file("settings.json")
    if not path.exists():
        return Settings()
    text = read_text(path)
    with located(path):
        record = open_record(text, FORMAT, VERSION)
        if "sizes" in record:  # one's own set may differ in only some of them
            with located("sizes"):
                assumed = msgspec.to_builtins(ASSUMED)
                del assumed["die_edge_radius_mm"]  # it follows the die's edge
                record["sizes"] = assumed | as_record(record["sizes"])
        settings = build(Settings, record)
        require_flats(settings.sizes or ASSUMED)
        return settings


def save_settings(settings: Settings) -> None:
    """A file that cannot be read may be the user's work, or a newer turmbau's, so it is put aside first."""
    path = user_file("settings.json")
    try:
        load_settings(path)
    except InputError:
        copy_atomically(path, user_file("settings-unreadable.json"))
    save_record(path, settings, FORMAT, VERSION)
