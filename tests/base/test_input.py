"""Every format, as people really save it, and fuzzed. TURMBAU_FUZZ=50 makes fifty times as many tries."""

import json
import os
import random
from contextlib import suppress

import pytest
from builders import STORED

import turmbau
from turmbau import InputError, load_deck, load_scene, save_scene
from turmbau.base.errors import IllegalMove
from turmbau.base.files import read_text
from turmbau.base.processes import AtOnce
from turmbau.base.settings import Settings, load_settings, save_settings, user_file
from turmbau.base.sizes import ASSUMED
from turmbau.cards.decks import built_in_decks
from turmbau.cards.sentences import read_sentence, write_sentence
from turmbau.games.saving import resume
from turmbau.play.bricks.commands import Finish
from turmbau.play.bricks.progress import load_progress
from turmbau.play.building import Undo
from turmbau.play.dice.commands import Pass, PickUp
from turmbau.scene import samples
from turmbau.solver.solving import solve_repeatably

EFFORT = int(os.environ.get("TURMBAU_FUZZ", 1))
KEYWORDS = {
    "format",
    "kind",
    "color",
    "do",
    "bricks",
    "origin",
    "language",
    "surface",
    "edition",
    "phase",
    "mode",
    "stage",
    "ending",
}
GERMAN = {"red": "rot", "blue": "blau", "yellow": "gelb", "purple": "lila", "grey": "grau", "green": "grün"}
JUNK = [
    None,
    True,
    0,
    -1,
    1,
    2,
    7,
    22,
    0.5,
    1e-300,
    1e300,
    -1e9,
    10**400,
    float("nan"),
    "",
    " ",
    "x",
    "d1",
    "red-1",
    "A4",
    "over",
]
JUNK += ["\ud800", "1e999", "²", "٣", "<b>=1+1", [], [[]], [0], [None], {}, {"x": 1}]


def read_game(path):
    recorder = resume(path, AtOnce())
    recorder.follow()
    return recorder.saved


READERS = {
    "scene": load_scene,
    "deck": load_deck,
    "settings": load_settings,
    "progress": load_progress,
    "dice-game": read_game,
    "brick-game": read_game,
}
every_format = pytest.mark.parametrize("name", READERS)


def stored(name, version=1):
    return json.loads((STORED / f"{name}-{version}.json").read_text("utf-8"))


def loosely(value, key=""):
    """Keys and keywords in capitals, German colours, and numbers in quotes with a decimal comma."""
    if isinstance(value, dict):
        return {name if key == "best_scores" else name.upper(): loosely(entry, name) for name, entry in value.items()}
    if isinstance(value, list):
        return [loosely(entry, key) for entry in value]
    if isinstance(value, str):
        return f" {GERMAN.get(value, value).upper()} " if key in KEYWORDS else value
    if isinstance(value, float) and round(value, 2) == value:
        return str(value).replace(".", ",")
    return value if value is None else str(value)


@pytest.mark.slow
@every_format
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_as_people_save_it_reads_like_the_clean_one(name, encoding, tmp_path):
    text = json.dumps(loosely(stored(name)), indent=1, ensure_ascii=False)
    text = f"```json\n// as it's saved, with a \"\n{text[:-2]}, /* }} */\n}}\n```".replace("\n", "\r\n")
    (path := tmp_path / "Jörg’s größte Türme.JSON").write_bytes(text.encode(encoding))
    assert READERS[name](path) == READERS[name](STORED / f"{name}-1.json")


@pytest.mark.parametrize("name", ["€5", "Größe ½ × 25°", "Ã©", "李雷", "👩‍👩‍👧 ÄÖÜ"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_rare_signs_are_not_taken_for_another_encoding(name, encoding, tmp_path):
    scene = turmbau.Scene([turmbau.die(name, (0, 0, 8))])
    save_scene(scene, path := tmp_path / "a.json")
    text = json.dumps(json.loads(path.read_bytes()), ensure_ascii=False)
    for padding in ("", " "):  # an even number of bytes could be UTF-16
        path.write_bytes((text + padding).encode(encoding))
        assert load_scene(path) == scene


@pytest.mark.parametrize("text", ['{"name":"€5"}', '{"name":"ÄÖÜ"}', "# ½\nfriction = 1", "# 25°\nfriction = 1", "{}"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_rare_signs_may_stand_at_the_start_of_a_file(text, encoding, tmp_path):
    for padded in (text, text + " "):
        (path := tmp_path / "a").write_bytes(padded.encode(encoding))
        assert read_text(path) == padded


@pytest.mark.parametrize(
    ("changed", "told"),
    [
        ({"sound": "maybe"}, "sound: expected true or false, got 'maybe'"),
        ({"hand": ["shaky"]}, "hand: expected text in quotes, got ['shaky']"),
        ({"sizes": {"paper_mm": 5}}, "sizes.paper_mm: expected a list in square brackets, got 5"),
        ({"sizes": {"paper_mm": [5]}}, "sizes.paper_mm: expected a list of length 2"),
        ({"sizes": {"paper_mm": [5, None]}}, "sizes.paper_mm[1]: expected a number, such as 12.5, but got None"),
        ({"sizes": {"friction": 9}}, "sizes.friction must be between 0 and 5, not 9"),
    ],
)
def test_a_value_of_the_wrong_kind_is_named_in_plain_words(changed, told, tmp_path):
    (path := tmp_path / "settings.json").write_text(json.dumps(stored("settings") | changed))
    with pytest.raises(InputError) as refusal:
        load_settings(path)
    assert str(refusal.value) == f"{path}: {told}"


def test_what_looks_like_a_comment_or_a_last_comma_inside_text_stays(tmp_path):
    scene = turmbau.Scene([turmbau.die('a,] // "b" /*', (0, 0, 8))])
    save_scene(scene, tmp_path / "a.json")
    (tmp_path / "a.json").write_text((tmp_path / "a.json").read_text() + "// the end")
    assert load_scene(tmp_path / "a.json") == scene


@pytest.mark.slow
@every_format
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_that_is_cut_off_anywhere_says_so(name, encoding, tmp_path):
    data = json.dumps(stored(name), ensure_ascii=False).encode(encoding)
    for end in random.Random(0).sample(range(4, len(data) - 2), 60):
        (tmp_path / "cut.json").write_bytes(data[:end])
        with pytest.raises(InputError, match="cut off"):
            READERS[name](tmp_path / "cut.json")


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@every_format
def test_a_misspelt_key_at_any_depth_or_a_newer_version_is_named(name, tmp_path):
    record, seen = stored(name), set()
    free = [record.get("mastered"), record.get("best_scores")]
    for owner, key in list(places(record)):
        if isinstance(owner, dict) and not any(owner is each for each in free) and frozenset(owner) not in seen:
            seen.add(frozenset(owner))
            owner[f"{key}x"] = 1
            (tmp_path / "bad.json").write_text(json.dumps(record))
            with pytest.raises(InputError, match=f"unknown key '{key}x'"):
                READERS[name](tmp_path / "bad.json")
            del owner[f"{key}x"]
    (tmp_path / "bad.json").write_text(json.dumps(record | {"version": 99, "novelty": 1}))
    with pytest.raises(InputError, match="needs a newer turmbau"):
        READERS[name](tmp_path / "bad.json")


def use(name, path):
    """What opens must also work."""
    if name == "scene":
        turmbau.simulate(load_scene(path), 0.05)
    elif name.endswith("game"):
        recorder = resume(path, AtOnce())
        game = recorder.game
        for seat in range(len(game.view(None).seats)):
            for move in (PickUp(), Pass(), Undo(), Finish()):
                with suppress(IllegalMove):
                    game.submit(seat, move)
            game.tick()
            recorder.follow()
    else:
        READERS[name](path)


@pytest.mark.long
@every_format
def test_a_damaged_file_works_or_is_refused_with_its_name(name, tmp_path):
    rng, path, refused = random.Random(name), tmp_path / "fuzzed.json", 0
    for number in range(100 * EFFORT):
        record = stored(name, 4 if name.endswith("game") and number % 2 else 1)
        # A key is drawn first, or nearly all the damage would go to the many coordinates.
        by_key = {}
        for owner, key in places(record):
            by_key.setdefault(key, []).append(owner)
        key = rng.choice(list(by_key))
        owner = rng.choice(by_key[key])
        if rng.random() < 0.15:
            del owner[key]
        else:
            owner[key] = rng.choice([*JUNK, rng.choice(by_key[key])[key]])
        path.write_text(json.dumps(record))
        try:
            use(name, path)
        except InputError as refusal:
            refused += 1
            assert str(refusal).encode().startswith((bytes(path), b"action")) and len(str(refusal)) < 700, (key, owner)
    assert 0 < refused < 100 * EFFORT


@pytest.mark.slow
def test_a_shuffled_sentence_is_refused_or_can_be_judged_and_solved():
    rng, read = random.Random(0), 0
    sentences = [
        card.sentence(language).split() for deck in built_in_decks() for card in deck.cards for language in ("en", "de")
    ]
    odd = [
        "0",
        "99999999999999999999",
        "1.5",
        "2,5",
        "-1",
        "²",
        "٣",
        "(",
        ")",
        ";",
        ",",
        "not",
        "nicht",
        "or",
        "und",
        "\0",
    ]
    for _ in range(300 * EFFORT):
        words = list(rng.choice(sentences))
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(words))
            words[at : at + rng.randint(0, 1)] = [rng.choice(odd if rng.random() < 0.4 else rng.choice(sentences))]
        try:
            card = turmbau.card(" ".join(words))
        except InputError:
            continue
        read += 1
        assert read_sentence(write_sentence(card.condition, "de")) == read_sentence(write_sentence(card.condition)), (
            words
        )
        assert turmbau.check(samples.gate(), [card], static=True).cards[0].why
        solve_repeatably([card], "pink", about_s=0)
    assert read > 10


def test_settings_may_give_only_some_sizes_and_unreadable_ones_are_kept(tmp_path):
    user_file("").mkdir(parents=True)
    user_file("settings.json").write_text('{"format": "turmbau-settings", "version": 1, "sizes": {"die_edge_mm": 19}}')
    assert (load_settings().sizes.die_edge_mm, load_settings().sizes.brick_width_mm) == (19, ASSUMED.brick_width_mm)
    user_file("settings.json").write_text(newer := '{"format": "turmbau-settings", "version": 2}')
    save_settings(Settings(sound=False))
    assert (user_file("settings-unreadable.json").read_text(), load_settings().sound) == (newer, False)
