"""Würfelturm's moves that are made with a stroke: the throw, and a push or a puff that a seat has got ready."""

from dataclasses import dataclass

from turmbau.base.language import tr
from turmbau.play.dice import DiceView, commands, seat_name
from turmbau.play.messages import name_of
from turmbau.play.throwing import stopping_place
from turmbau.window.widgets.strokes import Stroke, caption_of


def throw_of(stroke: Stroke, count: int) -> commands.ThrowDice:
    """The dice leave the hand where the stroke starts."""
    x, y, _ = stopping_place(stroke.start.point_mm, stroke.heading_deg, stroke.strength)
    return commands.ThrowDice(count, (x, y), stroke.heading_deg, stroke.strength)


def throw_caption(stroke: Stroke) -> str:
    return caption_of(tr("Throw"), stroke)


@dataclass(frozen=True)
class Readied:
    """A seat has pressed its button, and has yet to show which way and how hard."""

    seat: int
    kind: type[commands.AimedMischief]

    def command(self, stroke: Stroke, view: DiceView) -> commands.Mischief:
        """At the tower's die on which the stroke starts, if it starts on one."""
        touched = stroke.start.piece.id if stroke.start.piece else None
        die = touched if any(each.id == touched for each in view.tower) else None
        return self.kind(stroke.strength, stroke.heading_deg, die)

    def caption(self, stroke: Stroke) -> str:
        return caption_of(tr(name_of(self.kind).capitalize()), stroke)

    def headline(self, view: DiceView) -> tuple[str, str]:
        name = seat_name(self.seat, view.seats)
        pushes = self.kind is commands.PushTower
        title = tr("{name} is about to push", name=name) if pushes else tr("{name} is about to blow", name=name)
        return title, tr("Drag for direction and strength · click or Enter: half strength · Esc: leave it")
