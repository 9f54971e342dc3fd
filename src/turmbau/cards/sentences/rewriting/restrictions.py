"""Makes one word, of the kind WHICH, of all that narrows a noun: a relative clause, "on a red brick", an exception."""

from collections.abc import Sequence

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.patterns import Groups, Rule, find, rewritten
from turmbau.cards.sentences.rewriting.verbs import verbs_first
from turmbau.cards.sentences.words import VERBS, Edit, Fault, Word, first, grouped, inside, words_for

_MOST_CLAUSES = 60
_ANTECEDENT = "(?:noun|COLOR|PLACE|PALETTE|OWN_COLOR|EVERY|NO|ONE|A|THE|verb)"
# "der andere liegt" and "der graue Stein steht" are main clauses.
_NO_MAIN_CLAUSE = "(?!OTHER (?!noun:many)|(?:COLOR|LEVEL) BRICK? NOT? (?:IS:vertical|IS:horizontal))"
_VERB_LAST = "(?:(?!finite|COMMA).)* verb MODAL?"
_GERMAN_CLAUSE = f"(THE:subject|THE:many|THE:) {_NO_MAIN_CLAUSE} ({_VERB_LAST} (?:joiner {_VERB_LAST})*)"
_GERMAN_RELATIVE = f"^(.* {_ANTECEDENT}) COMMA {_GERMAN_CLAUSE} (?:COMMA (?=finite+ (?:COMMA|joiner|$))|(?=COMMA|$))"
_WITHOUT_COMMAS = f"^(amount+ adjective* BRICK) COMMA? {_GERMAN_CLAUSE.replace(' MODAL?', '')} (?=finite)"
_PREDICATE = "(?:adverb* MODAL)? adverb* verb"
_ENDS = "finite|END|THAN|IF|THEN|UNLESS|EXCEPT|ONLY IF|COMMA (?!amount adjective+ (?:COMMA|joiner))"
_NEW_CLAUSE = "joiner NOT? (?:amount|TOWER|THERE|PALETTE) (?:(?!joiner).)* finite"
_OF_A_SUBJECT = "(?:^|joiner|COMMA|IF|THEN|UNLESS|UNTRUE|LIST_END|EITHER) NOT? amount* adjective* noun? PLACE? COMMA? $"
# Elsewhere a comma makes a clause say more of its bricks, and not narrow them.
_SAME_WITH_A_COMMA = "(?:(?:^|(?!BOUND|ONLY).) (?:A|ONE|SOME) adjective*|EVERY|NO) noun COMMA $"
_OBJECT = "(?!NUMBER UNIT) (?:(?!joiner? verb|THAN).)+"
_EXCEPTED = "(?:(?:THE|BOTH|OF)* (?:adjective+ noun? PLACE?|noun PLACE?|PLACE) WHICH*)"
_A_NUMBER = "(?!NUMBER:range) (?:ONE|A|SINGLE|NUMBER) (?!adjective) BRICK?"
_EXCEPTION = f"COMMA? (EXCEPT) ({_A_NUMBER}|{_EXCEPTED} (?:(?:joiner|COMMA) {_EXCEPTED})*)"


def with_relative_clauses(words: Sequence[Word]) -> list[Word]:
    if len(pronouns := [word for word in words if word.kind in ("RELATIVE", "RELATION", "THE")]) > _MOST_CLAUSES:
        raise Fault(pronouns[_MOST_CLAUSES], tr("is nested too deeply"))
    words = _with_german_relatives(list(words))
    # From the right, so that an inner clause is one word by the time that its outer one is read.
    for at in [at for at, word in enumerate(words) if word.kind == "RELATIVE"][::-1]:
        before, after = words[:at], words[at + 1 :]
        found = find("^((?:(?!END).)+) END", after)
        if not found and find(_OF_A_SUBJECT, before):
            found = find(f"^({_PREDICATE} (?:joiner {_PREDICATE}|(?!{_ENDS}).)*) (?=COMMA? (?:finite|EXCEPT))", after)
        found = found or find(f"^({_PREDICATE} (?:joiner {_PREDICATE}|(?!{_ENDS}|{_NEW_CLAUSE}).)*)", after)
        if not found:
            raise Fault(words[at], tr("lacks its verb"))
        whole, inner = found
        if floating := find("(?:adverb|EVERY|BOTH)+ $", inner[1:]) if find("^finite", after[len(whole) :]) else None:
            whole = inner = inner[: -len(floating[0])]  # "bricks that touch the floor never stand"
        if find("COMMA $", before) and not find(_SAME_WITH_A_COMMA, before):
            raise _aside(words[at], formerly={before[-1]: ""})
        before = before[:-1] if find("COMMA $", before) else before
        words = [*before, _which(inner, words[at], words[at].value), *after[len(whole) :]]
    return rewritten(words, [("EXCEPT", _EXCEPTION, _exception)])


def _with_german_relatives(words: list[Word]) -> list[Word]:
    """From the right, too. A clause that follows the verb is put back beside its noun."""
    while first(words, "THE") and (found := find(_GERMAN_RELATIVE, words) or find(_WITHOUT_COMMAS, words)):
        whole, before, (pronoun,), clause = found
        which = _which(verbs_first(clause), pronoun)
        said = [*before[:-1], which, before[-1]] if first(before[-1:], *VERBS) else [*before, which]
        words = said + words[len(whole) :]
    return words


def _aside(pronoun: Word, formerly: Edit | None = None) -> Fault:
    return Fault(pronoun, tr("could narrow those bricks, or say more of them; write two sentences"), formerly=formerly)


def _which(predicates: list[Word], head: Word, value: str = "") -> Word:
    if find("^(?:HAS|IS) OWN_COLOR $", predicates):  # "bricks that share a colour"
        return predicates[1]
    return grouped("WHICH", predicates, head, "touching" if find("^TOUCH: EACH_OTHER? $", predicates) else value)


def _exception(found: Groups) -> list[Word]:
    _, (word,), excepted = found
    if number := first(excepted[:1], "ONE", "A", "SINGLE", "NUMBER"):
        return [grouped("EXCEPTION", [], word, number.value if number.kind == "NUMBER" else "1")]
    if aside := find("COLOR BRICK? (WHICH:)", excepted):
        raise _aside(aside[1][0])
    inner = words_for("IS NOT:neither", word)
    for each in excepted:
        if each.kind in ("AND", "OR", "COMMA"):
            inner += words_for("OR:nor", each)
        elif each.kind not in ("THE", "BOTH", "OF"):
            # Without its "and", since "except red and blue" excepts either.
            inner.append(Word(each.kind, each.value, each.typed, each.span) if each.kind == "COLOR" else each)
    return [grouped("EXCEPTION", inner, word)]


def with_exception_placed(words: list[Word], exception: Word) -> list[Word]:
    """For a clause in plain order. An exception belongs to the one phrase that it can narrow."""
    at = words.index(exception)
    words = words[:at] + words[at + 1 :]
    if exception.value:
        return _all_but_a_number(words, exception)
    inner = inside(exception)
    phrases = _phrases(words)
    if not (0 < at == phrases[0][1]):
        named = [word.kind for word in inner if word.kind == "COLOR"]
        phrases = [each for each in phrases if not first(words[slice(*each)], *named)]
        wide = [each for each in phrases if find("^(?:EVERY|NO|ANY|amount* OTHER? noun)", words[slice(*each)])]
        phrases = wide or [each for each in phrases[:1] if each[0] == 0]
    if not phrases or (len(phrases) > 1 and at != phrases[0][1]):
        raise Fault(exception, tr("could belong to either side; put it right after the bricks that it narrows"))
    end = phrases[0][1]
    return [*words[:end], grouped("WHICH", inner, exception), *words[end:]]


def _phrases(words: list[Word]) -> list[tuple[int, int]]:
    """Where the subject and each object start and end."""
    subject = find("^(?:THERE verb|TOWER verb)? (?:(?!verb).)*", words)
    spans = [(0, len(subject[0]) if subject else 0)]
    for at, word in enumerate(words):
        takes_object = word.kind in ("TOUCH", "RELATION", "HIGHER")
        if takes_object and (found := find("^. (NOT?) (amount* adjective* noun PLACE? WHICH*)", words[at:])):
            spans.append((at + 1 + len(found[1]), at + len(found[0])))
    return spans


def _all_but_a_number(words: list[Word], exception: Word) -> list[Word]:
    if not (found := find("^(EVERY|NO) ((?:(?!verb).)*) (verb) ((?:(?!NOT|joiner).)+) $", words)):
        raise Fault(exception, tr("needs “all” or “no” and one demand, when a number follows it"))
    _, (amount,), kind, verb, rest = found
    exactly = words_for(f"BOUND:exactly NUMBER:{exception.value}", exception)
    return [*exactly, *kind, *verb, *words_for("NOT:counted" * (amount.kind == "EVERY"), exception), *rest]


def _short_restriction(found: Groups) -> list[Word]:
    _, noun, denial, (relation,), rest, following = found
    if (joiner := first(rest, "AND", "OR")) and first(following, "IS", "TOUCH", "HAS"):
        raise Fault(joiner, tr("could add a second subject or a second object"))
    inner = [*words_for("IS", relation), *denial, relation, *rest]
    return [*noun, grouped("WHICH", inner, relation, "short"), *following]


SHORT_RESTRICTIONS: tuple[Rule, ...] = (
    *(
        (
            kind,
            f"(noun|COLOR|ORIENTATION|PLACE|WHICH) (NOT?) ({kind}) ({_OBJECT}) (verb?)",
            _short_restriction,
        )
        for kind in ("RELATION", "HIGHER")
    ),
    ("WHICH", "(amount) (?=WHICH)", "1 BRICK:many"),
)
