import json
import math

import pytest
from builders import STORED, named
from comparing import mean_the_same, towers
from typed_cards import ENGLISH, GERMAN

from turmbau import InputError, Scene, card, check, load_deck
from turmbau.base.language import speaking
from turmbau.cards.decks import save_deck
from turmbau.cards.meaning import evaluate
from turmbau.cards.sentences import SentenceError, read_sentence
from turmbau.cards.sentences.words import language_of, look_up
from turmbau.geometry.facts import find_facts
from turmbau.scene.rotations import LYING, Y, turn

# As typed, and then the same in other words.
SAME = {
    "Alle Steine (außer dem grauen) stehen senkrecht.": "Every yellow, purple, red or blue brick is vertical",
    "Mindestens 3 Steine (nicht rot) liegen waagerecht.": "3 or more yellow, purple, blue or grey bricks lie flat",
    "One red brick is vertical and one is horizontal.": "A red brick is vertical. A red brick is horizontal",
    "Ein roter Stein steht senkrecht, der andere liegt waagerecht.": "A red is vertical. A red is horizontal",
    "One blue brick touches the floor and one does not.": "A blue touches the floor. A blue is off the floor",
    "A red brick sits on top of a yellow brick.": "A yellow brick carries a red brick",
    "Auf dem grauen Stein liegt kein anderer Stein.": "No brick rests on the grey brick",
    "The tower contains a bridge.": "A brick rests on two bricks that do not touch each other",
    "Beide lila Steine sind auf der gleichen Höhe.": "Neither purple brick is higher than another purple brick",
    "Alle Steine, die den Boden berühren, haben dieselbe Farbe.": "At most one colour touches the floor",
    "Weder ein roter noch ein blauer Stein berührt den Boden.": "No red or blue brick is on the floor",
    "Every brick touching the floor is vertical.": "Every bottom brick is vertical",
    "Wenn ein roter Stein senkrecht steht, berührt er den Boden.": "Every vertical red brick is on the floor",
    "Ein roter und ein blauer Stein berühren sich.": "A red brick touches a blue brick",
    "Red and blue bricks never touch.": "No red brick touches a blue brick",
    "Gelb darf Blau nicht berühren.": "No yellow brick touches a blue brick",
    "Die roten und die gelben Steine stehen senkrecht.": "Every red or yellow brick is vertical",
    "Each red brick is vertical or touches the floor.": "Every horizontal or tilted red brick touches the floor",
    "Both yellow bricks touch the same red brick.": "A red brick touches both yellow bricks",
    "Jede Farbe berührt den Boden.": "All five colours touch the floor",
    "The gray brick touches all four colors.": "The grey brick touches exactly 4 colours",
    "Ein roter Stein liegt.": "A red brick is horizontal",
    "Es liegen mindestens 3 Steine.": "At least 3 bricks are horizontal",
    "Die roten Steine berühren beide den Boden.": "Both red bricks touch the floor",
    "Die roten Steine berühren alle blauen.": "Every red brick touches every blue brick",
    "The red bricks are not both vertical.": "Not both red bricks are vertical",
    "The grey brick must not be vertical or touch the floor.": "No grey is vertical. No grey is on the floor",
    "The grey brick is not vertical or touches the floor.": "Every vertical grey brick touches the floor",
    "Only the grey brick may be tilted.": "Every tilted brick is grey",
    "A brick rests on every red brick.": "No red brick carries nothing",
    "Ein Stein darf nur schräg stehen, wenn er rot ist.": "Every tilted brick is red",
    "No brick is tilted unless it is red.": "Every tilted brick is red",
    "Wenn ein Stein senkrecht steht, darf nichts auf ihm liegen.": "No brick rests on a vertical brick",
    "If a red brick touches the floor, no blue brick does.": "No red is on the floor or no blue is on the floor",
    "Wenn sich zwei Steine berühren, haben sie verschiedene Farben.": "No brick touches its own colour",
    "Der graue Stein steht senkrecht, alle anderen liegen.": "Grey is vertical. All bricks but the grey one lie flat",
    "Every colour except grey touches the floor.": "A yellow, a purple, a red and a blue brick touch the floor",
    "No red brick touches a brick except blue ones.": "Every red brick touches only blue bricks",
    "A red brick touches the floor and a blue and a grey brick are tilted": "A red is on the floor. A blue is tilted. "
    "Grey is tilted",
    "Kein Stein darf einen Stein berühren, der senkrecht steht.": "No brick touches a vertical brick",
    "Der graue Stein darf von keinem roten Stein berührt werden.": "No red brick touches the grey brick",
    "Ein roter Stein steht oder liegt auf einem blauen.": "A red brick rests on a blue brick",
    "A red brick is at least as high as every blue brick.": "A red brick is lower than no blue brick",
    "Never put a vertical brick on another vertical brick!": "No vertical brick rests on a vertical brick",
    "All bricks are vertical (grey excluded).": "Only grey bricks are horizontal or tilted",
    "A red brick (exactly one!) touches the floor.": "Exactly 1 red brick touches the floor",
    "Three or four red or blue bricks touch the floor": "At least 3 red or blue bricks touch the floor",
    "Der graue Stein berührt 2 bis 3 Steine": "Grey touches more than 1 brick. Grey touches at most 3 bricks",
    "For each colour, no more than one brick touches the floor": "The bricks on the floor have different colours",
    "Von den blauen Steinen ist einer schräg und der andere senkrecht": "A blue is tilted. A blue is vertical",
    "Achtet darauf, dass sich zwei stehende Steine nie berühren": "No vertical brick touches a vertical brick",
    "wenn ein stein schräg ist muss er blau sein": "Every tilted brick is blue",
    "Jeder Grau berührende Stein liegt flach": "No vertical or tilted brick touches the grey brick",
    "Blue bricks touch neither the floor nor each other": "No blue touches the floor. No blue touches a blue",
    "The tower is symmetric and under 15 cm high": "The tower is symmetric. The tower is lower than 150 mm",
    "Use the grey brick as a bridge": "The grey brick is a bridge",
    "There can't be more than one bridge": "At most one brick is a bridge",
    "Grey rests on neither blue nor purple": "No blue or purple brick carries the grey brick",
    "Von den roten berührt einer Blau und der andere Gelb": "One red touches a blue, and the other touches a yellow",
    "A blue brick and a red brick both rest on the grey brick": "Grey carries a blue brick and a red brick",
    "One or two bricks that touch a red brick are tilted": "Between 1 and 2 tilted bricks touch a red brick",
    "Exactly two bricks touch the floor, and they are red": "Exactly 2 touch the floor. Only reds touch the floor",
    "Genau ein Stein steht schräg, und er ist rot": "Exactly 1 brick is tilted. Every tilted brick is red",
    "Kein roter Stein liegt, aber ein blauer": "No red brick is horizontal. A blue brick is horizontal",
    "Ein roter Stein berührt den Boden und ein blauer auch": "A red and a blue brick touch the floor",
    "Grau ist höher als ein roter und ein blauer Stein": "Grey is higher than a red. Grey is higher than a blue",
    "Der graue Stein liegt auf einer Brücke": "A bridge carries the grey brick",
    "There is exactly one bridge and it is yellow": "There is exactly 1 bridge. Every bridge is yellow",
    "Grey touches two bricks of the same colour": "Two bricks of the same colour touch the grey brick",
    "Exactly one red brick is vertical, the other is tilted": "A red brick is vertical. A red brick is tilted",
    "2 bricks (or more) are tilted.": "At least 2 bricks are tilted",
}
REMARKS = ["good luck!", "not easy", "3 points", "A15", "Omas Lieblingskarte", "any colour", "Tipp: klein anfangen"]
NO_REMARKS = [
    "the grey one may lie",
    "in the middle",
    "edges count",
    "not green",
    "if possible",
    "nicht unbedingt alle",
    "± 5 mm",
    "Hinweis: Grau darf liegen",
    "end to end",
    "in a circle",
    "versetzt",
    "not on level 2",
    "note: they face north",
    "i.e. like a pyramid",
    "easy, if staggered",
    "any colour, crosswise",
]
# The text, the word at fault, and what is offered.
OFFERS = [
    (
        "A purple brick is below a red brick.",
        "below",
        "At least 1 purple brick is lower than a red brick.",
        "At least 1 purple brick carries a red brick.",
    ),
    (
        "red is next to blue",
        "next to",
        "At least 1 red brick touches a blue brick.",
        "Every red brick touches a blue brick.",
    ),
    (
        "Unter dem grauen Stein liegt ein roter Stein.",
        "Unter",
        "Der graue Stein liegt höher als ein roter Stein.",
        "Der graue Stein liegt auf einem roten Stein.",
    ),
    ("The tower is 13 cm high.", "13", "The tower is exactly 13 cm high.", "The tower is at least 13 cm high."),
    (
        "No red brick touches another",
        "another",
        "The red bricks do not touch each other.",
        "No red brick touches another brick.",
    ),
    ("A red brick touches a brick that is vertical and touches the floor", "and"),
    ("A red brick touches a red brick and another red brick", "another"),
    ("The vertical bricks are not the same colour", "are"),
    ("All bricks lie flat except the grey one, which stands", "which"),
    ("The red bricks, which touch the floor, are vertical", "which"),
    ("Exactly one brick is tilted, which is red", "which"),
    ("All bricks except the grey one touch the floor, and it is vertical", "it"),
    (
        "Der Turm darf höchstens drei Steine hoch sein",
        "Steine",
        "Der Turm hat höchstens 3 Ebenen.",
        "Der Turm ist höchstens so hoch wie 3 senkrechte Steine.",
        "Der Turm ist höchstens so hoch wie 3 waagerechte Steine.",
    ),
    (
        "Blue may only rest on red",
        "only",
        "Blue may only rest on red and not on the floor",
        "Blue may only rest on red or on the floor",
    ),
    ("A tilted brick is against a red one", "against", "At least 1 tilted brick touches a red brick."),
    ("Three red bricks are vertical", "Three"),
    ("The red brick is red", "The"),
    ("Either unless the tower is symmetric", "Either"),
    ("No brick is in the middle", "middle"),
]


@pytest.mark.slow
@pytest.mark.parametrize("text", ENGLISH | GERMAN)
def test_a_typed_card_means_what_its_author_meant(text):
    condition, meant = read_sentence(text), (ENGLISH | GERMAN)[text]
    verdicts = [bool(meant(bricks)) for _, bricks in towers()]
    met, missed = ([at for at, holds in enumerate(verdicts) if holds == wanted] for wanted in (True, False))
    assert met and missed
    for at in met[:150] + missed[:150]:
        assert evaluate(condition, towers()[at][0]).holds == verdicts[at]


@pytest.mark.parametrize("text", SAME)
def test_two_ways_to_say_it_mean_the_same(text):
    assert mean_the_same(read_sentence(text), read_sentence(SAME[text]))


def refusal(text):
    with pytest.raises(SentenceError) as caught:
        read_sentence(text)
    return caught.value


@pytest.mark.parametrize("remark", REMARKS)
def test_a_plain_remark_is_skipped(remark):
    assert read_sentence(f"All bricks are vertical ({remark}).") == read_sentence("All bricks are vertical.")


@pytest.mark.parametrize("words", NO_REMARKS)
def test_other_brackets_are_refused_unless_they_are_braces(words):
    error = refusal(f"All bricks are vertical ({words}).")
    assert error.word.startswith("(") and not error.suggestions
    assert read_sentence(f"All bricks are vertical {{{words}}}.") == read_sentence("All bricks are vertical.")


@pytest.mark.parametrize("case", OFFERS, ids=lambda case: case[0])
def test_an_unclear_card_is_offered_its_readings_or_nothing(case):
    error = refusal(case[0])
    assert (error.word, *error.suggestions) == case[1:]


@pytest.mark.slow
@pytest.mark.parametrize("text", ENGLISH | GERMAN)
def test_a_suggestion_keeps_each_colour_number_and_negation(text):
    def told(sentence):
        words = look_up(sentence, language_of(sentence))
        return {word.value for word in words if word.kind in ("COLOR", "NUMBER")} | {
            "negation" for word in words if word.kind in ("NO", "NOT", "NEITHER")
        }

    words = text.split()
    for at, word in enumerate(words):
        for replacement in ("", "banana", word[:-1]):
            damaged = " ".join([*words[:at], replacement, *words[at + 1 :]])
            try:
                read_sentence(damaged)
            except SentenceError as error:
                assert all(told(damaged) <= told(offer) for offer in error.suggestions), damaged


@pytest.mark.parametrize(("lean_deg", "rests"), [(30, False), (44.9, False), (45, True), (45.1, True), (57, True)])
def test_a_leaning_brick_rests_on_an_edge_that_pushes_it_within_45_degrees_of_straight_up(lean_deg, rests):
    # Its underside passes through the top edge of a lying brick, and that edge pushes at 90° less the lean.
    sin, cos = math.sin(math.radians(lean_deg)), math.cos(math.radians(lean_deg))
    leaning = named("blue-1", (-25 * sin / cos + 25 * sin - 12.5 * cos, 0, 25 * cos + 12.5 * sin), turn(Y, lean_deg))
    facts = find_facts([named("red-1", (25, 0, 12.5), LYING), leaning])
    assert facts.pieces["blue-1"].touches == ("red-1",)
    assert facts.supports == {"red-1": [], "blue-1": ["red-1"] * rests}


@pytest.mark.parametrize(("gap_mm", "why"), [(0.4, "no gap"), (0.6, "a gap")])
def test_a_bridge_needs_two_supports_that_do_not_touch(gap_mm, why):
    posts = [named(f"red-{n}", (side * (12.5 + gap_mm / 2), 0, 25)) for n, side in ((1, -1), (2, 1))]
    scene = Scene([*posts, named("blue-1", (0, 0, 62.5), LYING)])
    (verdict,) = check(scene, ["A blue brick is a bridge"]).cards
    assert verdict.holds == (why == "a gap")
    assert verdict.why == f"blue-1 rests on 2 bricks (red-1 and red-2) with {why}"
    with speaking("de"):
        assert check(scene, ["A blue brick is a bridge"]).cards[0].why.startswith("blau-1 liegt auf 2 Steinen")


def test_layers_are_counted_along_the_longest_chain_of_resting_bricks():
    lying = [named(f"blue-{n}", (0, 0, 25 * n - 12.5), LYING) for n in (1, 2)]
    scene = Scene([*lying, named("red-1", (37.5, 0, 25)), named("yellow-1", (25, 0, 62.5), LYING)])
    verdicts = check(scene, [f"The tower has exactly {count} layers" for count in (2, 3, 4)], static=True).cards
    assert [verdict.holds for verdict in verdicts] == [False, True, False]


def test_bricks_that_only_graze_do_not_rest_on_each_other_even_by_the_house_rule():
    pieces = [named("red-1", (0, 0, 25)), named("blue-1", (25, 0, 75))]
    assert find_facts(pieces, grazing_touches=True).supports == {"red-1": [], "blue-1": []}


# As stored, as it is taken now, and the last version of decks that may hold it.
FORMERLY = [
    ("All bricks are vertical (the grey one may lie).", "All bricks are vertical {the grey one may lie}.", 1),
    ("No red brick touches another.", "No red brick touches another brick.", 1),
    ("No brick lies (end to end) (sorry)", "No brick lies {end to end} (sorry)", 2),
    ("Every blue rests only on red bricks.", "Every blue rests only on red bricks or on the floor.", 2),
    ("Grey touches only reds and the floor", "Grey touches only reds and touches the floor", 2),
    ("Grey touches no red brick or a blue one", "Grey touches no red brick or touches a blue one", 2),
    ("A red brick may touch at most 1 brick", "some red brick may touch at most 1 brick", 2),
    ("Gelb darf Blau nicht berühren (wie ein T)", "Gelb darf Blau nicht berühren {wie ein T}", 2),
]


@pytest.mark.parametrize(("stored", "taken", "last_version"), FORMERLY)
def test_an_unclear_card_opens_with_a_warning_in_the_decks_that_could_hold_it(tmp_path, stored, taken, last_version):
    def deck_of(version):
        cards = [{"id": "X1", "value": 2, "text": stored}]
        record = {"format": "turmbau-deck", "version": version, "bricks": "pink", "cards": cards}
        (tmp_path / "deck.json").write_text(json.dumps(record))
        return load_deck(tmp_path / "deck.json")

    for version in range(1, last_version + 1):
        with pytest.warns(UserWarning, match="It is taken as"):
            deck = deck_of(version)
        assert deck.cards[0].text == taken
    save_deck(deck, tmp_path / "again.json")
    assert load_deck(tmp_path / "again.json") == deck
    with pytest.raises(InputError, match=r"card .X1.: text: "):
        deck_of(last_version + 1)


def test_the_stored_deck_of_version_2_opens():
    deck = load_deck(STORED / "deck-2.json")
    assert card("X1", deck).sentence() == "Every brick that is not grey is vertical."
    assert card("X2", deck).sentence("de") == "Es gibt mindestens 1 Brücke."


def test_the_stored_deck_of_version_3_opens():
    deck = load_deck(STORED / "deck-3.json")
    assert card("X1", deck).sentence() == "Every yellow brick touches only yellow bricks."
    assert card("X2", deck).sentence("de") == "Der Turm hat mindestens 3 Ebenen."
