"""How a game came out, as the result screen shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from turmbau.base.language import listing, marked, tr
from turmbau.play.bricks import RATING_STARTS, RATINGS, BrickView, Ending, match_line, result_line
from turmbau.play.dice import DiceView, Stacked, Took
from turmbau.scene.model import BARE_TABLE, Scene

_ENDINGS = {
    Ending.WON: marked("won"),
    Ending.FAILED: marked("lost"),
    Ending.GAVE_UP: marked("given up"),
    Ending.FELL: marked("fell"),
}


@dataclass(frozen=True)
class Outcome:
    game: str
    title: str
    line: str
    tower: Scene
    sheet: Sequence[Sequence[str]]
    """The score sheet or the standings; the first row is its headings."""
    bold_row: int | None = None
    stars: str = ""
    note: str = ""


def outcome_of(view: DiceView | BrickView) -> Outcome:
    return _standings(view) if isinstance(view, DiceView) else _team_result(view)


def _standings(view: DiceView) -> Outcome:
    def line(index: int) -> tuple[str, ...]:
        seat = view.seats[index]
        place = 1 + sum(other.dice < seat.dice or number == view.winner != index for number, other in seats)
        stacked = sum(isinstance(event, Stacked) and event.seat == index for event in view.events)
        collapses = sum(isinstance(event, Took) and event.seat == index for event in view.events)
        return (f"{place}. {seat.name}", str(seat.dice), str(stacked), str(collapses))

    seats = list(enumerate(view.seats))
    order = sorted(range(len(seats)), key=lambda index: (index != view.winner, view.seats[index].dice))
    return Outcome(
        "Würfelturm",
        tr("{winner} wins!", winner=view.seats[order[0]].name),
        tr(
            "Turns: {turns} · collapses: {collapses} · dice in the tower: {height}",
            turns=view.turns,
            collapses=view.collapses,
            height=len(view.tower),
        ),
        view.table.resting.with_pieces(view.tower),
        [(tr("Player"), tr("Dice left"), tr("Stacked"), tr("Collapses")), *map(line, order)],
        bold_row=1,
    )


def _team_result(view: BrickView) -> Outcome:
    scored = view.mode in ("base", "solo")
    team = tr("Played by {names}", names=listing([seat.name for seat in view.seats]))
    if view.rating:
        title, line = tr(RATINGS[view.rating - 1]), _rating_line(view.score, view.rating)
    elif view.challenge and view.result:
        title, line = match_line(view), result_line(view.result, view.open_cards)
    else:
        title, line = tr("Well built!") if view.won else tr("Not this time"), match_line(view)
    sheet = _score_sheet(view) if scored else _rounds(view)
    return Outcome(
        f"TowerBrix · {view.challenge.name}" if view.challenge else "TowerBrix",
        title,
        line,
        BARE_TABLE.with_pieces(view.signals[-1].tower),  # as it was judged, before any slap
        sheet,
        bold_row=len(sheet) - 1 if scored else None,
        stars="★" * view.rating + "☆" * (len(RATINGS) - view.rating) if view.rating else "",
        note=team,
    )


def _rating_line(score: int, rating: int) -> str:
    if rating == len(RATINGS):
        return tr("{score} points: the highest rating.", score=score)
    told = marked("{score} points. From {start}, you are {title}.")
    return tr(told, score=score, start=RATING_STARTS[rating - 1], title=tr(RATINGS[rating]))


def _round_numbers(view: BrickView) -> list[str]:
    """A round that is not won is played again, under its number."""
    wins = [attempt.ending is Ending.WON for attempt in view.attempts]
    return [str(1 + sum(wins[:index])) for index in range(len(wins))]


def _rounds(view: BrickView) -> list[tuple[str, ...]]:
    rows = [
        (number, str(attempt.mix.cards), str(attempt.mix.total), tr(_ENDINGS[attempt.ending]))
        for number, attempt in zip(_round_numbers(view), view.attempts, strict=True)
    ]
    return [(tr("Round"), tr("Cards"), tr("Value"), tr("Result")), *rows]


def _score_sheet(view: BrickView) -> list[tuple[str, ...]]:
    rows = [
        (number, str(attempt.mix.total), f"+{attempt.points - attempt.mix.total}", str(attempt.points))
        if attempt.ending is Ending.WON
        else (number, str(attempt.mix.total), "", tr(_ENDINGS[attempt.ending]))
        for number, attempt in zip(_round_numbers(view), view.attempts, strict=True)
    ]
    return [(tr("Round"), tr("Value"), tr("Bonus"), tr("Points")), *rows, (tr("Total"), "", "", str(view.score))]
