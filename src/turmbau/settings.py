"""The user's settings for the window, and the folder that holds what is theirs."""

from pathlib import Path
from typing import Literal

import msgspec

from turmbau.records import load_record, save_record
from turmbau.sizes import Sizes

FORMAT = "turmbau-settings"
VERSION = 1

Surface = Literal["wood", "slippery", "cloth"]
SURFACE_FRICTIONS: dict[Surface, float | None] = {"wood": None, "slippery": 0.2, "cloth": 0.9}


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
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


def load_settings(path: Path | None = None) -> Settings:
    path = path or user_file("settings.json")
    return load_record(path, Settings, FORMAT, VERSION) if path.exists() else Settings()


def save_settings(settings: Settings) -> None:
    save_record(user_file("settings.json"), settings, FORMAT, VERSION)
