"""TowerBrix in a real browser."""

import numpy as np
import pytest
from browsing import PHONE, SIDEWAYS, card_texts, fits_its_screen
from builders import easy_deck

pytestmark = pytest.mark.slow


def test_two_phones_build_a_round_of_towerbrix_at_the_same_time_and_one_reloads(host, from_afar, browse):
    running = host(own_deck=easy_deck(), value=12)
    ana = browse(running.host_link, PHONE).sit("Ana")
    ben = browse(from_afar(running.link), SIDEWAYS, "de-DE").sit("<i>Ben</i>")
    assert "#" not in ana.page.url
    ana.choose("deck", "own")
    ana.press("Start the game")
    ben.press("Austeilen")
    hands = [each.until(lambda each=each: card_texts(each)) for each in (ana, ben)]
    assert hands == [[card.text for card in share] for share in running.party.game.state.shares]
    assert "<i>Ben</i>" in ana.reads

    ben.take("blue-1")
    ben.tap((60, 0, 0))
    ana.until(lambda: ana.pose("blue-1")[:2] == pytest.approx([60, 0], abs=3))
    assert "<i>Ben</i>" in ana.page.locator(".tag").all_inner_texts() and fits_its_screen(ana) and fits_its_screen(ben)
    ben.page.reload()
    ben.until(lambda: card_texts(ben) == hands[1])
    ana.until(lambda: ana.pose("blue-1")[1] < -100 and "blue-1" not in ana.section("glows"))

    top = (0, 0, 0)
    for color in ("red", "blue", "yellow", "purple"):
        ana.take(f"{color}-1")
        ben.take(f"{color}-2")
        ana.until(lambda color=color: f"{color}-2" in ana.section("glows"))
        for each, brick in ((ana, f"{color}-1"), (ben, f"{color}-2")):
            each.place(top)
            ben.until(lambda brick=brick: brick in ben.section("building")["about"])
            top = np.add(ben.pose(brick)[:3], (0, 0, 12.5)).tolist()
    assert top[2] == pytest.approx(200, abs=0.1)
    ana.until(lambda: all(seat["thumb"] for seat in ana.section("seats")))
    ana.press("Finished!")
    for count in range(sum(map(len, hands))):
        ben.until(lambda count=count: ben.section("cards")["judging"] and len(card_texts(ben)) == count)
        ben.press("Nächste Karte")
    ben.until(lambda: len(card_texts(ben)) == count + 1)
    ana.press("Go on")
    ben.until(lambda: ben.section("status")["banner"])
    assert running.party.game.view(None).result.ending.value == "won"
