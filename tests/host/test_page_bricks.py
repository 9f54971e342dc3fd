"""TowerBrix in a real browser."""

from itertools import pairwise

import numpy as np
import pytest
from browsing import LAPTOP, PHONE, SIDEWAYS, card_texts, fits_its_screen
from builders import easy_deck
from delaying import Relay
from mates import BRICKS

from turmbau.cards.decks import Card, Deck
from turmbau.play.bricks import Stage
from turmbau.play.building import PlaceHeld, Take
from turmbau.scene.rotations import LYING

pytestmark = pytest.mark.slow

_UNCOVERED = """selector => [...document.querySelectorAll(selector)].filter((each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return Math.min(width, height) >= 10 && each.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).length"""


def in_view(page, selector):
    return page.page.evaluate(_UNCOVERED, selector)


def lit(page):
    return page.page.evaluate("async () => Object.keys((await import('./table/table.js')).own.glows)")


def placed(page):
    return page.section("building")["placed"]


@pytest.mark.long
def test_three_far_phones_play_a_challenge_to_its_result_and_one_drops_out_and_comes_back(host, browse):
    running = host(mode="challenge", challenge="5", deck="own", own_deck=easy_deck())
    with Relay(running.link, 0.15, 0.03) as relay, Relay(running.link, 0.15, 0.03, seed=1) as bens_relay:
        ana = browse(relay.link, PHONE, draws=False).sit("Ana")
        ben = browse(bens_relay.link, SIDEWAYS, draws=False).sit("<i>Ben</i>")
        cem = browse(relay.link, PHONE, draws=False).sit("Cem")
        team = (ana, ben, cem)
        ana.sees("Cem")
        ana.press("Start the game")
        ana.choose("twos", "3")
        ben.choose("threes", "3")
        cem.sees("Total value: 15")
        cem.press("Deal")
        hands = [each.until(lambda each=each: card_texts(each)) for each in team]
        state = running.party.game.state
        assert hands == [[card.text for card in share] for share in state.shares] and len(state.cards) == 6

        ben.take("blue-1")
        ben.tap((60, 0, 0))
        ana.until(lambda: ana.pose("blue-1")[:2] == pytest.approx([60, 0], abs=3))
        assert "<i>Ben</i>" in ana.page.locator(".tag").all_inner_texts() and all(map(fits_its_screen, team))
        bens_relay.cut()
        ana.until(lambda: ana.pose("blue-1")[1] < -100 and "blue-1" not in ana.section("glows"))

        cem.take(BRICKS[0])
        cem.place((0, 0, 0))
        bens_relay.restore()
        ben.until(lambda: placed(ben) == BRICKS[:1])
        assert card_texts(ben) == hands[1]

        for each, (below, brick) in zip((ben, cem, *team, ana, cem), pairwise(BRICKS), strict=True):
            each.take(brick)
            each.until(lambda each=each, below=below: below in each.section("building")["about"])
            each.place(np.add(each.pose(below)[:3], (0, 0, 12.5)).tolist())
        ana.until(lambda: len(ana.section("building")["about"]) == len(BRICKS))
        assert ana.pose(BRICKS[-1])[2] == pytest.approx(187.5, abs=0.1)
        ana.press("Undo")
        ana.sees("It was made by Cem.")
        ana.press("Cancel")
        ana.until(lambda: all(seat["thumb"] for seat in ana.section("seats")))
        ana.press("Finished!")
        for count in range(len(state.cards) + 1):
            ben.until(lambda count=count: ben.section("cards")["judging"] and len(card_texts(ben)) == count)
            assert in_view(ben, ".mark") == count
            ben.press("Next card")
        ben.press("Go on")

        cem.sees("Get ready: Slap")
        cem.armed()
        heading, (x, y) = cem.camera["heading"], cem.pixel((-80, 0, 0))
        cem.drag((x, y), (x + 120, y))
        assert cem.camera["heading"] != heading
        cem.press("Get ready: Slap")
        cem.sees("Now: Slap")
        assert state.stage is Stage.FINALE
        cem.drag((x, y), (x + 160, y))
        ben.press("See the result")
        for each in team:
            each.sees("The challenge is mastered!" if state.match.won else "The challenge is lost.")
        assert state.outcome.reason == "slapped" and all(map(fits_its_screen, team))


@pytest.mark.long
def test_five_cards_are_read_on_a_phone_and_a_challenge_is_played_by_keys_alone(host, browse):
    long = "At least 1 red brick is horizontal" + " or at least 1 blue brick is horizontal" * 5
    cards = [*easy_deck().cards[:4], Card("long", long, 2)]
    running = host(mode="challenge", challenge="12", deck="own", own_deck=Deck("five", "green", tuple(cards)))
    ana = browse(running.host_link, LAPTOP, draws=False).sit("Ana")
    ana.press("Start the game")
    ana.sees("Total value: 12")
    ana.key("Enter")
    ana.until(lambda: len(card_texts(ana)) == 5)
    game, number = running.party.game, str(1 + card_texts(ana).index(long))
    for brick in BRICKS[:-1]:
        with running.party.lock:
            game.submit(0, Take(brick))
            game.submit(0, PlaceHeld((0, 0), LYING))
            game.advance()
    running.party.on_change()
    ana.until(lambda: len(placed(ana)) == 7)

    for width, height in (PHONE, SIDEWAYS, LAPTOP):
        ana.page.set_viewport_size({"width": width, "height": height})
        assert [in_view(ana, f".card {part}") for part in (".mark", "canvas", ".sentence")] == [5, 5, 5]
        ana.key(number)
        ana.sees(ana.section("cards")["cards"][int(number) - 1]["reason"])
        assert long in ana.page.inner_text(".opened") and in_view(ana, ".mark") == 5 and "red-1" in lit(ana)
        ana.key("Escape")
        assert not lit(ana) and fits_its_screen(ana)

    ana.key("n", "c")  # on the brick in the supply, which Swap leaves alone
    ana.sees("Choose two bricks of the tower to swap.")
    ana.key("n", "Enter", "n", "c")
    ana.until(lambda: ana.pose("red-2")[2] < ana.pose("red-1")[2])
    ana.key("Escape", "n", "Enter")
    ana.until(lambda: ana.section("hand")["held"] == BRICKS[-1] and ana.section("hand")["aimed"])
    ana.key("Enter")
    ana.until(lambda: len(ana.section("building")["about"]) == 8)
    ana.key("Escape")
    while game.stage is not Stage.FINALE:
        moment = ana.section("moment")
        ana.key("Space")
        ana.until(lambda moment=moment: ana.section("moment") != moment)
    ana.key("Enter", "Enter", "ArrowDown")
    assert ana.page.input_value("select[name=strength]") == "90" and game.stage is Stage.FINALE
    ana.key("s")
    ana.sees("See the result")
    assert game.state.outcome.reason == "pulled"
