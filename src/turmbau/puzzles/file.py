"""The puzzle file, described in docs/puzzles.md, and the folders in which puzzles are found."""

from pathlib import Path
from typing import NamedTuple

from turmbau.base.errors import InputError, located, require_at_most, unknown
from turmbau.base.files import read_text
from turmbau.base.language import tr
from turmbau.base.records import Record, as_record, build, open_record, require_known_keys, take_list
from turmbau.base.resources import asset
from turmbau.base.settings import user_file
from turmbau.geometry.loading import load_scene, require_clear
from turmbau.puzzles.goals import Join, Overhang
from turmbau.puzzles.model import MOST_PIECES, Puzzle
from turmbau.scene.file import as_scene_json, scene_from_json
from turmbau.scene.pieces import Piece

FORMAT = "turmbau-puzzle"
VERSION = 1
_MOST_BYTES = 2**20
_MOST_ENTRIES = 12  # of the stock, the goals and the cards: each is a line in a narrow panel
_TABLE_KEYS = ("format", "version", "pieces", "friction", "bounce", "table", "shapes")


def load_puzzle(path: Path) -> Puzzle:
    text = read_text(path, _MOST_BYTES)
    with located(path):
        puzzle = build(Puzzle, _with_pieces_read(open_record(text, FORMAT, VERSION)))
        _require_sound(puzzle)
    return puzzle


def _with_pieces_read(record: Record) -> Record:
    """Wherever a piece stands, the scene file's reader reads it."""
    require_known_keys(record, Puzzle.__struct_fields__)
    with located("scene"):
        table = as_record(record.get("scene", {}))
        require_known_keys(table, _TABLE_KEYS)
        require_at_most("pieces", len(pieces := take_list(table, "pieces")), MOST_PIECES)
        record["scene"] = load_scene(table | {"pieces": pieces})
    shapes = table.get("shapes", {})
    for key in ("stock", "goals", "cards"):
        record[key] = entries = take_list(record, key)
        require_at_most(key, len(entries), _MOST_ENTRIES)
        for index, entry in enumerate(entries if key != "cards" else ()):
            with located(f"{key}[{index}]"):
                entries[index] = _entry_read(as_record(entry), shapes)
    for key in ("title", "task", "hint", "lesson"):
        record[key] = _as_words(record.get(key, {}))
    if "solution" in record:
        with located("solution"):
            solution = as_record(record["solution"])
            require_at_most("pieces", len(pieces := take_list(solution, "pieces")), MOST_PIECES)
            record["solution"] = solution | {"pieces": _pieces(pieces, shapes)}
    return record


def _entry_read(entry: Record, shapes: object) -> Record:
    if "piece" in entry:
        with located("piece"):
            piece = {"id": "piece", "position_mm": [0, 0, 0]} | as_record(entry["piece"])
        [entry["piece"]] = _pieces([piece], shapes)
    if "name" in entry:
        entry["name"] = _as_words(entry["name"])
    return entry


def _as_words(value: object) -> object:
    return value if isinstance(value, dict) else {"en": value}


def _pieces(entries: list[object], shapes: object) -> tuple[Piece, ...]:
    return scene_from_json(as_scene_json({"pieces": entries, "shapes": shapes})).pieces


def _require_among(key: str, ids: tuple[str, ...], choices: frozenset[str]) -> None:
    with located(key):
        for id in (id for id in ids if id not in choices):
            raise unknown("piece", id, sorted(choices))


def _require_sound(puzzle: Puzzle) -> None:
    scene, stock = puzzle.scene, puzzle.stock
    for key in (key for key in ("title", "task") if not str(getattr(puzzle, key))):
        raise InputError(tr("{key} is missing", key=key))
    require_at_most("pieces", len(scene.pieces) + sum(entry.count for entry in stock), MOST_PIECES)
    if not (stock or puzzle.removable):
        raise InputError(tr("there is nothing to do: give a stock, or removable pieces"))
    if not (puzzle.goals or puzzle.cards or puzzle.score):
        raise InputError(tr("there is nothing to aim for: give goals, cards or a score"))
    if any(piece.supply for piece in (*scene.pieces, *(entry.piece for entry in stock))):
        raise InputError(tr("a puzzle has no supply; list such pieces in its stock"))
    if any(puzzle.entry_of(entry.piece) != index for index, entry in enumerate(stock)):
        raise InputError(tr("stock: two entries are the same kind of piece; give one, with a count"))
    _require_among("removable", puzzle.removable, frozenset(piece.id for piece in scene.pieces))
    for goal in (goal for goal in puzzle.goals if isinstance(goal, Join)):
        _require_among("goals", goal.pieces, puzzle.fixed)
    if isinstance(puzzle.score, Overhang):
        _require_among("score", (puzzle.score.beyond,), puzzle.fixed)
    with located("cards"):
        _ = puzzle.read_cards
    with located("solution"):
        if puzzle.solution and puzzle.solved:
            _require_among("remove", puzzle.solution.remove, frozenset(puzzle.removable))
            require_clear(puzzle.solved.tower)


class Shelf(NamedTuple):
    puzzles: dict[Path, Puzzle]
    """Our own from easy to hard, and then the user's by name."""
    complaints: list[str]
    """One for each file that could not be read."""


def own_folder() -> Path:
    return user_file("puzzles")


def puzzle_files() -> list[Path]:
    found = (file for folder in (asset("puzzles"), own_folder()) for file in sorted(folder.glob("*.json")))
    return [file for file in found if file.is_file()]


def name_of(file: Path) -> str:
    """Without the number that orders it."""
    number, _, name = file.stem.partition("-")
    return name if number.isdigit() and name else file.stem


def shelf() -> Shelf:
    found = Shelf({}, [])
    for file in puzzle_files():
        try:
            found.puzzles[file] = load_puzzle(file)
        except InputError as error:
            found.complaints.append(str(error))
    return found
