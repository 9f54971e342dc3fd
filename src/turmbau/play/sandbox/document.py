"""Which file a build belongs to, the cards pinned in it, and what would be lost without saving."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from turmbau.base.errors import InputError, located
from turmbau.base.files import read_text
from turmbau.cards.decks import Card, as_cards
from turmbau.play.table import Move
from turmbau.scene.file import cards_from_json, encoded_scene, write_scene
from turmbau.scene.model import Scene

Draft = Callable[[], Scene]
"""Makes the scene that a file is to hold. That takes long for a large build, so it can go to another process."""


@dataclass(eq=False)
class Document:
    """One build, from when it is opened. Undo and redo bring it back together with its table."""

    scene: Scene | None = None
    """As it was saved or opened, without actions; None for one that is stored nowhere."""
    cards: tuple[Card, ...] = ()
    """As they were saved or opened."""
    pinned: tuple[Card, ...] = ()
    """As they were when it last came onto the table, or left it."""
    left_as: Scene | None = None
    """The very entry of the undo history that brings it back, once it has given way to another."""
    set_aside: bool = False
    """Whether its unsaved build has given way to another, with nobody being asked."""
    move: Move | None = None
    """The move that its file holds, if that was saved in place of the build."""
    file: Path | None = None
    _text: str | None = None

    def belong_to(self, file: Path) -> None:
        """It has just been read from there, or written there."""
        self.file, self._text = file, _text_of(file)

    def leave_a_changed_file(self) -> None:
        """What another build or program has written there since is not this one's to replace."""
        if self.file and _text_of(self.file) != self._text:
            self.file, self.scene, self.move, self.cards = None, None, None, ()

    def lacks_build(self, scene: Scene) -> bool:
        return bool(scene.pieces) and scene != self.scene

    def lacks_cards(self, cards: Sequence[Card]) -> bool:
        return tuple(cards) != self.cards and bool(cards or self.file)

    def unsaved_among(self, cards: Sequence[Card]) -> list[Card]:
        """Those that were pinned while it was on the table, and are in no file."""
        return [card for card in cards if card not in (*self.pinned, *self.cards)]


def _text_of(file: Path) -> str | None:
    try:
        return read_text(file) if file.is_file() else None  # reading a pipe would wait for ever
    except (InputError, OSError):
        return None


def load_pinned(path: Path) -> list[Card]:
    text = read_text(path)
    with located(path):
        names = cards_from_json(text)
        with located("cards"):
            return list(dict.fromkeys(as_cards(names)))


def save_with_cards(scene: Scene, cards: Sequence[Card], path: Path, make_folder: bool = False) -> None:
    write_scene(scene, path, _names(cards), make_folder)


def save_draft(draft: Draft, cards: Sequence[Card], path: Path) -> None:
    save_with_cards(draft(), cards, path)


def encoded_with_cards(draft: Draft, cards: Sequence[Card], path: Path) -> bytes:
    return encoded_scene(draft(), path, _names(cards))


def _names(cards: Sequence[Card]) -> list[str]:
    return [card.id or card.text for card in cards]
