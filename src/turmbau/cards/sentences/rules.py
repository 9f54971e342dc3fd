"""Runs the rules in assets/grammar/idioms.txt and order.txt, and holds the functions that they call.

A rule replaces what its pattern finds by a template. There, a number is a group, and a terminal is a new word.
"2=KIND" renames the words of group 2, "2*" takes the German case from them, and "2~" is their relation as the other
brick has it. The template "@name" calls that function of this module, which may also refuse the words.
"""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.conditions import inverse
from turmbau.cards.sentences.patterns import Groups, find, grammar_lines, search
from turmbau.cards.sentences.traits import in_the_box
from turmbau.cards.sentences.words import VERBS, Edit, Fault, Word, first, grouped, refuse_mixed, words_for

Rule = tuple[list[str], str, str]
"""The words without which it is not even compiled, a pattern, and a template."""

_READINGS = {
    "over": ("HIGHER:higher", "RELATION:rests_on"),
    "under": ("HIGHER:lower", "RELATION:carries"),
    "beside": ("RELATION:touches",),
    "against": ("ORIENTATION:tilted RELATION:touches",),
}


def rewritten(words: Sequence[Word], section: str) -> list[Word]:
    """Each rule of that section in turn, wherever it fits."""
    words, present = list(words), _terminals(words)
    for needed, pattern, template in sections()[section]:
        at = 0
        while present.issuperset(needed) and at < len(words) and (found := search(pattern, words, at)):
            start, groups = found
            new = globals()[template[1:]](groups) if "@" in template else _filled(template, groups, needed[0])
            words[start : start + len(groups[0])] = new
            at, present = start + len(new), _terminals(words)
    return words


@cache
def sections() -> dict[str, list[Rule]]:
    found: dict[str, list[Rule]] = {}
    for line in grammar_lines("idioms.txt") + grammar_lines("order.txt"):
        if line.startswith("["):
            rules = found[line.strip("[]")] = []
        else:
            needed, rest = line.split(maxsplit=1)
            pattern, template = map(str.strip, rest.split("->"))
            rules.append((needed.split("+"), pattern, template))
    return found


def _terminals(words: Sequence[Word]) -> set[str]:
    return {terminal for word in words for terminal in (word.kind, f"{word.kind}:{word.value}")}


def _filled(template: str, groups: Groups, needed: str) -> list[Word]:
    """New words stand where the `needed` one was typed."""
    like = next((word for word in groups[0] if needed.startswith(word.kind)), groups[0][0])
    words: list[Word] = []
    for item in template.split():
        number, _, renamed = item.rstrip("*~").partition("=")
        group = groups[int(number)] if number.isdigit() else words_for(item, like)
        if item[-1] in "*~":
            words += map(caseless if item[-1] == "*" else _turned_round, group)
        elif not renamed:
            words += group
        else:
            kind, has_value, value = renamed.partition(":")
            words += (replace(word, kind=kind, value=value if has_value else word.value) for word in group)
    return words


def caseless(word: Word) -> Word:
    if word.value not in ("subject", "object"):
        return word
    return replace(word, value="one" if word.kind == "A" else "")


def _turned_round(word: Word) -> Word:
    return replace(word, kind="RELATION" if word.kind == "TOUCH" else word.kind, value=inverse(word.value or "touches"))


def verbs_first(words: Sequence[Word]) -> list[Word]:
    """Turns "rot ist und den Boden berührt" into "ist rot und berührt den Boden"."""
    ordered: list[Word] = []
    rest = list(words)
    while found := find("^(plain* (?:verb (?=MODAL))?) (finite) ($|joiner)", rest):
        whole, complement, verb, joiner = found
        is_a_kind = find("^amount adjective* noun PLACE? IS: $", complement + verb)
        if ordered and complement and complement[0].value == "subject" and not is_a_kind:
            complement, verb = verb_second(verb + complement), []
        ordered += [*verb, *complement, *joiner]
        rest = rest[len(whole) :]
    return ordered + rest


def verb_second(words: Sequence[Word]) -> list[Word]:
    """Turns "berührt er den Boden" into "er berührt den Boden"."""
    subject = find("^subjects", words[1:])
    return [*subject[0], words[0], *words[1 + len(subject[0]) :]] if subject else list(words)


def main_clause(words: list[Word]) -> list[Word]:
    """Turns "ein Stein schräg steht" into "ein Stein steht schräg"."""
    is_verb_last = find("^plain+ finite+ (?:$|joiner)", words)
    return verb_second(verbs_first(words)) if is_verb_last else words


def as_main_clause(found: Groups) -> list[Word]:
    return main_clause(found[1])


def choice(found: Groups) -> list[Word]:
    head = found[0][0]
    joiners = [word for part in found[0] for word in part.inner or [part] if word.kind in ("AND", "OR")]
    refuse_mixed(joiners)
    values = " ".join(word.value for word in found[0] if word.kind == head.kind)
    return [grouped(head.kind, joiners, head, values)]


def number_range(found: Groups) -> list[Word]:
    _, before, numbers = found
    return [*before, grouped("NUMBER", numbers, numbers[0], "range")]


def even_or_odd(found: Groups) -> list[Word]:
    (parity,) = found[0]
    numbers = " OR ".join(f"NUMBER:{number}" for number in range(int(parity.value), in_the_box(()) + 1, 2))
    return number_range([[], [], words_for(numbers, parity)])


def palette(found: Groups) -> list[Word]:
    words = [word for word in found[0] if word.kind not in ("OF", "COMMA", "EXCEPT")]
    value = "different" if find("^DIFFERENT HUE", words) else "of" if first(found[0][:1], "OF") else ""
    return [grouped("PALETTE", words, words[0], value)]


def all_but_so_many(found: Groups) -> list[Word]:
    _, (word,), (number,) = found
    return [grouped("EXCEPTION", [], word, number.value if number.kind == "NUMBER" else "1")]


def exception(found: Groups) -> list[Word]:
    _, (word,), excepted = found
    if clause := find("COLOR BRICK? (WHICH:)", excepted):
        raise aside(clause[1][0])
    inner = words_for("IS NOT:neither", word)
    for each in excepted:
        if each.kind in ("AND", "OR", "COMMA"):
            inner += words_for("OR:nor", each)
        elif each.kind not in ("THE", "BOTH", "OF"):
            # Without its "and", since "except red and blue" excepts either.
            inner.append(Word(each.kind, each.value, each.typed, each.span) if each.kind == "COLOR" else each)
    return [grouped("EXCEPTION", inner, word)]


def aside(pronoun: Word, formerly: Edit | None = None) -> Fault:
    reason = tr("could narrow those bricks, or say more of them; write two sentences")
    return Fault(pronoun, reason, formerly=formerly, until=1)


def with_joiner(found: Groups) -> list[Word]:
    """Puts the last joiner of a list in place of each comma."""
    _, items, (*_, joiner) = found
    spelt = f"{joiner.kind}:{joiner.value}"
    return [*(words_for(spelt, joiner)[0] if word.kind == "COMMA" else word for word in items), joiner]


def with_shared_bound(found: Groups) -> list[Word]:
    """Turns "exactly one red and two blue bricks" into "exactly one red and exactly two blue bricks"."""
    _, (bound,), counts = found
    words = [bound]
    for before, word in zip([bound, *counts], counts, strict=False):
        if before.kind in ("AND", "OR", "RELATION") and word.kind != "RELATION":
            if (joiner := first(counts, "OR")) and bound.value != "at_least":
                apart = {word: f"BOUND:{bound.value} _"}
                reason = tr("could count each kind by itself, or both together")
                raise Fault(joiner, reason, apart, {word: ""}, formerly={word: "BOUND:at_least _"})
            words += words_for(f"BOUND:{bound.value}", bound)
        words.append(word)
    return words


def one_on_each(found: Groups) -> list[Word]:
    """In "a brick rests on each red brick", it need not be the same one."""
    whole, upper, relation, lower = found
    upper = [replace(word, kind="A", value="one") if word.kind == "ONE" else word for word in upper]
    return _filled("3* IS 2~ 1*", [whole, upper, relation, lower], "RELATION")


def short_restriction(found: Groups) -> list[Word]:
    _, noun, denial, (relation,), rest, following = found
    if (joiner := first(rest, "AND", "OR")) and first(following, *VERBS):
        raise Fault(joiner, tr("could add a second subject or a second object"))
    inner = [*words_for("IS", relation), *denial, relation, *rest]
    return [*noun, grouped("WHICH", inner, relation, "short"), *following]


def two_counts(found: Groups) -> list[Word]:
    """Turns "2 or 3 red bricks" into "exactly 2 red bricks or exactly 3 red bricks"."""
    _, (group,), kind = found
    numbers = [word.value if word.kind == "NUMBER" else "1" for word in group.inner[::2]]
    if first(group.inner, "OR"):
        counts = [f"{'OR' * bool(at)} BOUND:exactly NUMBER:{number}" for at, number in enumerate(numbers)]
    else:
        counts = [f"BOUND:at_least NUMBER:{numbers[0]}", f"AND:both BOUND:at_most NUMBER:{numbers[1]}"]
    return [word for count in counts for word in (*words_for(count, group), *kind)]


def vague(found: Groups) -> list[Word]:
    _, (word,) = found
    readings = _READINGS[word.value]
    reason = tr("could speak of height or of resting") if readings[1:] else tr("has no exact meaning")
    raise Fault(word, reason, *({word: reading} for reading in readings))


def bricks_high(found: Groups) -> list[Word]:
    _, (noun,) = found
    readings = ({noun: reading} for reading in ("UNIT:layers", "ORIENTATION:vertical _", "ORIENTATION:horizontal _"))
    raise Fault(noun, tr("could count layers, or the lengths of bricks"), *readings)


def unclear_pronoun(found: Groups) -> list[Word]:
    raise Fault(found[1][0], tr("could mean either brick"))


def unclear_other(found: Groups) -> list[Word]:
    _, (color,), (other,) = found
    of_that_color, any_brick = {other: f"_ COLOR:{color.value}"}, {other: "_ BRICK"}
    reason = tr("could mean any other brick, or one of that colour")
    raise Fault(other, reason, of_that_color, any_brick, formerly=any_brick, until=1)


def unclear_no(found: Groups) -> list[Word]:
    _, (no,), (joiner,), (article,) = found
    apart = {joiner: "_ IS" if first(found[0], "RELATION") else "_ TOUCH"}
    raise Fault(no, tr("may or may not reach past “or”"), {joiner: "AND", article: "NO"}, apart, formerly=apart)


def unclear_only(found: Groups) -> list[Word]:
    _, (joiner,) = found
    together = {joiner: "_ TOUCH"}
    raise Fault(joiner, tr("could mean either kind or each kind here"), {joiner: "OR"}, together, formerly=together)


def unclear_the(found: Groups) -> list[Word]:
    _, (article,) = found
    every = {article: "EVERY"}
    raise Fault(article, tr("leaves open which bricks must touch which"), {article: "SOME"}, every, formerly=every)


def unclear_count(found: Groups) -> list[Word]:
    _, (joiner,), (bare,) = found
    reason = tr("could count each kind by itself, or both together")
    raise Fault(joiner, reason, {joiner: "OR"}, formerly={bare: "EVERY _"})
