"""The Würfelturm lesson: a few turns against a bot, and a collapse on purpose. The dice fall as they will."""

from turmbau.base.language import marked, tr
from turmbau.play.dice import STEADINESS_PRESETS, DiceSeat, DiceSetup, Stacked, Stage, Threw
from turmbau.presentation.aftermath import Handover, Replay
from turmbau.window.dice.screen import DiceScreen
from turmbau.window.lessons.steps import Chapter, Step

_SEED = 0  # the player begins
_GO_ON = marked("Dice have fallen, and whoever felled them takes them. Press “Go on (Enter)”.")


def _setup() -> DiceSetup:
    steady = STEADINESS_PRESETS["steady"]
    seats = [DiceSeat(tr("Player {number}", number=1), False, steady), DiceSeat("Bot 1", True, steady)]
    return DiceSetup(seats, seed=_SEED)


def _did(screen: DiceScreen, kind: type[Threw | Stacked]) -> bool:
    return any(event.seat == 0 for event in screen.view.events if isinstance(event, kind))


def _aiming(screen: DiceScreen) -> bool:
    return screen.view.stage is Stage.AIM and screen.view.turn == 0


def _dice_lie_fallen(screen: DiceScreen) -> bool:
    return screen.view.fall is not None and not isinstance(screen.showing, Handover)


def _way_to_a_die(screen: DiceScreen) -> str:
    """From wherever the game stands."""
    view = screen.view
    if _dice_lie_fallen(screen):
        return _GO_ON
    if view.turn and not view.fall:
        return marked("Your throw had no further die that fits, so it is the bot’s turn. Wait for yours.")
    if view.stage is Stage.THROW:
        return marked("Throw again: drag over the table, away from the tower.")
    if view.stage is Stage.STACK:
        return marked("The tower counts from 1 to 6, and then from 1 again. Click the die that is lit green.")
    return marked("Wait for the dice to come to rest.")


def _throwing(screen: DiceScreen) -> str:
    if screen.view.stage is not Stage.THROW:
        return _way_to_a_die(screen)
    return marked("Be the first to get rid of your dice. To throw six, drag over the table, away from the tower.")


def _stacking(screen: DiceScreen) -> str:
    if not _aiming(screen):
        return _way_to_a_die(screen)
    return marked("Your hand sways. Move the mouse to aim; the inset shows the die from above. Click to let go.")


def _steadying(screen: DiceScreen) -> str:
    if not _aiming(screen):
        return _way_to_a_die(screen)
    return marked("This time, hold Shift to steady your hand.")


def _felling(screen: DiceScreen) -> str:
    if screen.view.fall:
        return _way_to_a_die(screen)
    if screen.readied:
        return marked("Now drag sideways from the top die. The longer the drag, the harder the push.")
    return marked("Whoever makes dice fall takes them, even out of turn. Try it: press “Push” at your seat.")


def _felled(screen: DiceScreen) -> bool:
    fall = screen.view.fall
    return fall is not None and not fall.slip and 0 in fall.takers.values()


_STEPS: list[Step[DiceScreen]] = [
    Step(marked("The goal"), _throwing, lambda screen: _did(screen, Threw)),
    Step(marked("Stacking"), _stacking, lambda screen: _did(screen, Stacked)),
    Step(
        marked("A steady hand"),
        _steadying,
        lambda screen: _aiming(screen) and screen.view.held is not None and screen.view.held.steady,
    ),
    Step(
        marked("Letting go"),
        marked("The die sways less, for as long as the yellow bar of breath lasts. Click to let go."),
        lambda screen: not _aiming(screen),
    ),
    Step(marked("Mischief"), _felling, _felled),
    Step(
        marked("Who is to blame"),
        marked("The fallen dice are outlined in the colour of the seat that takes them. Press “Slow replay (Space)”."),
        lambda screen: isinstance(screen.showing, Replay) or not _dice_lie_fallen(screen),
    ),
    Step(
        marked("The replay"),
        marked("Drag the slider to see where the tower gave way. Then press “Go on (Enter)”."),
        lambda screen: not _dice_lie_fallen(screen),
    ),
    Step(
        marked("Well done!"),
        marked("That is all there is to it. The higher the tower, the greater the risk. Press “Set up a game”."),
        None,
    ),
]
DICE_LESSON = (Chapter(_setup, _STEPS, spoilt=lambda screen: screen.view.over),)
