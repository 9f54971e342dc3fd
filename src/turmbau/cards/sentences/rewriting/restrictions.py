"""Makes one word, of the kind WHICH, of all that narrows a noun: a relative clause, or "on a red brick"."""

from collections.abc import Sequence

from turmbau.base.language import tr
from turmbau.cards.sentences.rewriting.patterns import Groups, Rule, find
from turmbau.cards.sentences.rewriting.verbs import verbs_first
from turmbau.cards.sentences.words import VERBS, Edit, Fault, Word, first, grouped, words_for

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
        if find("^finite", after[len(whole) :]) and (floating := find("(?:adverb|EVERY|BOTH)+ $", inner[1:])):
            whole = inner = inner[: -len(floating[0])]  # "bricks that touch the floor never stand"
        if find("COMMA $", before) and not find(_SAME_WITH_A_COMMA, before):
            raise aside(words[at], formerly={before[-1]: ""})
        before = before[:-1] if find("COMMA $", before) else before
        words = [*before, _which(inner, words[at], words[at].value), *after[len(whole) :]]
    return words


def _with_german_relatives(words: list[Word]) -> list[Word]:
    """From the right, too. A clause that follows the verb is put back beside its noun."""
    while first(words, "THE") and (found := find(_GERMAN_RELATIVE, words) or find(_WITHOUT_COMMAS, words)):
        whole, before, (pronoun,), clause = found
        which = _which(verbs_first(clause), pronoun)
        said = [*before[:-1], which, before[-1]] if first(before[-1:], *VERBS) else [*before, which]
        words = said + words[len(whole) :]
    return words


def aside(pronoun: Word, formerly: Edit | None = None) -> Fault:
    return Fault(
        pronoun, tr("could narrow those bricks, or say more of them; write two sentences"), formerly=formerly, until=1
    )


def _which(predicates: list[Word], head: Word, value: str = "") -> Word:
    if find("^(?:HAS|IS) OWN_COLOR $", predicates):  # "bricks that share a colour"
        return predicates[1]
    return grouped("WHICH", predicates, head, "touching" if find("^TOUCH: EACH_OTHER? $", predicates) else value)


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
