"""How high a column of dice gets."""

import random
from collections.abc import Iterator, Sequence

from turmbau.geometry.overlaps import eased_scene
from turmbau.physics.episode import replay
from turmbau.play.dice import next_die, parse_steadiness, placement, sound_aim, standing
from turmbau.scene.actions import Place, Throw
from turmbau.scene.model import Scene, scene_of, standard_tray
from turmbau.scene.pieces import Piece
from turmbau.scene.samples import joint_margins_mm
from turmbau.studies.design import Case, Chart, Figure, Measure, Seen, Study, Trial, Values, sweep
from turmbau.studies.figures import label, select, told
from turmbau.studies.parameters import Parameter, hand_name, number, whole

_BY = "Builder"
_MOST_SLIPS = 10  # in a row; a hand that cannot set a die at all must end somewhere


def _cases(given: Values) -> list[Case]:
    if given["hand"]:
        return sweep(20, hand=given["hand"], friction=given["friction"])
    cases = sweep(0, error_mm=given["error_mm"], release_mm_s=given["release_mm_s"], friction=given["friction"])
    return [Case(case.values, 20 if case.values["release_mm_s"] else 1000) for case in cases]


def _missed(dice: Sequence[Piece], given: Values, rng: random.Random) -> Piece:
    die, (x, y), error_mm = next_die(f"d{len(dice) + 1}", dice, given["set"]), sound_aim(dice), given["error_mm"]
    return die.moved((rng.gauss(x, error_mm), rng.gauss(y, error_mm), die.position_mm[2]))


def _set_down(given: Values, rng: random.Random, table: Scene) -> tuple[Scene, Piece | None]:
    """The highest column that stood, and the die that felled it. Nothing moves, so statics is exact."""
    dice: list[Piece] = []
    while len(dice) < given["dice"]:
        last = _missed(dice, given, rng)
        if min(joint_margins_mm([piece.position_mm[:2] for piece in (*dice, last)], sizes=given["set"])) < 0:
            return table.with_pieces(dice).with_actions(Place(by=_BY, piece=last)), last
        dice.append(last)
    return table.with_pieces(dice), None


def _let_go(given: Values, rng: random.Random, scene: Scene) -> tuple[Scene, Piece | None]:
    while len(scene.pieces) < given["dice"]:
        last, speed = _missed(scene.pieces, given, rng), given["release_mm_s"]
        release = Throw(by=_BY, piece=last, velocity_mm_s=(rng.gauss(0, speed), rng.gauss(0, speed), 0))
        after = replay(scene, [release], engine=given["engine"]).world.scene
        if standing(after.pieces, after) < len(after.pieces):
            return scene.with_actions(release), last
        scene = after
    return scene, None


def _by_hand(given: Values, rng: random.Random, scene: Scene) -> tuple[Scene, Piece | None]:
    """As a bot does it in the game, where a die that only slips off is set again."""
    steadiness, slips = parse_steadiness(given["hand"]), 0
    while len(scene.pieces) < given["dice"] and slips < _MOST_SLIPS:
        carry, let_go = placement(_BY, f"d{len(scene.pieces) + 1}", scene.pieces, steadiness, rng, sizes=given["set"])
        after = replay(scene, [carry, let_go], engine=given["engine"]).world.scene
        if (left := standing(after.pieces, after)) < len(scene.pieces):
            # A scene file cannot hold a hand's path, so it begins when the fingers open, with all as it then moves.
            opened = replay(scene, [carry, let_go], engine=given["engine"], until=lambda _: True)
            *below, last = eased_scene(opened.world.scene).pieces
            return scene.with_pieces(below).with_actions(Place(by=_BY, piece=last)), last
        slips = slips + 1 if left == len(scene.pieces) else 0
        scene = after.with_pieces(after.pieces[:left])
    return scene, None


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    build = _by_hand if "error_mm" not in given else _let_go if given["release_mm_s"] else _set_down
    table = scene_of(given["set"], friction=given["friction"], tray=standard_tray(given["set"]))
    scene, last = build(given, rng, table)
    # The sample alternates between the last column that stood and the first that fell.
    probed = (*scene.pieces, last) if last and repeat % 2 else scene.pieces
    probe = scene.with_pieces(piece.moved(piece.position_mm) for piece in probed)  # at rest, as statics takes them
    return Trial({"height": len(scene.pieces), "goal": given["dice"]}, scene, probe)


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
