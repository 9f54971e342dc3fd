"""Finds the files under assets/."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries assets/ inside the package; a checkout keeps it at the top.
_ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parents[1] / "assets"


def asset(*parts: str) -> Path:
    return _ASSETS.joinpath(*parts)
