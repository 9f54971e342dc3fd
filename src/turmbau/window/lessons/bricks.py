"""The TowerBrix lesson: practice while the bot looks on, and then one easy round with it."""

from turmbau.base.language import marked, tr
from turmbau.cards.decks import Card, Deck
from turmbau.play.bricks import BrickSetup, Ending, Stage, commands
from turmbau.play.core import Seat
from turmbau.play.messages import GoOn
from turmbau.presentation.bricks.scenery import HOME
from turmbau.window.bricks.screen import BrickScreen
from turmbau.window.lessons.steps import Chapter, Step

_SEED = 7  # deals the player the first card of `_setup`, and the bot the second
_LOOKED_AROUND_DEG = 15


def _setup(own: str, bots: str) -> BrickSetup:
    cards = tuple(Card(f"L{number}", text, 2, "green") for number, text in enumerate((own, bots) * 2))
    team = [Seat(tr("Player {number}", number=1)), Seat("Bot 1", bot=True)]
    return BrickSetup(team, "intro", Deck("lesson", "green", cards), filtered=False, seed=_SEED)


def _prepare_practice(screen: BrickScreen) -> None:
    screen.withheld = (commands.Finish, commands.GiveUp, commands.PauseBots, commands.Invite)
    screen.give(commands.PauseBots())


def _prepare_round(screen: BrickScreen) -> None:
    screen.withheld = (commands.GiveUp, commands.PauseBots, GoOn)
    screen.do()


def _dealt(screen: BrickScreen) -> bool:
    return screen.view.stage is Stage.BUILD


def _looked_around(screen: BrickScreen) -> bool:
    camera = screen.viewport.camera
    return abs(camera.heading_deg - HOME.heading_deg) + abs(camera.pitch_deg - HOME.pitch_deg) > _LOOKED_AROUND_DEG


def _has(screen: BrickScreen, orientation: str) -> bool:
    return any(brick.orientation == orientation for brick in screen.view.facts.pieces.values())


def _holding(screen: BrickScreen) -> bool:
    return any(hand.seat == 0 and hand.held for hand in screen.view.hands)


def _placing(screen: BrickScreen) -> str:
    if _holding(screen):
        return marked("The ghost shows where the brick will land. Click the middle of the table to put it there.")
    return marked("Click a brick in the supply, the dark strip. If you have lost sight of it, press F.")


def _turning(screen: BrickScreen) -> str:
    if _holding(screen):
        return marked("Press “Upright” below the table. Then click a free place on the table.")
    return marked("A brick can lie, stand or lean. Click another brick in the supply.")


def _leaning(screen: BrickScreen) -> str:
    if screen.grip.leaning:
        return marked("Point at a side of the upright brick. When the ghost leans on it and is not red, click.")
    if _holding(screen):
        return marked("Press “Lean” below the table.")
    return marked("Some cards ask for tilted bricks. Click another brick in the supply.")


def _building(screen: BrickScreen) -> str:
    view = screen.view
    if not view.unfinished:
        return marked("Every thumb is up. Press “Finished!”")
    if view.bots_wait_for is None and not _holding(screen):
        return marked("It is the bot’s move. It makes one change, and then leaves the table to you.")
    if view.supply or _holding(screen):
        return marked("Read your card. Add a brick from the supply so that it touches the tower. The bot adds some.")
    if view.unfinished == "bricks":
        return marked("All eight bricks must form one tower. Move those that stand apart.")
    if not view.seats[0].thumb:
        return marked("Move a brick so that your card is met. If you are stuck, tick “The bots help out”.")
    return marked("Wait for the bot to mend its card. If it is stuck, tick “The bots help out”.")


def _judging(screen: BrickScreen) -> str:
    if screen.view.unjudged or screen.view.stage is Stage.SETTLE:
        return marked("Now the secret cards are turned over, one by one. Press “Next card”.")
    return marked("Both cards hold. Press “Go on”.")


def _round_lost(screen: BrickScreen) -> bool:
    return screen.view.result is not None and screen.view.result.ending is not Ending.WON


_PRACTICE: list[Step[BrickScreen]] = [
    Step(
        marked("The goal"),
        marked("Together you build one tower that meets everyone’s secret cards. Press “Deal” to get yours."),
        _dealt,
    ),
    Step(marked("Looking around"), marked("Drag the table to walk around it. Scrolling zooms."), _looked_around),
    Step(marked("Placing"), _placing, lambda screen: bool(screen.view.facts.pieces)),
    Step(marked("Turning"), _turning, lambda screen: _has(screen, "vertical")),
    Step(marked("Leaning"), _leaning, lambda screen: _has(screen, "tilted")),
    Step(
        marked("Your card"),
        marked("Your secret card is on the right. Point at it, and the bricks that count for it light up green."),
        lambda screen: screen.cards.hovered_verdict is not None,
    ),
    Step(
        marked("Your thumb"),
        marked("Your thumb, on the left, is up while your card is met. Stand another brick upright to meet it."),
        lambda screen: screen.view.seats[0].thumb,
    ),
    Step(
        marked("The others’ cards"),
        marked("The bot has a secret card too. Put more bricks straight on the table, until it objects."),
        lambda screen: not screen.view.seats[1].thumb,
    ),
    Step(
        marked("Taking a move back"),
        marked("You have broken the bot’s card, and its thumb is down. Press “Undo” until it is up again."),
        lambda screen: screen.view.seats[1].thumb,
    ),
    Step(
        marked("Saying no"),
        marked("You may never tell your card, but you may object to a move that spoils it. Press “No!” at your seat."),
        lambda screen: screen.view.seats[0].said_no,
    ),
]
_ROUND: list[Step[BrickScreen]] = [
    Step(marked("A first round"), marked("Now for real, with new cards and an empty table. Press “Deal”."), _dealt),
    Step(marked("Building together"), _building, lambda screen: not _dealt(screen)),
    Step(marked("Judging"), _judging, lambda screen: screen.view.result is not None),
    Step(
        marked("Well built!"),
        marked("That is all there is to it. A game has three such rounds, with more cards. Press “Set up a game”."),
        None,
    ),
]
BRICK_LESSON = (
    Chapter(
        lambda: _setup("At least 2 bricks are vertical.", "At most 4 bricks touch the floor."),
        _PRACTICE,
        prepare=_prepare_practice,
    ),
    Chapter(
        lambda: _setup("At least 1 purple brick is vertical.", "At least 1 red brick touches a blue brick."),
        _ROUND,
        _round_lost,
        _prepare_round,
    ),
)
