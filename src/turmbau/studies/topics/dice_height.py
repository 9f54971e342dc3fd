"""How high a column of dice gets."""

import random
from collections.abc import Iterator, Sequence

from turmbau.base.sizes import Sizes
from turmbau.geometry.overlaps import eased_scene
from turmbau.physics.episode import replay
from turmbau.play.dice import Steadiness, aim_over, balanced, next_die, parse_steadiness, placement, sound_aim, standing
from turmbau.scene.actions import Place, Throw
from turmbau.scene.model import Scene, scene_of, standard_tray
from turmbau.scene.samples import dice_at
from turmbau.studies.design import Case, Chart, Figure, Measure, Seen, Study, Trial, Values, sweep
from turmbau.studies.figures import label, select, told
from turmbau.studies.parameters import Parameter, hand_name, number, whole

_BY = "Builder"
MOST_SLIPS = 10  # in a row; a hand that cannot set a die at all must end somewhere


def _cases(given: Values) -> list[Case]:
    if given["hand"]:
        return sweep(20, hand=given["hand"], friction=given["friction"])
    cases = sweep(0, error_mm=given["error_mm"], release_mm_s=given["release_mm_s"], friction=given["friction"])
    return [Case(case.values, 20 if case.values["release_mm_s"] else 1000) for case in cases]


def _missed(aim_mm: Sequence[float], given: Values, rng: random.Random) -> tuple[float, float]:
    return rng.gauss(aim_mm[0], given["error_mm"]), rng.gauss(aim_mm[1], given["error_mm"])


def _set_down(given: Values, rng: random.Random, table: Scene) -> Scene:
    """The highest column that stood, with the action that felled it. Nothing moves, so statics is exact."""
    places: list[tuple[float, float]] = []
    while len(places) < given["dice"]:
        places.append(_missed(aim_over(places), given, rng))
        if balanced(places, given["set"]) < len(places):
            *below, last = dice_at(places, sizes=given["set"]).pieces
            return table.with_pieces(below).with_actions(Place(by=_BY, piece=last))
    return table.with_pieces(dice_at(places, sizes=given["set"]).pieces)


def _let_go(given: Values, rng: random.Random, scene: Scene) -> Scene:
    while len(dice := scene.pieces) < given["dice"]:
        die, speed = next_die(f"d{len(dice) + 1}", dice, given["set"]), given["release_mm_s"]
        last = die.moved((*_missed(sound_aim(dice), given, rng), die.position_mm[2]))
        release = Throw(by=_BY, piece=last, velocity_mm_s=(rng.gauss(0, speed), rng.gauss(0, speed), 0))
        after = replay(scene, [release], engine=given["engine"]).world.scene
        if standing(after.pieces, after) <= len(dice):
            return scene.with_actions(release)
        scene = after
    return scene


def _by_hand(given: Values, rng: random.Random, scene: Scene) -> Scene:
    hand = parse_steadiness(given["hand"], given["set"])
    return built_by_hand(scene, hand, given["dice"], rng, given["set"], given["engine"])


def built_by_hand(scene: Scene, hand: Steadiness, most: int, rng: random.Random, sizes: Sizes, engine: str) -> Scene:
    """As a bot does it in the game, where a die that only slips off is set again."""
    slips = 0
    while len(dice := scene.pieces) < most and slips < MOST_SLIPS:
        actions = placement(_BY, dice, sound_aim(dice), hand, rng, sizes)
        after = replay(scene, actions, engine=engine).world.scene
        if (left := standing(after.pieces, after)) < len(dice):
            # A scene file cannot hold a hand's path, so it begins when the fingers open, with all as it then moves.
            opened = replay(scene, actions, engine=engine, until=lambda _: True)
            *below, last = eased_scene(opened.world.scene).pieces
            return scene.with_pieces(below).with_actions(Place(by=_BY, piece=last))
        slips = slips + 1 if left == len(dice) else 0
        scene = after.with_pieces(after.pieces[:left])
    return scene


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    build = _by_hand if "error_mm" not in given else _let_go if given["release_mm_s"] else _set_down
    scene = build(given, rng, scene_of(given["set"], friction=given["friction"], tray=standard_tray(given["set"])))
    # The sample alternates between the last column that stood and the first that fell.
    felling = [action.piece for action in scene.actions if isinstance(action, Place | Throw) and repeat % 2]
    at_rest = (piece.moved(piece.position_mm) for piece in (*scene.pieces, *felling))  # as statics takes them
    return Trial({"height": len(scene.pieces), "goal": given["dice"]}, scene, scene.with_pieces(at_rest))


def _observe(row: Values) -> Iterator[Seen]:
    for dice in range(1, row["goal"] + 1):
        yield Seen("survives", row["height"] >= dice, {"dice": dice})


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    heights = sorted(select(figures, "height"), key=lambda figure: -figure.value)
    yield f"Columns get highest with {label(heights[0].where)}: {told(heights[0])} dice on average."
    if len(heights) > 1:
        yield f"They stay lowest with {label(heights[-1].where)}: {told(heights[-1])}."
    if select(figures, "height", release_mm_s=0):
        yield "With a release speed of 0 nothing slides, so there friction plays no part."


STUDY = Study(
    name="dice-height",
    question="How high does a column of dice get?",
    method=(
        "Each die is aimed at the top one, a fifth of the way back towards the foot, and misses by a normal error "
        "along each axis. Set down at rest, the column is judged by statics in closed form. Let go with a sideways "
        "speed, or held by one of the game's hands, it is simulated until it rests."
    ),
    parameters=(
        Parameter("error_mm", "The standard deviation of a placement.", number(0, 10), "1.5,2,3"),
        Parameter("release_mm_s", "That of a die's sideways speed as it is let go.", number(0, 500), "0,100"),
        Parameter("friction", "Between any two things.", number(0, 5), "0.2,0.5"),
        Parameter("hand", "The game's hands, in place of error and release: a preset, or SWAY/AIM/RELEASE.", hand_name),
        Parameter("dice", "How many dice there are to stack.", whole(1, 30), 21, "one"),
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure("height", "the most dice that stood, up to all there are"),
        Measure("survives", "the column stood at this height", "share"),
    ),
    observe=_observe,
    charts=(Chart("survival", "The chance that a column gets this high", ("survives",), "dice", "error_mm"),),
    findings=_findings,
    paired=("friction",),
    sample=4,
)
