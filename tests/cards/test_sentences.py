import pytest
from card_strategies import CONTACTS, RELATIONS, narrowed_clauses
from comparing import mean_the_same
from hypothesis import given, settings
from hypothesis import strategies as st
from typed_cards import ENGLISH, GERMAN

from turmbau.base.errors import InputError
from turmbau.base.language import LANGUAGES
from turmbau.cards.conditions import (
    BOTH,
    EVERY,
    NO,
    SOME,
    AllOf,
    Amount,
    AnyOf,
    Bricks,
    Compare,
    Count,
    Height,
    Is,
    Not,
    OneTower,
    Related,
    Symmetric,
    Total,
    TouchesColors,
    TouchesOwnColor,
)
from turmbau.cards.sentences import SentenceError, read_sentence, write_sentence
from turmbau.cards.sentences.vocabulary import vocabulary
from turmbau.cards.sentences.writing import sayable
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS

ANY = Bricks()
YELLOW, PURPLE, RED, BLUE, GREY = (Bricks((color,)) for color in ("yellow", "purple", "red", "blue", "grey"))
VERTICAL, HORIZONTAL, TILTED = (Bricks(orientations=(name,)) for name in ("vertical", "horizontal", "tilted"))
TOP, BOTTOM = Bricks(level="topmost"), Bricks(level="bottom")
NOT_RED = Bricks(("yellow", "purple", "blue", "grey"))


def at_least(number):
    return Amount("at_least", number)


def at_most(number):
    return Amount("at_most", number)


def exactly(number):
    return Amount("exactly", number)


def touches(amount, bricks=ANY):
    return Related("touches", amount, bricks)


# Each condition, how it prints in English and in German, and then other ways to say it.
SAYINGS = {
    Count(SOME, RED, touches(BOTH, PURPLE)): [
        "At least 1 red brick touches both purple bricks.",
        "Mindestens 1 roter Stein berührt beide lila Steine.",
        "Mindestens  \n\n1 roter Stein \n\nberührt beide \n\nlila Steine.",
        "some red touches both purples",
        "One of the red blocks touches both of the purple ones!",
        "Einer der beiden roten Steine berührt die beiden lilanen Steine",
    ],
    Count(SOME, RED, touches(exactly(1))): [
        "At least 1 red brick touches exactly 1 brick.",
        "Mindestens 1 roter Stein berührt genau 1 Stein.",
        "Mindestens\n1 roter Stein \nberührt nur \n\n1 Stein.",
        "some red touches exactly one brick",
        "At least one red brick touches exactly 1 brick.",
        "A red piece touches only one other piece",
        "mind. ein roter stein beruehrt nur einen einzigen stein",
    ],
    Count(NO, YELLOW, touches(SOME, RED)): [
        "No yellow brick touches a red brick.",
        "Kein gelber Stein berührt einen roten Stein.",
        "Kein gelber  \n\nStein berührt  \n\neinen roten \nStein.",
        "no yellow touches a red",
        "There is no yellow brick that touches a red brick",
        "Es gibt keinen gelben Stein, der einen roten Stein berührt",
        "NO YELLOW STONE TOUCHES ANY RED STONE",
        "None of the yellow bricks is touching a red one",
        "No yellow brick may touch a red brick",
        "Yellow and red bricks do not touch each other",
        "Gelbe und rote Steine dürfen sich nicht berühren",
        "Kein gelber Stein darf einen roten Stein be-\nrühren",
    ],
    Count(at_least(3), ANY, Is(HORIZONTAL)): [
        "At least 3 bricks are horizontal.",
        "Mindestens 3 Steine liegen waagerecht.",
        "Mindestens \n3 Steine liegen \n\nwaagerecht.",
        "at least three are horizontal",
        "3 or more bricks are lying",
        "3+ bricks lie flat",
        "three bricks or more are lying down",
        "More than two bricks must be horizontal",
        "Mehr als zwei Steine liegen waagrecht",
        "Drei oder mehr Steine müssen waagerecht liegen",
    ],
    Count(at_least(2), ANY, Is(TILTED)): [
        "At least 2 bricks are tilted.",
        "Mindestens 2 Steine stehen schräg.",
        "Mindestens \n2 Steine stehen\n\nschräg.",
        "at least two are tilted",
        "Wenigstens zwei Klötze sind schraeg",
        "Mehrere Steine stehen schief",
    ],
    Count(NO, BLUE, Is(BOTTOM)): [
        "No blue brick touches the floor.",
        "Kein blauer Stein berührt den Boden.",
        "Kein blauer \nStein berührt \nden Boden.",
        "no blue touches the floor",
        "No blue block is on the ground",
        "“No blue piece touches the table.”",
        "Am Boden liegt kein blauer Stein",
        "Kein blauer Stein steht auf dem Tisch",
    ],
    Count(EVERY, TOP, Is(Bricks(("purple", "red")))): [
        "The topmost brick is purple or red.",
        "Der oberste Stein ist lila oder rot.",
        "Der oberste Stein \nist lila oder rot.\n(Falls mehrere Steine oben \ngleich hoch sind, müssen \n"
        "alle lila oder rot sein.)",
        "every topmost brick is purple or red",
        "The top brick is either red or purple",
        "The brick on top is red or purple",
        "Only purple or red bricks are topmost",
        "Ganz oben sind nur rote oder lila Steine",
    ],
    Count(SOME, VERTICAL, touches(exactly(4))): [
        "At least 1 vertical brick touches exactly 4 bricks.",
        "Mindestens 1 senkrechter Stein berührt genau 4 Steine.",
        "Mindestens \n\n1 senkrechter Stein \n\nberührt genau \n\n4 Steine.",
        "some vertical brick touches exactly four bricks",
        "An upright brick touches exactly four others",
    ],
    Count(SOME, PURPLE, touches(at_least(2), HORIZONTAL)): [
        "At least 1 purple brick touches at least 2 horizontal bricks.",
        "Mindestens 1 lila Stein berührt mindestens 2 waagerechte Steine.",
        "Mindestens \n\n1 lila Stein berührt \n\n2 oder mehr \n\nwaagerechte\n\nSteine.",
        "some purple touches two or more horizontal bricks",
        "A purple brick touches more than one lying brick",
    ],
    Count(NO, RED, touches(SOME, HORIZONTAL)): [
        "No red brick touches a horizontal brick.",
        "Kein roter Stein berührt einen waagerechten Stein.",
        "Kein roterStein berührt einen waagerechtenStein.",
        "no red touches a horizontal brick",
    ],
    Count(EVERY, BLUE, touches(SOME, RED)): [
        "Every blue brick touches a red brick.",
        "Jeder blaue Stein berührt einen roten Stein.",
        "Jeder blaue Stein berührt mindestens einen roten \nStein",
        "every blue touches a red",
        "Each of the blue bricks has to touch at least one red brick",
        "All blue bricks are touched by a red brick",
    ],
    Count(exactly(3), ANY, Is(HORIZONTAL)): [
        "Exactly 3 bricks are horizontal.",
        "Genau 3 Steine liegen waagerecht.",
        "exactly three are horizontal",
        "Exactly 3 bricks lie horizontally",
        "Nur drei Steine sind waagerecht",
    ],
    Count(EVERY, YELLOW, Is(VERTICAL)): [
        "Every yellow brick is vertical.",
        "Jeder gelbe Stein steht senkrecht.",
        "all yellows are vertical",
        "The yellow bricks stand upright",
        "Yellow bricks are standing",
        "Alle gelben Steine stehen senkrecht",
        "Die gelben stehen hochkant",
    ],
    Count(SOME, RED, Is(BOTTOM)): [
        "At least 1 red brick touches the floor.",
        "Mindestens 1 roter Stein berührt den Boden.",
        "some red touches the floor",
        "Ein roter Stein liegt ganz unten",
    ],
    Count(NO, Bricks(("purple", "red")), Is(BOTTOM)): [
        "No purple or red brick touches the floor.",
        "Kein lila oder roter Stein berührt den Boden.",
        "Neither red nor purple bricks touch the floor",
    ],
    Count(at_most(2), ANY, Is(BOTTOM)): [
        "At most 2 bricks touch the floor.",
        "Höchstens 2 Steine berühren den Boden.",
        "At most 2 bricks on the floor.",
        "Fewer than three bricks touch the ground",
        "No more than 2 bricks are on the table",
        "Höchstens zwei Steine berühren den Boden",
        "Maximal 2 Steine des Turms dürfen den Boden berühren.",
        "max. 2 Steine am Boden",
        "Es berühren weniger als 3 Steine den Boden",
    ],
    Count(exactly(1), ANY, Is(BOTTOM)): [
        "Exactly 1 brick touches the floor.",
        "Genau 1 Stein berührt den Boden.",
        "Only 1 on the floor.",
        "Nur 1 Stein des Turms darf den Boden berühren.",
    ],
    Count(EVERY, BOTTOM, Is(RED)): [
        "Every brick on the floor is red.",
        "Jeder Stein am Boden ist rot.",
        "The bottom brick is red",
        "Only red bricks touch the floor",
        "Every brick that touches the floor is red",
        "Der unterste Stein ist rot",
        "Alle Steine, die den Boden berühren, sind rot",
        "Nur rote Steine berühren den Boden",
    ],
    Count(SOME, BLUE, touches(NO, NOT_RED)): [
        "At least 1 blue brick touches only red bricks.",
        "Mindestens 1 blauer Stein berührt nur rote Steine.",
        "A blue brick touches no yellow, purple, blue, or grey brick",
        "Ein blauer Stein berührt nur rote Steine",
    ],
    Count(NO, NOT_RED, touches(SOME, GREY)): [
        "No yellow, purple, blue or grey brick touches the grey brick.",
        "Kein gelber, lila, blauer oder grauer Stein berührt den grauen Stein.",
        "Only red bricks touch the gray brick",
    ],
    Count(SOME, GREY, touches(SOME, Bricks(("red", "blue")))): [
        "The grey brick touches a red or blue brick.",
        "Der graue Stein berührt einen roten oder blauen Stein.",
        "The gray brick touches a red or a blue brick",
        "The grey one touches a blue brick or a red brick",
    ],
    Count(SOME, GREY, Is(BOTTOM), negated=True): [
        "The grey brick does not touch the floor.",
        "Der graue Stein berührt nicht den Boden.",
        "The grey brick isn’t touching the floor",
        "The grey brick is off the ground",
        "Der graue Stein darf den Boden nicht berühren",
    ],
    Count(NO, RED, touches(SOME, RED)): [
        "The red bricks do not touch each other.",
        "Die roten Steine berühren sich nicht.",
        "No two red bricks touch",
        "The reds don't touch one another",
        "No red brick touches another red brick",
    ],
    Count(EVERY, RED, touches(SOME, RED)): [
        "Every red brick touches another red brick.",
        "Jeder rote Stein berührt einen anderen roten Stein.",
        "The red bricks touch each other",
        "Die roten Steine berühren einander",
    ],
    Count(BOTH, RED, touches(exactly(2))): [
        "Both red bricks touch exactly 2 bricks.",
        "Beide roten Steine berühren genau 2 Steine.",
        "Die beiden roten Steine berühren jeweils genau zwei andere Steine",
    ],
    Count(BOTH, RED, Is(TOP), negated=True): [
        "Neither red brick is at the top.",
        "Keiner der beiden roten Steine ist ganz oben.",
        "Neither of the reds is topmost",
    ],
    Count(EVERY, BOTTOM, Is(Bricks(("red", "blue"))), negated=True): [
        "The bricks on the floor are neither red nor blue.",
        "Die Steine am Boden sind weder rot noch blau.",
        "Every bottom brick is neither red nor blue",
    ],
    Count(NO, ANY, touches(at_least(4))): [
        "No brick touches 4 or more bricks.",
        "Kein Stein berührt 4 oder mehr Steine.",
        "No brick touches more than 3 other bricks",
    ],
    Count(NO, ANY, TouchesOwnColor()): [
        "No brick touches a brick of its own colour.",
        "Kein Stein berührt einen Stein seiner eigenen Farbe.",
        "No brick touches another brick of the same color",
        "No brick touches its own colour",
        "No two bricks of the same colour touch each other",
        "Gleichfarbige Steine berühren sich nicht",
        "Kein Stein berührt einen Stein der gleichen Farbe",
    ],
    Count(SOME, ANY, TouchesColors(at_least(3))): [
        "At least 1 brick touches bricks of at least 3 different colours.",
        "Mindestens 1 Stein berührt Steine in mindestens 3 verschiedenen Farben.",
        "Some brick touches three or more colors",
        "Ein Stein berührt mindestens drei verschiedene Farben",
    ],
    Count(SOME, YELLOW, Related("higher", EVERY, BLUE)): [
        "At least 1 yellow brick is higher than every blue brick.",
        "Mindestens 1 gelber Stein liegt höher als jeder blaue Stein.",
        "A yellow brick is higher than every blue brick",
        "Ein gelber Stein ist höher als alle blauen Steine",
    ],
    Count(NO, RED, Related("lower", SOME, BLUE)): [
        "No red brick is lower than a blue brick.",
        "Kein roter Stein liegt tiefer als ein blauer Stein.",
        "No red is lower than any blue",
    ],
    Count(EVERY, TOP, touches(SOME, RED)): [
        "The topmost brick touches a red brick.",
        "Der oberste Stein berührt einen roten Stein.",
    ],
    Count(SOME, RED, Is(Bricks(orientations=("vertical",), level="bottom"))): [
        "At least 1 red brick is a vertical brick on the floor.",
        "Mindestens 1 roter Stein ist ein senkrechter Stein am Boden.",
        "A red brick is vertical and touches the floor",
        "Ein roter Stein steht senkrecht auf dem Boden",
    ],
    Count(SOME, Bricks(("red",), ("vertical",)), touches(SOME, BLUE)): [
        "At least 1 vertical red brick touches a blue brick.",
        "Mindestens 1 senkrechter roter Stein berührt einen blauen Stein.",
        "A red brick stands upright and touches a blue brick",
    ],
    Compare(VERTICAL, "as_many", HORIZONTAL): [
        "There are as many vertical as horizontal bricks.",
        "Es gibt genauso viele senkrechte wie waagerechte Steine.",
        "as many vertical as horizontal",
        "There are as many vertical bricks as horizontal ones",
        "The tower has the same number of upright and lying bricks",
        "Es gibt gleich viele senkrechte und waagerechte Steine",
    ],
    Compare(VERTICAL, "more", HORIZONTAL): [
        "There are more vertical than horizontal bricks.",
        "Es gibt mehr senkrechte als waagerechte Steine.",
        "More bricks are vertical than horizontal",
        "Mehr Steine stehen senkrecht als waagerecht",
        "Es stehen mehr Steine senkrecht als waagerecht",
    ],
    Compare(Bricks(("red",), level="bottom"), "fewer", Bricks(("blue",), level="bottom")): [
        "There are fewer red bricks on the floor than blue bricks on the floor.",
        "Es gibt weniger rote Steine am Boden als blaue Steine am Boden.",
        "Fewer red than blue bricks touch the floor",
        "There are fewer red than blue bricks on the floor",
    ],
    Total(at_least(7)): [
        "There are at least 7 bricks.",
        "Es gibt mindestens 7 Steine.",
        "The tower has more than six bricks",
        "Der Turm besteht aus mindestens sieben Steinen",
    ],
    Total(NO, TILTED): [
        "There is no tilted brick.",
        "Es gibt keinen schrägen Stein.",
        "Im Turm gibt es keine schrägen Steine",
    ],
    Height("at_least", 5, "vertical"): [
        "The tower is at least as high as 5 upright bricks.",
        "Der Turm ist mindestens so hoch wie 5 senkrechte Steine.",
        "At least as high as 5 upright bricks (− 1 mm).",
        "Der Turm ist mindestens so hoch wie 5 senkrecht aufeinander stehende Steine.",
        "The tower must be at least 5 upright bricks high",
    ],
    Height("exactly", 4, "vertical"): [
        "The tower is exactly as high as 4 upright bricks.",
        "Der Turm ist genau so hoch wie 4 senkrechte Steine.",
        "Zudem muss der Turm exakt so hoch wie \n4 aufeinander stehende senkrechte Steine sein.",
    ],
    Height("at_least", 250): [
        "The tower is at least 250 mm high.",
        "Der Turm ist mindestens 250 mm hoch.",
        "The tower is at least 25 cm tall",
    ],
    Height("under", 1, "horizontal"): [
        "The tower is lower than 1 lying brick.",
        "Der Turm ist niedriger als 1 waagerechter Stein.",
    ],
    Height("over", 132.5): [
        "The tower is higher than 132.5 mm.",
        "Der Turm ist höher als 132,5 mm.",
        "The tower is more than 132.5mm high",
        "Der Turm ist über 13,25 cm hoch",
    ],
    Symmetric(): [
        "The tower is symmetric.",
        "Der Turm ist symmetrisch.",
        "Symmetric.",
        "Der Turm muss eine symmetrische Form \nhaben.",
    ],
    OneTower(): [
        "The bricks form one tower.",
        "Die Steine bilden einen zusammenhängenden Turm.",
        "The bricks are connected by touching.",
    ],
    Not(Count(EVERY, ANY, Is(VERTICAL))): [
        "Not every brick is vertical.",
        "Nicht jeder Stein steht senkrecht.",
        "Not all bricks are upright",
        "It is not true that all bricks are vertical",
    ],
    AllOf((Count(exactly(2), ANY, Is(BOTTOM)), Height("exactly", 4, "vertical"))): [
        "Exactly 2 bricks touch the floor, and the tower is exactly as high as 4 upright bricks.",
        "Genau 2 Steine berühren den Boden, und der Turm ist genau so hoch wie 4 senkrechte Steine.",
        "Exactly 2 on the floor; exactly as high as 4 upright bricks (± 1 mm).",
        "Genau 2 Steine müssen den Boden berühren. Der Turm ist genauso hoch wie vier stehende Steine.",
    ],
    AllOf((Count(SOME, GREY, touches(SOME, RED)), Count(SOME, GREY, touches(SOME, BLUE)))): [
        "The grey brick touches a red brick, and the grey brick touches a blue brick.",
        "Der graue Stein berührt einen roten Stein, und der graue Stein berührt einen blauen Stein.",
        "The grey brick touches a red and a blue brick",
    ],
    AnyOf((Count(EVERY, TOP, Is(RED)), Symmetric())): [
        "The topmost brick is red, or the tower is symmetric.",
        "Der oberste Stein ist rot, oder der Turm ist symmetrisch.",
        "the top brick is red or the tower is symmetrical",
    ],
}

# The text, the word at fault, and the sentences offered.
REFUSALS = [
    ("2 bricks are horizontal", "2", "Exactly 2 bricks are horizontal.", "At least 2 bricks are horizontal."),
    ("Zwei Steine stehen schräg", "Zwei", "Genau 2 Steine stehen schräg.", "Mindestens 2 Steine stehen schräg."),
    (
        "Every red touches one blue",
        "one",
        "Every red brick touches exactly 1 blue brick.",
        "Every red brick touches a blue brick.",
    ),
    ("The tower is 120 mm high", "120", "The tower is exactly 120 mm high.", "The tower is at least 120 mm high."),
    ("Every brick is not red", "not", "No brick is red.", "Not every brick is red."),
    ("Alle Steine sind nicht rot", "nicht", "Kein Stein ist rot.", "Nicht jeder Stein ist rot."),
    ("The red brick is vertical", "The", "At least 1 red brick is vertical.", "Every red brick is vertical."),
    (
        "A red is higher than any blue",
        "any",
        "At least 1 red brick is higher than a blue brick.",
        "At least 1 red brick is higher than every blue brick.",
    ),
    (
        "A red touches the topmost brick",
        "the",
        "At least 1 red brick touches a topmost brick.",
        "At least 1 red brick touches every topmost brick.",
    ),
    ("The highest red brick is vertical", "highest", "At least 1 red brick at the top is vertical."),
    ("No yelow brick touches a red brick", "yelow", "No yellow brick touches a red brick."),
    ("No red brick TOCHES the flor", "TOCHES", "No red brick touches the floor."),
    ("Kein Stein ist wagrecht", "wagrecht", "Kein Stein liegt waagerecht."),
    ("No green brick touches the floor", "green"),
    ("At least bricks are vertical", "bricks"),
    ("No red brick touches a", "a", "No red brick touches another brick."),
    ("No red brick the floor", "the floor", "No red brick touches the floor."),
    ("At least 2.5 bricks are tilted", "2.5"),
    ("Fewer than 0 bricks are red", "0", "exactly 0 bricks are red"),
    ("No brick is red and blue", "and", "No brick is red or blue."),
    ("A red brick may touch the floor", "may", "At least 1 red brick touches the floor."),
    ("Der graue Stein muss nicht oben sein", "muss", "Der graue Stein ist nicht ganz oben."),
    (
        "A red brick must not touch the floor",
        "A",
        "No red brick touches the floor.",
        "At least 1 red brick does not touch the floor.",
    ),
    ("No brick is red (really", "("),
]
REFUSED_AT = {
    "Einen roten Stein berührt jeder blaue Stein": "Einen",
    "Beide lila Steine berührt ein roter Stein": "ein",
    "No red brick touches a blue and a yellow brick": "and",
    "Red and blue bricks touch the floor": "and",
    "A red brick is above a blue brick": "above",
    "The vertical bricks touch each other": "touch",
    "A red brick touches another colour": "another",
    "A red brick touches at least 2 bricks of its own colour": "of its own colour",
    "There are more red bricks than blue bricks on the floor": "on the floor",
    "No red is tilted and no blue is tilted or the tower is symmetric": "or",
    "It is not true that a red is tilted and a blue is tilted": "and",
    "All of these 3 hold: symmetric; no brick is red": "3",
    "No roter Stein touches the floor": "roter",
    "The tower is higher than 1,000 mm": "1,000",
    "The tower is higher than " + "9" * 400 + " mm": "9" * 400,
    "this is not true: " * 100 + "symmetric": "this is not true :",
    "": "",
    " (only a note) ": "",
}


@pytest.mark.parametrize("condition", SAYINGS, ids=lambda condition: SAYINGS[condition][0])
def test_a_condition_prints_as_expected_and_every_way_to_say_it_is_read(condition):
    assert [write_sentence(condition), write_sentence(condition, "de")] == SAYINGS[condition][:2]
    assert {text: read_sentence(text) for text in SAYINGS[condition]} == dict.fromkeys(SAYINGS[condition], condition)


def refusal(text):
    with pytest.raises(SentenceError) as caught:
        read_sentence(text)
    return caught.value


@pytest.mark.parametrize("case", REFUSALS, ids=lambda case: case[0])
def test_a_refusal_names_the_word_and_offers_the_nearest_sentences(case):
    text, word, *offered = case
    error = refusal(text)
    assert (error.word, list(error.suggestions)) == (word, offered)
    assert all(f"“{part}”" in str(error) for part in (word, *offered))


@pytest.mark.parametrize("text", REFUSED_AT, ids=lambda text: text[:60])
def test_what_has_no_single_meaning_is_refused(text):
    error = refusal(text)
    assert error.word == REFUSED_AT[text]
    assert all(map(read_sentence, error.suggestions))


def test_huge_text_and_unsayable_requests_are_refused():
    assert "at most 2000 characters" in str(refusal("red " * 100_000))
    with pytest.raises(InputError, match="unknown language 'fr'"):
        write_sentence(Symmetric(), "fr")
    with pytest.raises(InputError, match="height cannot be nan"):
        write_sentence(Height("over", float("nan")))


bricks = st.builds(
    Bricks,
    st.lists(st.sampled_from(COLORS), max_size=3).map(tuple),
    st.just(()) | st.lists(st.sampled_from(ORIENTATIONS), max_size=3).map(tuple),
    st.sampled_from([None, None, None, "bottom", "topmost"]),
) | st.sampled_from([ANY, RED, GREY, VERTICAL, TOP, BOTTOM])
amounts = st.sampled_from([SOME, NO, EVERY, BOTH]) | st.builds(
    Amount, st.sampled_from(["at_least", "at_most", "exactly"]), st.integers(0, 12)
)
traits = st.one_of(
    st.builds(Is, bricks),
    st.builds(Related, st.sampled_from(RELATIONS), amounts, bricks),
    st.builds(TouchesOwnColor, st.sampled_from(CONTACTS)),
    st.builds(TouchesColors, amounts, st.sampled_from(CONTACTS), st.booleans()),
)
counts = st.builds(Count, amounts, bricks, traits, st.booleans())
clauses = st.one_of(
    counts,
    st.builds(
        Compare, bricks, st.sampled_from(["more", "fewer", "as_many", "at_least_as_many", "at_most_as_many"]), bricks
    ),
    st.builds(Total, amounts.filter(lambda amount: amount not in (EVERY, BOTH)), bricks),
    st.builds(
        Height,
        st.sampled_from(["at_least", "at_most", "exactly", "over", "under"]),
        st.sampled_from([50, 200]) | st.floats(-10, 1000, width=32),
    ),
    st.sampled_from([Symmetric(), OneTower()]),
)


def compounds(parts):
    lists = st.lists(parts, min_size=2, max_size=3).map(tuple)
    return st.builds(Not, parts) | st.builds(AllOf, lists) | st.builds(AnyOf, lists)


@pytest.mark.long
@settings(max_examples=500)
@given(counts | st.recursive(clauses, compounds, max_leaves=6))
def test_every_condition_reads_back_equal_in_both_languages(condition):
    for language in LANGUAGES:
        assert read_sentence(write_sentence(condition, language)) == condition


@pytest.mark.long
@settings(max_examples=500)
@given(narrowed_clauses | st.builds(lambda one, other: AnyOf((Not(one), other)), narrowed_clauses, narrowed_clauses))
def test_relative_clauses_and_lists_of_traits_read_back_with_the_same_meaning(condition):
    for language in LANGUAGES:
        assert mean_the_same(read_sentence(write_sentence(condition, language)), condition)


@pytest.mark.parametrize(
    ("degenerate", "plain"),
    [
        (AllOf(()), Total(at_least(0))),
        (AnyOf(()), Not(Total(at_least(0)))),
        (AnyOf((AllOf((Symmetric(),)),)), Symmetric()),
        (Total(BOTH, RED), Total(exactly(2), RED)),
        (Total(EVERY, RED), Total(at_least(0), RED)),
        (Count(Amount("every", 3), RED, touches(Amount("both", 2))), Count(EVERY, RED, touches(BOTH))),
    ],
)
def test_a_degenerate_condition_reads_back_as_its_plain_equivalent(degenerate, plain):
    assert sayable(degenerate) == plain
    assert [read_sentence(write_sentence(degenerate, language)) for language in LANGUAGES] == [plain, plain]


KNOWN_PHRASES = sorted(" ".join(phrase) for language in LANGUAGES for phrase in vocabulary(language).phrases)
SENTENCES = [*(text for texts in SAYINGS.values() for text in texts), *ENGLISH, *GERMAN]


@st.composite
def damaged_sentences(draw):
    words = draw(st.sampled_from(SENTENCES)).split()
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(words)))
        stranger = st.sampled_from(KNOWN_PHRASES) | st.sampled_from([*words, "", ",", ".", ";", "-1", "0.5"])
        words[at : at + draw(st.integers(0, 1))] = [draw(stranger)]
    return " ".join(words)


@pytest.mark.long
@settings(max_examples=600)
@given(damaged_sentences() | st.text(max_size=40))
def test_any_text_is_read_and_round_trips_or_is_refused_with_valid_sentences(text):
    try:
        conditions = [read_sentence(text)]
    except SentenceError as error:
        conditions = [read_sentence(sentence) for sentence in error.suggestions]
    for condition in conditions:
        assert all(mean_the_same(read_sentence(write_sentence(condition, each)), condition) for each in LANGUAGES)
