"""TowerBrix's score sheet."""

from turmbau.base.language import listing, marked, tr
from turmbau.play.bricks import RATING_STARTS, RATINGS, BrickView, Ending, match_line, result_line
from turmbau.presentation.outcome import Outcome
from turmbau.scene.model import BARE_TABLE

_ENDINGS = {
    Ending.WON: marked("won"),
    Ending.FAILED: marked("lost"),
    Ending.GAVE_UP: marked("given up"),
    Ending.FELL: marked("fell"),
}


def brick_outcome(view: BrickView) -> Outcome:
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
