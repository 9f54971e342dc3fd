"""Turns parsed JSON into structs, with errors that name the field. Every file format is read through here."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from turmbau.base.errors import InputError, located, require_between, unknown
from turmbau.base.files import MAX_FILE_BYTES, read_text, writing
from turmbau.base.json_text import parse_json
from turmbau.base.language import tr
from turmbau.base.names import mended
from turmbau.base.spelling import as_number, as_whole, printable, shortened, word

Record = dict[str, Any]
_Struct = TypeVar("_Struct", bound=msgspec.Struct)

_TRUTHS = {
    **dict.fromkeys(("true", "yes", "wahr", "ja", "1"), True),
    **dict.fromkeys(("false", "no", "falsch", "nein", "0"), False),
}


def _require_object(value: object) -> None:
    if not isinstance(value, dict):
        raise InputError(tr("expected an object in braces, got {value}", value=shortened(value)))


def as_record(value: Any) -> Record:
    """A copy of a JSON object, with its keys in their standard spelling. A null is the same as a key left out."""
    _require_object(value)
    record = {word(key): entry for key, entry in value.items()}
    if len(record) < len(value):
        raise InputError(tr("one key stands twice, in two spellings, among: {keys}", keys=shortened(list(value))))
    return {key: entry for key, entry in record.items() if entry is not None}


def plain_record(given: object) -> Record:
    """As if it had come as JSON. Tuples and numpy's values are welcome."""
    try:
        return as_record(json.loads(json.dumps(given, default=unwrapped)))
    except (TypeError, ValueError, RecursionError):
        raise InputError(tr("only what JSON can hold is understood, not {value}", value=shortened(given))) from None


def unwrapped(value: Any) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if not hasattr(value, "tolist"):
        raise TypeError
    return value.tolist()


def take_list(record: Record, key: str) -> list[object]:
    value = record.pop(key, [])
    if not isinstance(value, list):
        raise InputError(tr("{key}: expected a list in square brackets", key=key))
    return value


def open_record(text: str, format: str, newest: int) -> Record:
    return open_versioned(text, format, newest)[0]


def open_versioned(text: str, format: str, newest: int) -> tuple[Record, int]:
    """A file's top object without `format` and `version`, and the version. Another format or a newer one is refused."""
    record = as_record(parse_json(text))
    if word(found := record.pop("format", "")) != word(format):
        raise InputError(tr('format must be "{format}", not {found}', format=format, found=shortened(found)))
    if "version" not in record:
        raise InputError(tr("version is missing; it should be {newest}", newest=newest))
    with located("version"):
        version = as_number(record.pop("version"))
    if version > newest:
        raise InputError(
            tr(
                "version {version} needs a newer turmbau; this one knows up to {newest}",
                version=shortened(version),
                newest=newest,
            )
        )
    if version not in range(1, newest + 1):
        raise InputError(tr("version {version} is not known; it should be {newest}", version=version, newest=newest))
    return record, int(version)


def mend_names(record: Record, keys: Collection[str]) -> None:
    """In a file from before the rule for names: those under these keys, at any depth, which name one kind of thing."""
    holders, waiting = [], list[object]([record])
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            holders += [(value, key) for key in keys if isinstance(value.get(key), str)]
        waiting += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    new = mended(holder[key] for holder, key in reversed(holders))
    for holder, key in holders:
        holder[key] = new.get(holder[key], holder[key])


def choice(what: str, value: object, choices: Collection[str]) -> str:
    for each in choices:
        if word(each) == word(value):
            return each
    raise unknown(what, value, choices)


def require_known_keys(record: Record, known: Collection[str]) -> None:
    for key in record:
        if key not in known:
            raise unknown("key", key, known)


def require_fitting(**fits: bool) -> None:
    """Each keyword is a key of a file, and says whether its value fits the others."""
    for key in (key for key, fitting in fits.items() if not fitting):
        raise InputError(tr("{key} does not fit the rest of the file", key=key))


def build(kind: type[_Struct], record: Record) -> _Struct:
    try:
        return msgspec.convert(_tidied(_shape_of(kind), record, ""), kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from None


_shape_of = cache(inspect.type_info)


def _tidied(shape: inspect.Type, value: Any, path: str) -> Any:
    """`value` in the spelling that `shape` expects; or an error that says in plain words what is wrong at `path`."""
    if isinstance(value, msgspec.Struct):
        return value
    match shape:
        case inspect.UnionType():
            return None if value is None and shape.includes_none else _tidied(_member(shape, value, path), value, path)
        case inspect.StructType() | inspect.DataclassType():
            return value if is_dataclass(value) else _tidied_object(shape, value, path)
        case inspect.TupleType() | inspect.VarTupleType() | inspect.ListType():
            with located(path):
                shapes = _item_shapes(shape, value)
            return [_tidied(shapes[at], entry, f"{path}[{at}]") for at, entry in enumerate(value)]
        case inspect.DictType():
            with located(path):
                _require_object(value)
            return {
                _tidied(shape.key_type, key, path): _tidied(shape.value_type, entry, f"{path}.{key}")
                for key, entry in value.items()
            }
        case inspect.LiteralType() | inspect.EnumType():
            names = shape.values if isinstance(shape, inspect.LiteralType) else [each.value for each in shape.cls]
            owner, _, field = path.rpartition(".")
            with located(owner):
                return choice(field, value, [str(name) for name in names])
    with located(path):
        single = _tidied_single(shape, value)
    if isinstance(shape, inspect.FloatType | inspect.IntType) and shape.ge is not None and shape.le is not None:
        require_between(path, single, shape.ge, shape.le)
    return single


def _item_shapes(shape: inspect.TupleType | inspect.CollectionType, value: object) -> Sequence[inspect.Type]:
    if not isinstance(value, list | tuple):
        raise InputError(tr("expected a list in square brackets, got {value}", value=shortened(value)))
    if not isinstance(shape, inspect.TupleType):
        return [shape.item_type] * len(value)
    if len(value) != len(shape.item_types):
        raise InputError(tr("expected a list of length {length}", length=len(shape.item_types)))
    return shape.item_types


def _tidied_single(shape: inspect.Type, value: Any) -> Any:
    match shape:
        case inspect.BoolType() if word(value) not in _TRUTHS:
            raise InputError(tr("expected true or false, got {value}", value=shortened(value)))
        case inspect.BoolType():
            return _TRUTHS[word(value)]
        case inspect.FloatType():
            return as_number(value)
        case inspect.IntType():
            return as_whole(value)
        case inspect.StrType() if not isinstance(value, str) and type(value) is not int:
            raise InputError(tr("expected text in quotes, got {value}", value=shortened(value)))
    return printable(str(value)) if isinstance(value, str) or isinstance(shape, inspect.StrType) else value


def _member(shape: inspect.UnionType, value: Any, path: str) -> inspect.Type:
    """Our unions are optional values, tagged structs, or a name and a struct."""
    structs = [each for each in shape.types if isinstance(each, inspect.StructType)]
    if not structs or not isinstance(value, dict):
        return shape.types[0]
    if not (tagged := {str(each.tag): each for each in structs if each.tag}):
        return structs[0]
    field = str(next(iter(tagged.values())).tag_field)
    with located(path):
        return tagged[choice(field, value.get(field), tagged)]


def _tidied_object(shape: inspect.StructType | inspect.DataclassType, value: Record, path: str) -> Record:
    fields = {field.encode_name: field for field in shape.fields}
    tag = {shape.tag_field: shape.tag} if isinstance(shape, inspect.StructType) and shape.tag_field else {}
    nulls = {name: None for name, field in fields.items() if getattr(field.type, "includes_none", False)}
    with located(path):
        record = {key: entry for key, entry in as_record(value).items() if key not in tag}
        if "dice" in fields and "die" in record:  # they are one word to a reader
            record["dice"] = record.pop("die")
        require_known_keys(record, fields)
    given = nulls | {
        key: _tidied(fields[key].type, entry, f"{path}.{key}".lstrip(".")) for key, entry in record.items()
    }
    if missing := [name for name, field in fields.items() if field.required and name not in given]:
        with located(path):
            raise InputError(tr("{key} is missing", key=missing[0]))
    return tag | given


def load_record(path: Path, kind: type[_Struct], format: str, newest: int, most_bytes: int = MAX_FILE_BYTES) -> _Struct:
    text = read_text(path, most_bytes)
    with located(path):
        return build(kind, open_record(text, format, newest))


def save_record(path: Path, content: msgspec.Struct, format: str, version: int) -> None:
    header = msgspec.json.encode({"format": format, "version": version})
    body = memoryview(msgspec.json.encode(content, enc_hook=float))  # a long game's is not copied
    with writing(path, make_folder=True) as file:
        file.writelines([header[:-1], b",", body[1:], b"\n"])
