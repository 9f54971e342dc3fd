"""Makes sentences in which "only", "no", "not", "each" or "exactly" meets "and" or "or", each with its meanings.

A meaning is a plain test of a tower as `typed_cards` describes it, and owes nothing to the reader. In a wording,
{a} is "a red brick", {x} "red bricks", {one} "red brick" and {adj} "red"; {b}, {y}, {other} and {adj2} are the same for
the second kind. German has the endings that its sentences need.
"""

from typing import NamedTuple

COLORS = {"yellow": "gelb", "purple": "violett", "red": "rot", "blue": "blau"}
POSES = {"vertical": "senkrecht", "horizontal": "waagerecht"}
GERMAN = COLORS | POSES


class Frame(NamedTuple):
    wordings: str
    """Separated by "|"."""
    meant: object
    rival: object
    """What the other scope would say."""
    is_unclear: bool = False


def of(name, bricks):
    return [brick for brick in bricks if name in (brick.color, brick.lie)]


def within(bricks, *names):
    return all(brick.color in names or brick.lie in names for brick in bricks)


def either(bricks, x, y):
    return [brick for brick in bricks if brick in of(x, bricks) + of(y, bricks)]


# What is said of a brick b, for the kinds x and y, in the tower t.
OF_A_BRICK = [
    Frame(
        "touches only {x} or the floor|only touches {x} or the table|touches only the floor or {x}"
        "|may only touch {x} or the floor|may touch only {x} and the floor|touches nothing but {x} or the floor"
        "|berührt nur {dx} oder den Boden|berührt nur den Boden oder {dx}|darf nur {dx} und den Boden berühren"
        "|darf ausschließlich den Boden oder {dx} berühren",
        lambda b, x, y, t: within(b.touches, x),
        lambda b, x, y, t: within(b.touches, x) or b.floor,
    ),
    Frame(
        "touches only {x} or {y}|touches only {x} and {y}|touches only {adj} or {y}|may only touch {a} or {b}"
        "|touches only {x}, {y} or the floor|berührt nur {dx} oder {dy}|darf nur {dadj}e und {dy} berühren"
        "|berührt nur {dx}, {dy} oder den Boden",
        lambda b, x, y, t: within(b.touches, x, y),
        lambda b, x, y, t: within(b.touches, x) or within(b.touches, y),
    ),
    Frame(
        "touches only {x} or only {y}|berührt nur {dx} oder nur {dy}|either touches only {x} or touches only {y}",
        lambda b, x, y, t: within(b.touches, x) or within(b.touches, y),
        lambda b, x, y, t: within(b.touches, x, y),
    ),
    Frame(
        "touches only {x} or is on the floor|berührt nur {dx} oder liegt auf dem Boden|touches the floor or only {x}"
        "|touches either only {x} or the floor|berührt entweder nur {dx} oder den Boden",
        lambda b, x, y, t: within(b.touches, x) or b.floor,
        lambda b, x, y, t: within(b.touches, x),
    ),
    Frame(
        "rests only on {x} or on the floor|may only rest on the floor or on {x}|sits only on {x} or the table"
        "|liegt nur auf {dadj}en Steinen oder auf dem Boden|darf nur auf dem Boden oder auf {dadj}en Steinen stehen",
        lambda b, x, y, t: within(b.on, x),
        lambda b, x, y, t: within(b.on, x) and not b.floor,
    ),
    Frame(
        "touches only {x} and the floor|berührt nur {dx} und den Boden|touches only the floor and {x}",
        lambda b, x, y, t: within(b.touches, x),
        lambda b, x, y, t: within(b.touches, x) and b.floor,
        is_unclear=True,
    ),
    Frame(
        "touches no {one} or the floor|does not touch {a} or the floor|never touches the floor or {a}"
        "|touches neither {a} nor the floor|must not touch the floor or {x}|is not on the floor or touching {a}"
        "|never touches {a} or stands on the floor|must not touch {a} or be on the floor"
        "|berührt k{da} oder den Boden|berührt nicht den Boden oder {da}|darf den Boden oder {da} nicht berühren"
        "|berührt weder den Boden noch {da}|darf k{da} berühren oder am Boden sein|berührt nie {dx} oder den Boden",
        lambda b, x, y, t: not (of(x, b.touches) or b.floor),
        lambda b, x, y, t: not of(x, b.touches) or b.floor,
    ),
    Frame(
        "touches no {one} or {other}|touches no {adj} or {other}|touches no {x} or {y}|touches no {one} and no {other}"
        "|doesn't touch {x} or {y}|may not touch {a} or {b}|touches no {one} nor {b}"
        "|berührt keine {dadj}en oder {dadj2}en Steine|berührt k{da} und k{db}"
        "|darf weder {da} noch {db} berühren|darf {dx} oder {dy} nicht berühren",
        lambda b, x, y, t: not either(b.touches, x, y),
        lambda b, x, y, t: not (of(x, b.touches) and of(y, b.touches)),
    ),
    Frame(
        "touches either no {one} or the floor|berührt entweder k{da} oder den Boden",
        lambda b, x, y, t: not of(x, b.touches) or b.floor,
        lambda b, x, y, t: not (of(x, b.touches) or b.floor),
    ),
    Frame(
        "touches no {one} or {b}|berührt k{da} oder {db}",
        lambda b, x, y, t: not either(b.touches, x, y),
        lambda b, x, y, t: not of(x, b.touches) or of(y, b.touches),
        is_unclear=True,
    ),
    Frame(
        "does not touch both {a} and {b}|touches no {one} or no {other}|berührt nicht sowohl {da} als auch {db}"
        "|darf nicht gleichzeitig {da} und {db} berühren",
        lambda b, x, y, t: not (of(x, b.touches) and of(y, b.touches)),
        lambda b, x, y, t: not either(b.touches, x, y),
    ),
    Frame(
        "does not touch {a} and {b}|berührt nicht {da} und {db}",
        lambda b, x, y, t: not either(b.touches, x, y),
        lambda b, x, y, t: not (of(x, b.touches) and of(y, b.touches)),
        is_unclear=True,
    ),
    Frame(
        "touches {a} but not the floor|touches {a} and not the floor|does not touch the floor but {a}"
        "|berührt {da}, aber nicht den Boden|berührt nicht den Boden, sondern {da}",
        lambda b, x, y, t: of(x, b.touches) and not b.floor,
        lambda b, x, y, t: not of(x, b.touches) and not b.floor,
    ),
    Frame(
        "touches exactly one {adj} and one {other}|touches exactly 1 {one} and 1 {other}"
        "|berührt genau einen {dadj}en und {db}|muss genau {da} und {db} berühren",
        lambda b, x, y, t: len(of(x, b.touches)) == 1 == len(of(y, b.touches)),
        lambda b, x, y, t: len(of(x, b.touches)) == 1 <= len(of(y, b.touches)),
    ),
    Frame(
        "touches at most one {adj} and one {other}|darf höchstens {da} und {db} berühren",
        lambda b, x, y, t: len(of(x, b.touches)) <= 1 >= len(of(y, b.touches)),
        lambda b, x, y, t: len(of(x, b.touches)) <= 1 <= len(of(y, b.touches)),
    ),
    Frame(
        "touches exactly two {adj} or {y}|touches exactly two {x} or {y}|berührt genau zwei {dadj}e oder {dy}"
        "|muss genau zwei {dx} oder {dy} berühren",
        lambda b, x, y, t: len(either(b.touches, x, y)) == 2,
        lambda b, x, y, t: 2 in (len(of(x, b.touches)), len(of(y, b.touches))),
    ),
    Frame(
        "touches exactly one {adj} or one {other}|berührt genau {da} oder {db}",
        lambda b, x, y, t: len(either(b.touches, x, y)) == 1,
        lambda b, x, y, t: 1 in (len(of(x, b.touches)), len(of(y, b.touches))),
        is_unclear=True,
    ),
    Frame(
        "touches exactly one {one} or the floor|berührt genau {da} oder den Boden",
        lambda b, x, y, t: len(of(x, b.touches)) == 1 or b.floor,
        lambda b, x, y, t: len(of(x, b.touches)) + b.floor == 1,
    ),
    Frame(
        "touches each {one} or the floor|berührt jeden {dadj}en Stein oder den Boden",
        lambda b, x, y, t: b.floor or all(each in b.touches for each in of(x, t) if each is not b),
        lambda b, x, y, t: b.floor and all(each in b.touches for each in of(x, t) if each is not b),
    ),
]

# The subject in English and in German, and what it asks of the colour c for a test of one brick.
SUBJECTS = [
    ("The grey brick", "Der graue Stein", lambda t, c, test: any(map(test, of("grey", t)))),
    ("Each {c} brick", "Jeder {dc}e Stein", lambda t, c, test: all(map(test, of(c, t)))),
    ("At least one {c} brick", "Mindestens ein {dc}er Stein", lambda t, c, test: any(map(test, of(c, t)))),
    ("Exactly one {c} brick", "Genau ein {dc}er Stein", lambda t, c, test: sum(map(bool, map(test, of(c, t)))) == 1),
]

# What is said of the bricks f on the floor.
OF_THE_FLOOR = [
    Frame(
        "Only {x} or {y} touch the floor|Only {adj} and {y} may touch the floor|Only {x} and {y} are on the floor"
        "|Nur {dx} oder {dy} berühren den Boden|Den Boden dürfen nur {dadj}e und {dy} berühren",
        lambda f, x, y, t: within(f, x, y),
        lambda f, x, y, t: within(f, x) or within(f, y),
    ),
    Frame(
        "No {one} or {other} touches the floor|No {adj} or {other} is on the floor|Neither {x} nor {y} touch the floor"
        "|No {one} and no {other} may touch the floor|There is no {one} or {other} on the floor"
        "|Kein {dadj}er oder {dadj2}er Stein berührt den Boden|Weder {dx} noch {dy} berühren den Boden",
        lambda f, x, y, t: not either(f, x, y),
        lambda f, x, y, t: not (of(x, f) and of(y, f)),
    ),
    Frame(
        "Each {adj} or {other} touches the floor|Every {one} and {other} touches the floor"
        "|Each {one} or {other} is on the floor|Jeder {dadj}e oder {dadj2}e Stein berührt den Boden",
        lambda f, x, y, t: all(brick in f for brick in either(t, x, y)),
        lambda f, x, y, t: of(x, f) == of(x, t) or of(y, f) == of(y, t),
    ),
    Frame(
        "Not all {adj} or {y} touch the floor|Nicht alle {dadj}en oder {dadj2}en Steine berühren den Boden",
        lambda f, x, y, t: not all(brick in f for brick in either(t, x, y)),
        lambda f, x, y, t: of(x, f) != of(x, t) and of(y, f) != of(y, t),
    ),
    Frame(
        "Exactly two {adj} or {y} touch the floor|Exactly two {x} or {y} are on the floor"
        "|Genau zwei {dadj}e oder {dy} berühren den Boden",
        lambda f, x, y, t: len(either(f, x, y)) == 2,
        lambda f, x, y, t: 2 in (len(of(x, f)), len(of(y, f))),
    ),
    Frame(
        "Exactly one {adj} and one {other} touch the floor"
        "|Genau ein {dadj}er und ein {dadj2}er Stein berühren den Boden",
        lambda f, x, y, t: len(of(x, f)) == 1 == len(of(y, f)),
        lambda f, x, y, t: len(of(x, f)) == 1 <= len(of(y, f)),
    ),
    Frame(
        "Only one {adj} and one {other} touch the floor|Nur ein {dadj}er und ein {dadj2}er Stein berühren den Boden",
        lambda f, x, y, t: len(of(x, f)) == 1 == len(of(y, f)) and within(f, x, y),
        lambda f, x, y, t: len(of(x, f)) == 1 <= len(of(y, f)),
    ),
    Frame(
        "Exactly one {adj} or one {other} touches the floor|Genau ein {dadj}er oder ein {dadj2}er Stein ist am Boden",
        lambda f, x, y, t: len(either(f, x, y)) == 1,
        lambda f, x, y, t: 1 in (len(of(x, f)), len(of(y, f))),
        is_unclear=True,
    ),
    Frame(
        "{adj} and {adj2} cannot both touch the floor|{dadj} und {dadj2} dürfen nicht gleichzeitig am Boden sein",
        lambda f, x, y, t: not (of(x, f) and of(y, f)),
        lambda f, x, y, t: not either(f, x, y),
    ),
]


def worded(wording, x, y, c):
    names = {"c": c, "dc": GERMAN[c]}
    for name, (a, many, one, adj) in ((x, ("a", "x", "one", "adj")), (y, ("b", "y", "other", "adj2"))):
        names |= {a: f"a {name} brick", many: f"{name} bricks", one: f"{name} brick", adj: name}
        stem = GERMAN[name]
        names |= {f"d{a}": f"einen {stem}en Stein", f"d{many}": f"{stem}e Steine", f"d{adj}": stem}
    return wording.format(**names)


def cards(rng, mixed=False):
    """Each wording once: its text, its frame, and both meanings as tests of a tower. `mixed` makes x a pose."""

    def kinds():
        x, y, c = rng.sample(list(COLORS), 3)
        return rng.choice(list(POSES)) if mixed else x, y, c

    def of_a_brick(holds, test, x, y, c):
        return lambda t: bool(holds(t, c, lambda b: test(b, x, y, t)))

    def of_the_floor(test, x, y):
        return lambda t: bool(test([b for b in t if b.floor], x, y, t))

    for frame in OF_A_BRICK:
        for wording in frame.wordings.split("|"):
            (x, y, c), (english, german, holds) = kinds(), rng.choice(SUBJECTS)
            subject = german if "{d" in wording else english
            tests = [of_a_brick(holds, test, x, y, c) for test in (frame.meant, frame.rival)]
            yield worded(f"{subject} {wording}", x, y, c), frame, *tests
    for frame in OF_THE_FLOOR:
        for wording in frame.wordings.split("|"):
            x, y, c = kinds()
            yield worded(wording, x, y, c), frame, *(of_the_floor(test, x, y) for test in (frame.meant, frame.rival))
