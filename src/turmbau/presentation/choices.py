"""What can be chosen before a game, apart from the seats. The window's setups and the lobby both show this."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from turmbau.base.errors import unknown
from turmbau.base.language import marked, tr
from turmbau.base.sizes import ASSUMED, DieStyle, Sizes
from turmbau.bots.bricks.levels import LEVELS
from turmbau.cards.challenges import Challenge, challenge, challenges
from turmbau.cards.decks import Deck, built_in_decks, load_deck
from turmbau.games.starting import Setup
from turmbau.play.bricks import BrickSetup
from turmbau.play.core import MOST_SEATS, Seat
from turmbau.play.dice import STEADINESS_PRESETS, DiceSeat, DiceSetup, Steadiness
from turmbau.play.together import TableSetup
from turmbau.presentation.parts import Field, require_offered
from turmbau.presentation.together.palette import TOWER_LAYERS, tower_line
from turmbau.presentation.together.texts import TAKE_OUT
from turmbau.scene.model import Scene, Table

GAMES = {"bricks": "TowerBrix", "dice": "Würfelturm", "sandbox": marked("Sandbox")}
_BRICK_RULES = marked(
    "Together, build one tower that meets everyone's secret cards. Anyone may move any brick. "
    "You may not tell your cards; you show a thumb while they all hold."
)
_DICE_RULES = marked(
    "Throw up to six dice, and stack those that continue the count: 1 to 6, then 1 again. "
    "Whoever makes dice fall takes them. The first with none left wins."
)
_SANDBOX_RULES = marked(
    "Build at one table, all at once, and knock it down. Or draw blocks out of a tower in turns, until it falls."
)
_RULES = {"bricks": _BRICK_RULES, "dice": _DICE_RULES, "sandbox": _SANDBOX_RULES}
_FREE_BUILDING = "build"
_MODES = {
    "intro": marked("Intro: three easy rounds, each with one more card"),
    "base": marked("Base game: three rounds for points"),
    "solo": marked("Solo: the base game alone, with open cards and hints"),
    "challenge": marked("A challenge: one round with a twist"),
}
DECKS = {"green": marked("Green: all eight bricks"), "pink": marked("Pink, harder: each of the five colours")}
_EDITIONS = {
    "de": marked("German: one throw a turn; the culprit takes what fell"),
    "en": marked("English: throw until nothing fits; the culprit takes the whole tower"),
    "fr": marked("French: as the German, but a bystander may join in"),
}
_DICE = {
    "casino": marked("Casino dice: sharp edges, and the easiest to stack"),
    "rounded": marked("Rounded dice: they roll on, and tip sooner"),
    "cut_corners": marked("Dice with cut corners: each stands on a disc"),
}
OWN_FIGURES = "own"
HANDS = {
    "steady": marked("steady hand"),
    "normal": marked("normal hand"),
    "shaky": marked("shaky hand"),
    "no-sway": marked("no sway"),
    OWN_FIGURES: marked("own figures"),
}
_EACH_AS_BEFORE = "each"
_OWN_DECK = "own"
_THUMBS = {"automatic": marked("They go up and down by themselves"), "by hand": marked("Everyone shows their own")}
_MISCHIEF = {"on": marked("Anyone may push, blow or shake, and takes what falls"), "off": marked("None")}


def translated(options: Mapping[str, str]) -> dict[str, str]:
    return {value: tr(text) for value, text in options.items()}


def hand_name(hand: Steadiness) -> str:
    return next((name for name, preset in STEADINESS_PRESETS.items() if preset == hand), OWN_FIGURES)


class Choices(msgspec.Struct, frozen=True):
    """Those of all games, so that an evening can go back and forth. The fields that a lobby sets are text."""

    game: Literal["bricks", "dice", "sandbox"] = "bricks"
    mode: Literal["intro", "base", "solo", "challenge"] = "base"
    challenge: str = "1"
    deck: Literal["green", "pink", "own"] = "green"
    thumbs: Literal["automatic", "by hand"] = "automatic"
    bot_level: str = "partner"
    edition: Literal["de", "en", "fr"] = "de"
    hand: Literal["steady", "normal", "shaky", "no-sway", "own", "each"] = "normal"
    mischief: Literal["on", "off"] = "on"
    dice: DieStyle | None = None
    """None for those of the set."""
    own_deck: Deck | None = None
    own_hand: Steadiness | None = None
    seats_hands: tuple[Steadiness, ...] = ()
    """Of a game that was begun in the window, if they differ."""
    value: int = 12
    filtered: bool = True
    grazing_touches: bool = False
    table: Table = Table()
    engine: str | None = None
    seed: int | None = None
    sizes: Sizes = ASSUMED
    opening: str = _FREE_BUILDING
    """Or the layers of a tower for the take-out game."""
    scene: Scene | None = None
    """What the sandbox begins with."""

    def __post_init__(self) -> None:
        if self.bot_level not in LEVELS:
            raise unknown("bot_level", self.bot_level, LEVELS)
        if self.opening not in (openings := [_FREE_BUILDING, *map(str, TOWER_LAYERS)]):
            raise unknown("opening", self.opening, openings)

    @property
    def has_bots(self) -> bool:
        return self.game != "sandbox"

    @property
    def chosen_challenge(self) -> Challenge | None:
        return challenge(int(self.challenge)) if (self.game, self.mode) == ("bricks", "challenge") else None

    @property
    def about(self) -> str:
        return tr(self.chosen_challenge.text if self.chosen_challenge else _RULES[self.game])

    @property
    def fields(self) -> list[Field]:
        own_deck = {_OWN_DECK: self.own_deck.name} if self.own_deck else {}
        numbered = {str(each.number): f"{each.number}. " + tr(each.name) for each in challenges()}
        hands = {name: text for name, text in HANDS.items() if name != OWN_FIGURES or self.own_hand}
        hands |= {_EACH_AS_BEFORE: marked("each seat’s as before")} if self.seats_hands else {}
        towers = {str(layers): f"{tr(TAKE_OUT)} · {tower_line(layers)}" for layers in TOWER_LAYERS}
        bricks, dice, sandbox = (self.game == game for game in GAMES)
        rows: list[tuple[str, str, Mapping[str, str], bool]] = [
            ("game", tr("Game"), translated(GAMES), True),
            ("mode", tr("Mode"), translated(_MODES), bricks),
            ("challenge", tr("Challenge"), numbered, bricks and self.mode == "challenge"),
            ("deck", tr("Deck"), translated(DECKS) | own_deck, bricks and self.mode != "intro"),
            ("thumbs", tr("Thumbs"), translated(_THUMBS), bricks),
            ("bot_level", tr("Bots"), {name: tr(level.text) for name, level in LEVELS.items()}, bricks),
            ("opening", tr("Begin with"), {_FREE_BUILDING: tr("Free building")} | towers, sandbox),
            ("edition", tr("Edition"), translated(_EDITIONS), dice),
            ("dice", tr("Dice"), translated(_DICE), dice or sandbox),
            ("hand", tr("Hands"), translated(hands), dice),
            ("mischief", tr("Mischief"), translated(_MISCHIEF), dice),
        ]
        settled = replace(self, dice=self.dice or self.sizes.die_style)
        return [
            Field(name, label, getattr(settled, name), tuple(options.items()))
            for name, label, options, shown in rows
            if shown
        ]

    def choose(self, name: str, value: str) -> "Choices":
        require_offered(self.fields, name, value)
        return replace(self, **{name: value})

    def setup(self, seats: Sequence[Seat]) -> Setup | TableSetup:
        if self.game == "sandbox":
            layers, sizes = (
                None if self.opening == _FREE_BUILDING else int(self.opening),
                self.sizes.with_dice(self.dice),
            )
            return TableSetup(seats, self.scene, layers, self.seed, self.table, self.engine, sizes)
        return self.game_setup(seats)

    def game_setup(self, seats: Sequence[Seat]) -> Setup:
        """Of one of the two games."""
        if self.game == "dice":
            hand = STEADINESS_PRESETS.get(self.hand, self.own_hand or STEADINESS_PRESETS["normal"])
            hands = dict(enumerate(self.seats_hands)) if self.hand == _EACH_AS_BEFORE else {}
            players = [DiceSeat(seat.name, seat.bot, hands.get(index, hand)) for index, seat in enumerate(seats)]
            mischief, sizes = self.mischief == "on", self.sizes.with_dice(self.dice)
            return DiceSetup(players, self.edition, mischief, self.seed, self.table, self.engine, sizes=sizes)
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


def choices_for_the_same_seats(setup: Setup) -> Choices:
    hands = tuple(seat.steadiness for seat in setup.seats) if isinstance(setup, DiceSetup) else ()
    if len(set(hands)) <= 1:
        return choices_of(setup)
    return replace(choices_of(setup), hand=_EACH_AS_BEFORE, own_hand=None, seats_hands=hands)


def choices_of(setup: Setup) -> Choices:
    """All of a setup but its seats."""
    common = Choices(table=setup.table, engine=setup.engine, seed=setup.seed, sizes=setup.sizes)
    if isinstance(setup, DiceSetup):
        name = hand_name(hand := setup.seats[0].steadiness)
        own_hand, mischief = hand if name == OWN_FIGURES else None, "on" if setup.mischief else "off"
        dice = replace(common, game="dice", edition=setup.edition, dice=setup.sizes.die_style)
        return replace(dice, hand=name, own_hand=own_hand, mischief=mischief)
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
