"""The cards that are pinned in the sandbox, as a scene file holds them."""

from collections.abc import Sequence
from pathlib import Path

from turmbau.base.errors import located
from turmbau.base.files import read_text, write_atomically
from turmbau.cards.decks import Card, as_cards
from turmbau.scene.file import cards_from_json, scene_to_json
from turmbau.scene.model import Scene


def load_pinned(path: Path) -> list[Card]:
    text = read_text(path)
    with located(path):
        names = cards_from_json(text)
        with located("cards"):
            return list(dict.fromkeys(as_cards(names)))


def save_with_cards(scene: Scene, cards: Sequence[Card], path: Path, make_folder: bool = False) -> None:
    text = scene_to_json(scene, [card.id or card.text for card in cards])
    write_atomically(path, text.encode(), make_folder=make_folder)
