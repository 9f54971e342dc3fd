"""What the kind of dice does to a column, and to a game of Würfelturm."""

import random
from collections.abc import Iterator, Sequence

from turmbau.base.sizes import DIE_STYLES, Sizes
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import DICE, EDITIONS, FEWEST_SEATS, Steadiness, aim_over, parse_steadiness, set_down
from turmbau.scene.model import Scene
from turmbau.scene.samples import dice_at
from turmbau.studies.design import Case, Chart, Figure, Measure, Seen, Study, Trial, Values, sweep
from turmbau.studies.figures import label, select, told
from turmbau.studies.parameters import Parameter, hand_name, one_of, whole
from turmbau.studies.topics.dice_game import MODELS, MOST_TURNS, played
from turmbau.studies.topics.dice_height import MOST_SLIPS, built_by_hand

_TRIALS = {"quick": 500, "simulated": 3}


def _cases(given: Values) -> list[Case]:
    lists = {name: given[name] for name in ("hand", "players", "die_style")}
    return [case for model in given["model"] for case in sweep(_TRIALS[model], model=[model], **lists)]


def _built_quickly(hand: Steadiness, rng: random.Random, sizes: Sizes) -> Scene:
    """The highest column that stood. As in the game, a die that only slips off is set again."""
    column: list[tuple[float, float]] = []
    slips = 0
    while len(column) < DICE and slips < MOST_SLIPS:
        after = set_down(column, aim_over(column), hand, rng, sizes)
        if len(after) < len(column):
            break
        column, slips = after, slips + 1 if len(after) == len(column) else 0
    return dice_at(column, sizes=sizes)


def _trial(given: Values, rng: random.Random, repeat: int) -> Trial:
    hand = parse_steadiness(given["hand"], given["set"])  # so a fitted one is the same for all kinds
    sizes, for_the_game = given["set"].with_dice(given["die_style"]), random.Random(rng.getrandbits(64))
    if given["model"] == "quick":
        column = _built_quickly(hand, rng, sizes)
    else:
        column = built_by_hand(dice_at([], sizes=sizes), hand, DICE, rng, sizes, given["engine"])
    game = played({**given, "set": sizes}, [hand] * given["players"], for_the_game)
    row = {"height": len(column.pieces), "turns": game.turns, "collapses": game.collapses}
    at_rest = column.with_pieces(piece.moved(piece.position_mm) for piece in column.pieces)
    return Trial(row | {"finished": game.winning_place is not None}, column, at_rest)


def _observe(row: Values) -> Iterator[Seen]:
    for dice in range(1, DICE + 1):
        yield Seen("survives", row["height"] >= dice, {"dice": dice})


def _findings(figures: Sequence[Figure]) -> Iterator[str]:
    for height in select(figures, "height"):
        (turns,), (collapses,) = (select(figures, measure, **height.where) for measure in ("turns", "collapses"))
        yield (
            f"With {height.where['die_style']} dice ({label(height.where, ('die_style',))}), a column reaches "
            f"{told(height)} dice, and a game takes {told(turns)} turns, with {told(collapses)} collapses."
        )
    if any(each.value < 1 for each in select(figures, "finished")):
        yield f"Some games were broken off after {MOST_TURNS} turns."


STUDY = Study(
    name="dice-kinds",
    question="How do the height of a column and the length of a game change with the kind of dice?",
    method=(
        f"In each trial one hand stacks up to {DICE} dice until the column falls, and bots with that hand play a game. "
        "All kinds get the same hand and the same random draws. The simulated model is the game as in the window, on "
        "{engine}. The quick model draws the faces, sets each die down where it would land, and lets statics say "
        "which dice fall, by the flats on which they stand."
    ),
    parameters=(
        Parameter("die_style", "The kind of dice.", one_of(DIE_STYLES), ",".join(DIE_STYLES)),
        Parameter("hand", "A preset, a height at which towers fall, or SWAY/AIM/RELEASE.", hand_name, "normal,shaky"),
        Parameter("players", "How many seats.", whole(FEWEST_SEATS, MOST_SEATS), 4),
        Parameter("edition", "de, en or fr.", one_of(EDITIONS), "de", "one"),
        Parameter("model", "quick, or simulated, which takes seconds a game.", one_of(MODELS), "quick"),
    ),
    cases=_cases,
    trial=_trial,
    measures=(
        Measure("height", f"the most dice that stood, up to {DICE}"),
        Measure("turns", "the length of a game"),
        Measure("collapses", "in a game; a die that only slips off is none"),
        Measure("finished", f"it ended within {MOST_TURNS} turns", "share"),
        Measure("survives", "the column stood at this height", "share", in_tables=False),
    ),
    observe=_observe,
    charts=(
        Chart("survival", "The chance that a column gets this high", ("survives",), "dice", "hand"),
        Chart("turns", "Turns in a game", ("turns",), panels="hand"),
    ),
    findings=_findings,
    paired=("die_style", "model"),
    sample=4,
)
