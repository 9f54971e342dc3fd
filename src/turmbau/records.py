"""Turns JSON as people write it into structs, with errors that name the field."""

import json
import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from turmbau.errors import InputError, located, unknown
from turmbau.files import MAX_FILE_BYTES, read_text, write_atomically
from turmbau.language import marked, tr

Record = dict[str, Any]
_Struct = TypeVar("_Struct", bound=msgspec.Struct)

_PLAIN_WORDS = {
    "`float`": marked("a number"),
    "`float | null`": marked("a number"),
    "`int`": marked("a whole number"),
    "`str`": "text",
    "`str | null`": "text",
    "`array`": marked("a list"),
    "`object`": marked("an object"),
    "`bool`": marked("true or false"),
    "`null`": "null",
    "Expected": "expected",
}


def parse_json(text: str) -> object:
    if not text.strip():
        raise InputError(tr("is empty"))
    try:
        return json.loads(text, object_pairs_hook=_lower_keys)
    except json.JSONDecodeError as error:
        cut_off = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        problem = tr("the file is cut off") if cut_off else error.msg
        raise InputError(
            tr(
                "is not valid JSON: {problem} (line {lineno}, column {colno})",
                problem=problem,
                lineno=error.lineno,
                colno=error.colno,
            )
        ) from None
    except (RecursionError, ValueError):
        raise InputError(tr("is not valid JSON: it nests too deeply or holds an endless number")) from None


def _lower_keys(pairs: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for key, value in pairs:
        name = key.strip().lower()
        if name in record:
            raise InputError(tr("key {key!r} stands twice in one object", key=key))
        record[name] = value
    return record


def as_record(value: object) -> Record:
    """A copy of a JSON object, without its nulls: a null means the same as a key left out."""
    if not isinstance(value, dict):
        raise InputError(tr("expected an object in braces, got {value}", value=json.dumps(value)[:40]))
    return {key: entry for key, entry in value.items() if entry is not None}


def take_list(record: Record, key: str) -> list[object]:
    value = record.pop(key, [])
    if not isinstance(value, list):
        raise InputError(tr("{key}: expected a list in square brackets", key=key))
    return value


def word(value: object) -> str:
    return str(value).strip().lower()


def take_header(record: Record, format: str, newest: int) -> None:
    """Remove `format` and `version` from a file's top object, refusing another format or a newer version."""
    if word(record.pop("format", "")) != format:
        raise InputError(tr('format must be "{format}"', format=format))
    if "version" not in record:
        raise InputError(tr("version is missing; it should be {newest}", newest=newest))
    version = word(record.pop("version")).removesuffix(".0")
    if version not in [str(known) for known in range(1, newest + 1)]:
        remedy = tr("; it needs a newer turmbau") if version.isdigit() and version != "0" else ""
        raise InputError(
            tr(
                "version {version} is not known (the newest is {newest}){remedy}",
                version=version,
                newest=newest,
                remedy=remedy,
            )
        )


def require_known_keys(record: Record, kind: type[msgspec.Struct]) -> None:
    for key in record:
        if key not in kind.__struct_fields__:
            raise unknown("key", key, kind.__struct_fields__)


def build(kind: type[_Struct], record: Record) -> _Struct:
    require_known_keys(record, kind)
    try:
        return msgspec.convert(record, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(_plain(str(error))) from None


def _plain(message: str) -> str:
    if missing := re.match(r"Object missing required field `(\w+)`", message):
        return tr("{missing} is missing", missing=missing[1])
    problem, _, path = message.partition(" - at `$.")
    for technical, plain in _PLAIN_WORDS.items():
        problem = problem.replace(technical, tr(plain))
    return f"{path.rstrip('`')}: {problem}" if path else problem


def load_record(path: Path, kind: type[_Struct], format: str, newest: int, most_bytes: int = MAX_FILE_BYTES) -> _Struct:
    text = read_text(path, most_bytes)
    with located(path):
        record = as_record(parse_json(text))
        take_header(record, format, newest)
        return build(kind, record)


def save_record(path: Path, content: msgspec.Struct, format: str, version: int) -> None:
    header = msgspec.json.encode({"format": format, "version": version})
    write_atomically(
        path, header[:-1] + b"," + msgspec.json.encode(content, enc_hook=float)[1:] + b"\n", make_folder=True
    )
