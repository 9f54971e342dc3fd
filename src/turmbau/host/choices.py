"""What the lobby chooses, apart from the seats."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from turmbau.base.errors import unknown
from turmbau.base.language import marked, tr
from turmbau.base.sizes import ASSUMED, Sizes
from turmbau.cards.challenges import Challenge, challenge, challenges
from turmbau.cards.decks import Deck, built_in_decks, load_deck
from turmbau.games.starting import Setup
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import MOST_SEATS, Seat
from turmbau.play.dice import STEADINESS_PRESETS, DiceSeat, DiceSetup, Steadiness
from turmbau.presentation.options import BOT_LEVELS, DECKS, EDITIONS, HANDS, MODES, OWN_FIGURES, translated
from turmbau.scene.model import Table

GAMES = {"bricks": "TowerBrix", "dice": "Würfelturm"}
_OWN_DECK = "own"
_THUMBS = {"automatic": marked("They go up and down by themselves"), "by hand": marked("Everyone shows their own")}
_MISCHIEF = {"on": marked("Anyone may push, blow or shake, and takes what falls"), "off": marked("None")}


class Field(msgspec.Struct, frozen=True):
    """A choice among a few values, each with its text. The window and the page show any field alike."""

    name: str
    label: str
    value: str
    options: tuple[tuple[str, str], ...]


def require_offered(fields: Sequence[Field], name: str, value: str) -> None:
    if not (field := next((each for each in fields if each.name == name), None)):
        raise unknown("key", name, [each.name for each in fields])
    if value not in dict(field.options):
        raise unknown(name, value, dict(field.options))


class Choices(msgspec.Struct, frozen=True):
    """Those of both games, so that an evening can go back and forth. The fields that a lobby sets are text."""

    game: Literal["bricks", "dice"] = "bricks"
    mode: Literal["intro", "base", "solo", "challenge"] = "base"
    challenge: str = "1"
    deck: Literal["green", "pink", "own"] = "green"
    thumbs: Literal["automatic", "by hand"] = "automatic"
    bot_level: Literal["partner", "expert"] = "partner"
    edition: Literal["de", "en", "fr"] = "de"
    hand: Literal["steady", "normal", "shaky", "no-sway", "own"] = "normal"
    mischief: Literal["on", "off"] = "on"
    own_deck: Deck | None = None
    own_hand: Steadiness | None = None
    value: int = 12
    filtered: bool = True
    grazing_touches: bool = False
    table: Table = Table()
    engine: str | None = None
    seed: int | None = None
    sizes: Sizes = ASSUMED

    @property
    def chosen_challenge(self) -> Challenge | None:
        return challenge(int(self.challenge)) if (self.game, self.mode) == ("bricks", "challenge") else None

    @property
    def fields(self) -> list[Field]:
        own_deck = {_OWN_DECK: self.own_deck.name} if self.own_deck else {}
        numbered = {str(each.number): f"{each.number}. {tr(each.name)}" for each in challenges()}
        hands = {name: text for name, text in HANDS.items() if name != OWN_FIGURES or self.own_hand}
        bricks = self.game == "bricks"
        rows: list[tuple[str, str, Mapping[str, str], bool]] = [
            ("game", tr("Game"), GAMES, True),
            ("mode", tr("Mode"), translated(MODES), bricks),
            ("challenge", tr("Challenge"), numbered, bricks and self.mode == "challenge"),
            ("deck", tr("Deck"), translated(DECKS) | own_deck, bricks and self.mode != "intro"),
            ("thumbs", tr("Thumbs"), translated(_THUMBS), bricks),
            ("bot_level", tr("Bots"), translated(BOT_LEVELS), bricks),
            ("edition", tr("Edition"), translated(EDITIONS), not bricks),
            ("hand", tr("Hands"), translated(hands), not bricks),
            ("mischief", tr("Mischief"), translated(_MISCHIEF), not bricks),
        ]
        return [
            Field(name, label, getattr(self, name), tuple(options.items()))
            for name, label, options, shown in rows
            if shown
        ]

    def choose(self, name: str, value: str) -> "Choices":
        require_offered(self.fields, name, value)
        return replace(self, **{name: value})

    def setup(self, seats: Sequence[Seat]) -> Setup:
        if self.game == "dice":
            hand = STEADINESS_PRESETS.get(self.hand, self.own_hand or STEADINESS_PRESETS["normal"])
            players = [DiceSeat(seat.name, seat.bot, hand) for seat in seats]
            mischief = self.mischief == "on"
            return DiceSetup(players, self.edition, mischief, self.seed, self.table, self.engine, sizes=self.sizes)
        deck = self.own_deck if self.deck == _OWN_DECK and self.own_deck else load_deck(self.deck)
        return BrickSetup(
            team=tuple(seats),
            mode=self.mode,
            deck=load_deck("green") if self.mode == "intro" and deck.bricks != "green" else deck,
            challenge=int(self.challenge) if self.mode == "challenge" else None,
            filtered=self.filtered,
            automatic_thumbs=self.thumbs == "automatic",
            seed=self.seed,
            table=self.table,
            grazing_touches=self.grazing_touches,
            engine=self.engine,
            value=self.value,
            bot_level=self.bot_level,
            sizes=self.sizes,
        )


class Wish(msgspec.Struct, frozen=True):
    """What a host was asked for while a game was unfinished. It waits for the lobby."""

    choices: Choices
    bots: Annotated[int, msgspec.Meta(ge=0, le=MOST_SEATS)] = 0


def choices_of(setup: Setup) -> Choices:
    """All of a setup but its seats."""
    common = Choices(table=setup.table, engine=setup.engine, seed=setup.seed, sizes=setup.sizes)
    if isinstance(setup, DiceSetup):
        hand = setup.seats[0].steadiness
        name = next((name for name, preset in STEADINESS_PRESETS.items() if preset == hand), OWN_FIGURES)
        own_hand, mischief = hand if name == OWN_FIGURES else None, "on" if setup.mischief else "off"
        return replace(common, game="dice", edition=setup.edition, hand=name, own_hand=own_hand, mischief=mischief)
    built_in = setup.deck in built_in_decks()
    return replace(
        common,
        mode=setup.mode,
        challenge=str(setup.challenge or 1),
        deck=setup.deck.bricks if built_in else _OWN_DECK,
        own_deck=None if built_in else setup.deck,
        thumbs="automatic" if setup.automatic_thumbs else "by hand",
        bot_level=setup.bot_level,
        value=setup.value,
        filtered=setup.filtered,
        grazing_touches=setup.grazing_touches,
    )
