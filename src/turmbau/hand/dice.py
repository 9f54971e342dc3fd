"""Würfelturm's hand: it throws, aims, pushes and blows."""

from turmbau.base.errors import IllegalMove
from turmbau.base.language import tr
from turmbau.hand.gestures import Gesture, Nudge, Stroke
from turmbau.play.dice import DiceView, commands
from turmbau.play.messages import Command
from turmbau.play.throwing import stopping_place


def dice_command(gesture: Gesture, view: DiceView) -> Command:
    match gesture:
        case Nudge():
            if not view.held:
                return commands.Aim()  # which the game refuses with its own reason
            return commands.Aim(gesture.moved(view.held.aim_mm)[:2], gesture.steady)
        case Stroke("throw"):  # the dice leave the hand where the stroke starts
            x, y, _ = stopping_place(gesture.from_mm, gesture.heading_deg, gesture.strength)
            return commands.ThrowDice(gesture.count, (x, y), gesture.heading_deg, gesture.strength)
        case Stroke("push" | "blow"):
            kind = commands.PushTower if gesture.deed == "push" else commands.BlowAtTower
            die = next((die.id for die in view.tower if die.id == gesture.piece), None)
            return kind(gesture.strength, gesture.heading_deg, die)
    raise IllegalMove(tr("take a piece into the hand first"))
