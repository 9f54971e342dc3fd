"""Würfelturm's standings."""

from turmbau.base.language import tr
from turmbau.play.dice import DiceView, Stacked, Took
from turmbau.presentation.outcome import Outcome


def dice_outcome(view: DiceView) -> Outcome:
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
