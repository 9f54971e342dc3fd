"""The scene file: JSON, described in docs/files.md."""

import json
import unicodedata
from os import PathLike
from pathlib import Path
from typing import get_args

import msgspec

from turmbau.errors import InputError, located, unknown
from turmbau.files import write_atomically
from turmbau.language import tr
from turmbau.records import (
    Record,
    as_record,
    build,
    parse_json,
    require_known_keys,
    take_header,
    take_list,
    word,
)
from turmbau.scene.actions import Action
from turmbau.scene.model import Scene, Sheet, Table, require_room, standard_paper, standard_tray
from turmbau.scene.pieces import COLORS, KINDS, Piece, standard_size_and_mass

FORMAT = "turmbau-scene"
VERSION = 1

_ACTIONS: dict[str, type[Action]] = {kind.__struct_config__.tag: kind for kind in get_args(Action)}
_OTHER_COLOR_NAMES = {
    "gray": "grey",
    "grau": "grey",
    "gelb": "yellow",
    "lila": "purple",
    "violett": "purple",
    "rot": "red",
    "blau": "blue",
}


def scene_from_json(text: str) -> Scene:
    record = as_record(parse_json(text))
    take_header(record, FORMAT, VERSION)
    require_known_keys(record, Scene)
    if "pieces" not in record:
        raise InputError(tr("pieces is missing"))
    pieces = take_list(record, "pieces")
    require_room(len(pieces))
    record["pieces"] = [_piece(entry, tr("piece {number}", number=number)) for number, entry in enumerate(pieces, 1)]
    record["actions"] = [_action(entry, number) for number, entry in enumerate(take_list(record, "actions"), 1)]
    with located("table"):
        record["table"] = build(Table, as_record(record.get("table", {})))
    for key, standard in (("tray", standard_tray()), ("paper", standard_paper())):
        if key in record:
            with located(key):
                record[key] = build(Sheet, {"size_mm": standard.size_mm} | as_record(record[key]))
    return build(Scene, record)


def _piece(entry: object, unnamed: str) -> Piece:
    named = isinstance(entry, dict) and entry.get("id") not in (None, "")
    with located(tr("piece {entry!r}", entry=entry["id"]) if named and isinstance(entry, dict) else unnamed):
        record = as_record(entry)
        _tidy_names(record, "id")
        if "kind" in record:
            kind = record["kind"] = word(record["kind"])
            if kind not in KINDS:
                raise unknown("kind", kind, KINDS)
            if kind != "block":
                size, mass = standard_size_and_mass("die" if kind == "die" else "brick")
                record = {"size_mm": size, "mass_g": mass} | record
        if "color" in record:
            record["color"] = _OTHER_COLOR_NAMES.get(word(record["color"]), word(record["color"]))
            if record["color"] not in COLORS:
                raise unknown("color", record["color"], COLORS)
        return build(Piece, record)


def _action(entry: object, number: int) -> Action:
    with located(tr("action {number}", number=number)):
        record = as_record(entry)
        if "do" not in record:
            raise InputError(tr("do is missing; the choices are: {actions}", actions=", ".join(_ACTIONS)))
        verb = word(record.pop("do"))
        if verb not in _ACTIONS:
            raise unknown("do", verb, _ACTIONS)
        _tidy_names(record, "by", "target")
        if "piece" in record:
            record["piece"] = _piece(record["piece"], "piece")
        return build(_ACTIONS[verb], record)


def _tidy_names(record: Record, *keys: str) -> None:
    """Names that look the same are the same: 7 and "7", or an accent typed in either way."""
    for key in keys:
        if type(record.get(key)) in (int, str):
            record[key] = unicodedata.normalize("NFC", str(record[key]).strip())
            if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in record[key]):
                raise InputError(tr("{key} holds a character that cannot be printed", key=key))


def scene_to_json(scene: Scene) -> str:
    """One line for each piece and action, so that files read and compare well."""
    record = {"format": FORMAT, "version": VERSION} | msgspec.to_builtins(scene, enc_hook=float)
    lines = []
    for key, value in record.items():
        if key in ("pieces", "actions") and value:
            rows = ",\n".join(f"  {json.dumps(row, ensure_ascii=False)}" for row in value)
            lines.append(f' "{key}": [\n{rows}\n ]')
        elif key == "pieces" or value not in (None, (), [], {}):
            lines.append(f' "{key}": {json.dumps(value)}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


def save_scene(scene: Scene, path: str | PathLike[str]) -> None:
    """Write a scene file. Sizes and masses are written out, so it opens the same with any set."""
    write_atomically(Path(path), scene_to_json(scene).encode())
