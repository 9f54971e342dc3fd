from turmbau.base.processes import AtOnce
from turmbau.games.saving import Recorder
from turmbau.games.starting import start_game
from turmbau.host import messages
from turmbau.host.adopting import adopt, vacant_folder
from turmbau.play.dice import STEADINESS_PRESETS, DiceSeat, DiceSetup
from turmbau.presentation.choices import Choices, Wish


def test_each_seat_of_an_invited_game_keeps_its_hand_in_the_next_one_until_another_is_chosen():
    hands = [STEADINESS_PRESETS[name] for name in ("shaky", "steady")]
    setup = DiceSetup([DiceSeat(name, steadiness=hand) for name, hand in zip(("Ada", "Bea"), hands, strict=True)])
    with vacant_folder() as folder:
        adopt(folder.new_party(Wish(Choices()), AtOnce()), folder, Recorder(start_game(setup, AtOnce())))
        party = folder.former_party(AtOnce())
    window = party.open_window("en")

    def next_hands(*wishes):
        for message in (messages.End(midway=True), *wishes, messages.Start()):
            party.hear(window, message)
        return [seat.steadiness for seat in party.game.state.seats]

    assert next_hands(messages.AddBot()) == [*hands, STEADINESS_PRESETS["normal"]]
    assert next_hands(messages.Choose("hand", "steady")) == [hands[1]] * 3
