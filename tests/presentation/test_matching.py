import pytest

from turmbau.presentation.matching import Wording, best_matches

COMMANDS = [
    Wording(["Speichern unter…", "Save as"], "Datei", "Strg+Umschalt+S"),
    Wording(["Speichern", "Save"], "Datei", "Strg+S"),
    Wording(["Würfeln", "Throw"], "Werkzeug: Drag the way to throw a die", "W"),
    Wording(["Runder Turm…", "Round tower"], "Bauen"),
    Wording(["Turmklötzchen", "Tower block"], "Teil"),
    Wording(["Röntgen", "X-ray"], "Ansicht: shows the forces in the tower", "I"),
]


@pytest.mark.parametrize(
    ("typed", "best"),
    [
        *((typed, "Speichern") for typed in ("save", "SPEICHERN ", "strg+s")),
        *((typed, "Würfeln") for typed in ("würf", "wurf", "wuerf", "thorw", "w")),
        *((typed, "Runder Turm…") for typed in ("tower round", "rt", "rund tow", "ronder")),
        *((typed, "Röntgen") for typed in ("xray", "x-ray", "ray", "forces", "i")),
        ("klötz", "Turmklötzchen"),
    ],
)
def test_a_few_letters_in_either_language_find_a_command(typed, best):
    assert COMMANDS[best_matches(typed, COMMANDS)[0]].names[0] == best


def test_the_start_of_a_name_counts_most_and_a_tip_least():
    assert best_matches("tow", COMMANDS) == [4, 3, 5]


def test_no_letters_find_everything_and_nonsense_nothing():
    assert best_matches(" (*", COMMANDS) == list(range(len(COMMANDS)))
    assert (
        best_matches("qqq", COMMANDS) == best_matches("save qqq", COMMANDS) == best_matches("ä" * 10**6, COMMANDS) == []
    )
