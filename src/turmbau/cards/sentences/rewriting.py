"""Rewrites the words of either language into the one form that the grammar knows: subject, verb, "not", the rest.

A relative clause becomes one word, of the kind WHICH.
"""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from turmbau.base.language import tr
from turmbau.cards.sentences.patterns import find
from turmbau.cards.sentences.rules import aside, rewritten, verbs_first
from turmbau.cards.sentences.words import VERBS, Fault, Word, first, grouped, unclear_denial, words_for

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
_OF_SEVERAL = "EACH_OTHER|ON_EACH_OTHER|ALIKE|UNLIKE|verb NOT? (?:$|OWN_COLOR|PALETTE)"


def in_plain_words(sentence: Sequence[Word]) -> list[Word]:
    """What is done before a sentence is cut into clauses."""
    return rewritten(_with_relative_clauses(rewritten(sentence, "idioms")), "exceptions")


def in_plain_order(clause: Sequence[Word], is_demand: bool = True, bans: bool = True) -> list[Word]:
    """A relative clause or an "if" is no demand, so it may say "may". After "if", a ban is of every brick anyway."""
    words = rewritten(clause, "lists")
    modals = [word for word in words if word.kind == "MODAL" and word.value != "do"]
    opening = words[:1] if first(words[:1], "EXCEPTION") else []
    words = [*opening, *rewritten(_without_auxiliaries(words[len(opening) :]), "order")]
    if all(word.kind == "EXCEPTION" for word in words):
        raise Fault(clause[0] if clause else Word("UNKNOWN"), tr("leaves the sentence unfinished"))
    while exception := first(words, "EXCEPTION"):
        words = _with_exception_placed(words, exception)
    words = rewritten(_demands_in(words, modals) if is_demand and modals else words, "scope")
    if modals and modals[0].value == "may":
        words = rewritten(words, "may")
    is_a_ban = first(words, "NOT") and (modals or first(words, "TOUCH", "PLACE", "RELATION"))
    if is_a_ban and find("^EVERY (?:OF? THE)? adjective nonverb* verb", words):
        words[0] = replace(words[0], value="generic")
    if bans and modals and find("^(?:A|NUMBER:2|ANY)", words):
        words = _as_a_law(words, modals[0])
    return rewritten(words, "last")


def _with_relative_clauses(words: list[Word]) -> list[Word]:
    if len(pronouns := [word for word in words if word.kind in ("RELATIVE", "RELATION", "THE")]) > _MOST_CLAUSES:
        raise Fault(pronouns[_MOST_CLAUSES], tr("is nested too deeply"))
    words = _with_german_relatives(words)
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


def _which(predicates: list[Word], head: Word, value: str = "") -> Word:
    if find("^(?:HAS|IS) OWN_COLOR $", predicates):  # "bricks that share a colour"
        return predicates[1]
    return grouped("WHICH", predicates, head, "touching" if find("^TOUCH: EACH_OTHER? $", predicates) else value)


def _as_a_law(words: list[Word], modal: Word) -> list[Word]:
    """With "must" or "may", "a brick" can stand for every brick."""
    article, denial = words[0], first(words, "NOT", "NO")
    if first(words, "ALWAYS") or (denial and denial.value == "never"):
        return words
    if denial and denial.kind == "NOT" and (find(_OF_SEVERAL, words) or article.kind == "ANY"):
        return [replace(word, value="never") if word is denial else word for word in words]
    is_a_ban = denial or modal.value == "may"
    if article.kind != "A" or not (is_a_ban or find("^. adjective* noun WHICH: verb", words)):
        return words
    if is_a_ban and find("^. (?:ORIENTATION? noun PLACE?|adjective* noun WHICH|COLOR:grey BRICK?) verb", words):
        return [*words_for("THE" if words[1].value == "grey" else "EVERY:generic", article), *words[1:]]
    readings = {article: "EVERY:generic"}, {article: "SOME"}
    raise Fault(article, tr("could mean one brick or every brick"), *readings, formerly=None if denial else readings[1])


def _without_auxiliaries(words: list[Word]) -> list[Word]:
    """Puts the main verb where "does", "must" or "darf" stands."""
    while modal := first(words, "MODAL"):
        at = words.index(modal)
        end = next((end for end in range(at + 1, len(words)) if words[end].kind == "MODAL"), len(words))
        governed = words[at + 1 : end]
        if not (verb := first(governed, *VERBS)):
            raise Fault(modal, tr("lacks its verb"))
        if (ordered := verbs_first(governed))[0] is not verb:
            ordered = [verb, *(word for word in governed if word is not verb)]
        words = [*words[:at], *_with_reach_of_denial(modal, ordered, first(words[:at], "EITHER")), *words[end:]]
    return words


def _with_reach_of_denial(modal: Word, words: list[Word], either: Word | None) -> list[Word]:
    """In "must not stand upright or touch the floor", the "not" holds for both."""
    if either or not find("^verb (?:(?!joiner).)* NOT", words):
        return words
    for at, word in enumerate(words[:-1]):
        verb = words[at + 1]
        if verb.kind not in VERBS or verb.singular or find("^. . NOT", words[at:]):
            continue
        if word.kind == "OR":
            words[at] = replace(word, value="nor")
        elif word.kind == "AND" and not word.value and verb.typed.lower() != "are":
            if modal.value != "do" or modal.typed.lower().startswith("does"):
                raise unclear_denial(word, formerly="BUT" if modal.value == "do" else None)
        elif word.value == "both":
            words[at] = replace(word, value="together")
    return words


def _demands_in(words: list[Word], modals: Sequence[Word]) -> list[Word]:
    """For a clause in plain order. Of "may touch red but not blue", only the ban is left."""
    subject = find("^nonverb*", words)
    is_limited = bool(subject and _limits(subject[0]))
    ends = [*(modal.span for modal in modals[1:]), (math.inf,)]
    for modal, end in zip(modals, ends, strict=False):
        governed = [word for word in words if (modal is modals[0] or modal.span < word.span) and word.span < end]
        if modal.value == "need" and find("NOT:", [word for word in governed if modal.span < word.span]):
            raise Fault(modal, tr("with “nicht” demands nothing"), {modal: "MODAL:may"})
        if modal.value != "may" or is_limited:
            continue
        allowing = find("^(nonverb+) (verb) ((?:(?!AND).)*) AND (verb?) (.+)", words) if modal is modals[0] else None
        afterthought = find("AND:but (.+)", governed)
        if allowing and not _limits(allowing[3]) and not first(allowing[5], "OTHER") and _limits(allowing[5]):
            words = [*allowing[1], *(allowing[4] or allowing[2]), *allowing[5]]
        elif not all(map(_limits, [governed, *(allowing or ())[3:4], *(afterthought or ())[1:]])):
            formerly = {modal: "MODAL:must"} if _limits(words) else None
            number = None if first(words, "BOUND") else first(words, "NUMBER", "ONE")
            reading = {number: "BOUND:at_most _"} if number else {modal: "MODAL:must"}
            raise Fault(modal, tr("allows something but demands nothing"), reading, formerly=formerly)
    return words


def _limits(words: Sequence[Word]) -> bool:
    return any(
        word.kind in ("NO", "NOT", "NEITHER", "ONLY", "SOLE")
        or word.value in ("at_most", "under", "at_most_as_many", "ban")
        or (word.kind == "PALETTE" and _limits(word.inner))
        for word in words
    )


def _with_exception_placed(words: list[Word], exception: Word) -> list[Word]:
    """For a clause in plain order. An exception belongs to the one phrase that it can narrow."""
    at = words.index(exception)
    words = words[:at] + words[at + 1 :]
    if exception.value:
        return _all_but_a_number(words, exception)
    phrases = _phrases(words)
    if not (0 < at == phrases[0][1]):
        named = ["COLOR"] if first(exception.inner, "COLOR") else []
        phrases = [each for each in phrases if not first(words[slice(*each)], *named)]
        wide = [each for each in phrases if find("^(?:EVERY|NO|ANY|amount* OTHER? noun)", words[slice(*each)])]
        phrases = wide or [each for each in phrases[:1] if each[0] == 0]
    if not phrases or (len(phrases) > 1 and at != phrases[0][1]):
        raise Fault(exception, tr("could belong to either side; put it right after the bricks that it narrows"))
    end = phrases[0][1]
    return [*words[:end], grouped("WHICH", exception.inner, exception), *words[end:]]


def _phrases(words: list[Word]) -> list[tuple[int, int]]:
    """Where the subject and each object start and end."""
    subject = find("^(?:THERE verb|TOWER verb)? nonverb*", words)
    spans = [(0, len(subject[0]) if subject else 0)]
    for at, word in enumerate(words):
        takes_object = word.kind in ("TOUCH", "RELATION", "HIGHER")
        if takes_object and (found := find("^. (NOT?) (amount* adjective* noun PLACE? WHICH*)", words[at:])):
            spans.append((at + 1 + len(found[1]), at + len(found[0])))
    return spans


def _all_but_a_number(words: list[Word], exception: Word) -> list[Word]:
    if not (found := find("^(EVERY|NO) (nonverb*) (verb) ((?:(?!NOT|joiner).)+) $", words)):
        raise Fault(exception, tr("needs “all” or “no” and one demand, when a number follows it"))
    _, (amount,), kind, verb, rest = found
    exactly = words_for(f"BOUND:exactly NUMBER:{exception.value}", exception)
    return [*exactly, *kind, *verb, *words_for("NOT:counted" * (amount.kind == "EVERY"), exception), *rest]
