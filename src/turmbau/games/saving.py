"""A game's record, its file, and the way back from it. docs/files.md describes the format."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from turmbau.base.errors import InputError, located
from turmbau.base.files import read_text, writing
from turmbau.base.language import tr
from turmbau.base.message import Text, named, say
from turmbau.base.records import as_record, build, choice, mend_names, open_versioned, require_fitting
from turmbau.base.sizes import ASSUMED, Sizes, require_flats
from turmbau.base.surroundings import using_sizes
from turmbau.bots.bricks.levels import LEVELS
from turmbau.games.starting import with_bots
from turmbau.geometry.loading import require_clear
from turmbau.physics import engines
from turmbau.physics.engines import ENGINES, choose_engine
from turmbau.play.bricks import BrickView, Did, result_line
from turmbau.play.bricks.game import BrickGame
from turmbau.play.bricks.saving import SavedBricks
from turmbau.play.bricks.state import BrickState
from turmbau.play.core import Core
from turmbau.play.dice import DiceView, Stacked, Took, event_line
from turmbau.play.dice.game import DiceGame
from turmbau.play.dice.saving import SavedDice
from turmbau.play.dice.state import DiceState
from turmbau.play.sandbox import by_name
from turmbau.play.storing import Actions, without_early
from turmbau.play.together import SharedView, TableGame
from turmbau.play.together.saving import SavedTable
from turmbau.play.together.state import TableState
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece

FORMAT = "turmbau-game"
VERSION = 6
_NAMES_RULED_FROM = 5
_MOST_BYTES = 64 * 2**20
_EVENTS_A_MOVE = 2
_MOST_SHARED_TABLES = 20  # each may have many times the pieces of a game
_encode = msgspec.json.Encoder(enc_hook=float).encode


class RecordedMove(msgspec.Struct, frozen=True):
    told: str
    scene: Scene
    """At rest after the move. It is stored, not simulated anew, so it is the same on any machine."""


class UnderWay(msgspec.Struct, frozen=True):
    """A move that can no longer be taken back, but is not over."""

    game: SavedDice | SavedBricks | SavedTable
    scene: Scene
    """As it last rested."""
    actions: Actions


class SavedGame(msgspec.Struct, frozen=True):
    sizes: Sizes
    moves: tuple[RecordedMove, ...]
    game: SavedDice | SavedBricks | SavedTable
    """After the last of the moves."""
    engine: str
    """The one that it was begun on."""
    under_way: UnderWay | None = None

    @property
    def lacks_its_engine(self) -> bool:
        return self.engine not in engines.installed_engines()


def _stored(state: DiceState | BrickState | TableState) -> SavedDice | SavedBricks | SavedTable:
    if isinstance(state, TableState):
        return SavedTable.of(state)
    return SavedDice.of(state) if isinstance(state, DiceState) else SavedBricks.of(state)


class Recorder:
    """Follows a game, and keeps its latest state."""

    def __init__(self, game: Core[Any], saved: SavedGame | None = None) -> None:
        assert isinstance(game, DiceGame | BrickGame | TableGame)
        self.game, self.saved = game, saved
        self._moment: object = None
        self._calm_moment: object = None
        self._placings = [1] * len(saved.moves) if saved else []
        """For each of the moves. When several build at once, the table rests only after several."""
        news = saved.game.news if saved and isinstance(saved.game, SavedDice) else ()
        events = saved.game.events if saved and not isinstance(saved.game, SavedTable) else ()
        self._events_told = len(news) + len(events)

    @property
    def missing_engine(self) -> str | None:
        """The game's own, if another stands in for it."""
        return self.saved.engine if self.saved and self.saved.lacks_its_engine else None

    @property
    def last_move(self) -> SavedGame | None:
        """To go back to, when the one that is under way cannot be simulated."""
        return self.saved and replace(self.saved, under_way=None)

    @property
    def win(self) -> BrickView | None:
        """The view of a game of TowerBrix that has been won."""
        view = self.game.view(None)
        return view if isinstance(view, BrickView) and view.won else None

    def follow(self) -> bool:
        """Whether there is a new state to save."""
        game, state = self.game, self.game.state
        table, moment = state.table, state.moment
        is_under_way = (table.moving and not game.over) or (isinstance(state, DiceState) and state.fall is not None)
        exact_moment = (moment, (table.last_rest, table.action_count) if is_under_way else None)
        if moment is None or exact_moment == self._moment:
            return False
        self._moment = exact_moment
        stored = _stored(state)
        if is_under_way or moment == self._calm_moment:
            under_way = UnderWay(stored, table.last_rest, table.actions_since_rest) if is_under_way else None
            self.saved = self.saved and replace(self.saved, under_way=under_way)
        else:
            self._calm_moment = moment
            moves, engine = (self.saved.moves, self.saved.engine) if self.saved else ((), game.engine)
            self.saved = SavedGame(game.sizes, self._with_new_move(moves), stored, engine)
        return self.saved is not None

    def _with_new_move(self, moves: tuple[RecordedMove, ...]) -> tuple[RecordedMove, ...]:
        """If there is one to see or to tell."""
        view, scene = self.game.view(None), self.game.state.table.last_rest
        first_untold, self._events_told = self._events_told, len(view.events)
        if isinstance(view, DiceView):
            told = " ".join(event_line(event, view.seats) for event in view.events[first_untold:])
        elif isinstance(view, BrickView) and view.result and scene.pieces:
            told = result_line(view.result, view.open_cards)
        elif isinstance(view, SharedView):
            told = by_name(_moved_line(moves[-1].scene.pieces if moves else (), scene.pieces))
        else:
            told = ""
        if moves and scene == moves[-1].scene and told in ("", moves[-1].told):
            return moves
        placings = sum(isinstance(event, Did) and event.do == "place" for event in view.events[first_untold:])
        self._placings.append(max(placings, 1))
        return (*moves, RecordedMove(told, scene))

    def keep_only_last(self, moves: int) -> None:
        """So that a game of any length takes bounded memory. Its replay, undo and bots then reach no further back."""
        moves = min(moves, _MOST_SHARED_TABLES) if isinstance(self.game, TableGame) else moves
        kept = max(sum(total <= moves for total in accumulate(reversed(self._placings))), 1)
        is_full, self._placings = sum(self._placings) >= moves, self._placings[-kept:]
        self.saved = self.saved and replace(self.saved, moves=self.saved.moves[-kept:])
        game, events_before = self.game, len(self.game.state.events)
        if isinstance(game, BrickGame):
            game.keep_only_last(kept if is_full else moves, _EVENTS_A_MOVE * moves)
        elif isinstance(game, DiceGame):  # the standings add these up
            game.state.events = without_early(game.state.events, _EVENTS_A_MOVE * moves, Stacked, Took)
        self._events_told -= events_before - len(game.state.events)


def told_of(moves: Sequence[RecordedMove], index: int) -> Text:
    """A move with no words of its own is told by the bricks that it moved."""
    before, move = moves[index - 1].scene.pieces if index else (), moves[index]
    bricks = ([piece for piece in pieces if piece.kind == "brick"] for pieces in (before, move.scene.pieces))
    return move.told or _moved_line(*bricks)


def _moved_line(before: Sequence[Piece], after: Sequence[Piece]) -> Text:
    moved = {piece.id: piece for piece in set(before) ^ set(after)}
    return say("Moved: {moved}.", moved=named(*(moved[id] for id in sorted(moved)))) if moved else ""


def save_game(saved: SavedGame, path: Path) -> None:
    with writing(path, make_folder=True) as file:
        file.writelines(_in_parts(saved, format=FORMAT, version=VERSION))
        file.write(b"\n")


def _in_parts(value: object, **header: object) -> Iterator[bytes]:
    """As JSON, a scene at a time. At 500 moves, a save then takes 0.02 MB of memory, and one call of msgspec 2.8 MB."""
    if isinstance(value, SavedGame | UnderWay | SavedBricks | SavedTable):
        config = value.__struct_config__
        entries = header | ({config.tag_field: config.tag} if config.tag_field else {})
        for field in msgspec.structs.fields(value):
            if not config.omit_defaults or getattr(value, field.name) != field.default:
                entries[field.encode_name] = getattr(value, field.name)
        for number, (key, entry) in enumerate(entries.items()):
            yield (b"," if number else b"{") + _encode(key) + b":"
            yield from _in_parts(entry)
        yield b"}"
    elif isinstance(value, tuple) and value:
        yield from ((b"," if number else b"[") + _encode(entry) for number, entry in enumerate(value))
        yield b"]"
    else:
        yield _encode(value)


def load_game(path: Path) -> SavedGame:
    text = read_text(path, _MOST_BYTES)
    with located(path):
        record, version = open_versioned(text, FORMAT, VERSION)
        if version == 1:  # it has no such key, and knew only one engine
            record.setdefault("engine", "pybullet")
        if version < _NAMES_RULED_FROM and isinstance(game := record.get("game"), dict):
            mend_names({key: as_record(game).get(key) for key in ("seats", "team")}, ("name",))
        with located("sizes"):
            sizes = build(Sizes, record.get("sizes", ASSUMED))  # if they are missing, the next step says so
            require_flats(sizes)
        with using_sizes(sizes):  # up to version 4, a scene has no bounce, and takes that of the game's own set
            saved = build(SavedGame, record)
        if not saved.moves:
            raise InputError(tr("moves is empty"))
        with located(f"moves[{len(saved.moves) - 1}]"):
            require_clear(saved.moves[-1].scene.tower)
        require_fitting(under_way=not saved.under_way or type(saved.under_way.game) is type(saved.game))
        return replace(saved, engine=choice("engine", saved.engine, ENGINES))


def stand_in_line(engine: str) -> str:
    """For the players, before they go on without the game's own engine."""
    return tr(
        "This game is played on {engine}, which is not installed here. On {other}, pieces may fall differently.",
        engine=engine,
        other=choose_engine(None),
    )


def replay_line(engine: str) -> str:
    return tr(
        "This game was played on {engine}, which is not installed here. Its moves are shown as they were stored.",
        engine=engine,
    )


def resume(path: Path, worker: Executor, watched: bool = False) -> Recorder:
    """The game as it was saved, with its own sizes and engine. The caller must tell of a `missing_engine`."""
    saved = load_game(path)
    with located(path):
        return restore(saved, worker, watched)


def restore(saved: SavedGame, worker: Executor, watched: bool = False) -> Recorder:
    engine = choose_engine(None) if saved.lacks_its_engine else saved.engine
    latest = saved.under_way or UnderWay(saved.game, saved.moves[-1].scene, None)
    stored = latest.game
    with located("under_way" if saved.under_way else ""):
        if isinstance(stored, SavedBricks):
            stored = replace(stored, bot_level=choice("bot_level", stored.bot_level, sorted(LEVELS)))
        state = stored.restored(latest.scene, latest.actions, worker, watched, engine, saved.sizes)
    return Recorder(TableGame(state) if isinstance(state, TableState) else with_bots(state), saved)
