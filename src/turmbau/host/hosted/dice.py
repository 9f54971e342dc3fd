"""Würfelturm at a party."""

from collections.abc import Sequence

from turmbau.hand.dice import dice_command
from turmbau.hand.gestures import Gesture
from turmbau.host.guest import Guest
from turmbau.host.hosted.base import Hosted
from turmbau.play.dice import BYSTANDER, DiceView, commands


class HostedDice(Hosted[DiceView]):
    PUT_BACK = commands.Withdraw()

    def handle(self, guest: Guest, gesture: Gesture) -> None:
        self.move(guest, dice_command(gesture, self.game.view(None)))

    def follow_up(self, guests: Sequence[Guest]) -> None:
        """A bystander who has gone declines."""
        if not self.seating.bystander_key and self.game.allows(BYSTANDER, commands.Decline()):
            self.game.submit(BYSTANDER, commands.Decline())
