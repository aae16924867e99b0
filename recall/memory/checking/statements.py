"""Whether what a sentence says of a subject agrees with the facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from recall.memory.checking import english, phrasing, values
from recall.memory.checking.knowledge import Belief, Entity, Knowledge, name_of
from recall.memory.checking.phrasing import Claim
from recall.memory.checking.values import Value
from recall.text import dates

Outcome = Literal["confirmed", "unconfirmed", "contradiction", "expired"]

# Before a claim, these make it a supposition, a wish or someone's report.
_HEDGE = re.compile(
    r"\b(?:if|unless|whether|suppos\w+|assum\w+|imagin\w+|pretend\w*|maybe|perhaps|wish\w*|hope\w*"
    r"|doubt\w*|den(?:y|ies|ied)|claim\w*|thinks|thought|believ(?:es|ed)|said|says?|told|wrote|heard"
    r"|dream\w*|rumou?r\w*|lied?|false\w*|untrue|wrong\w*|mistake\w*|myth|not|never|neither|nor"
    r"|example|e\.g|when|whenever|once|until|before|after|ensure|sure|verify|check|either)\b|n't",
    re.IGNORECASE,
)
_DISOWNED = re.compile(r"\?|\b(?:is|was) (?:false|wrong|untrue|not true|a lie|a myth|outdated)\b")
_OTHER_TIME = re.compile(
    r"\b(?:ago|earlier|previously|formerly|originally|initially|then|once|at first|at the time"
    r"|before|until|as a|last \w+|next \w+|tomorrow|soon)\b",
    re.IGNORECASE,
)
# A subject opens its clause: "a friend of Mara lives in Oslo" is not about Mara.
_CLAUSE_START = re.compile(
    r"(?:^|[,:(—–]|\s-|\b(?:and|but|so|that|because|since|as|while|although|though|yet|now|today"
    rf"|currently|think|know|believe|remember))\s*(?:(?:the|our|my|{english.HONORIFIC}) )?$",
    re.IGNORECASE,
)
# "In staging" and "on weekdays" make a claim narrower than any fact.
_NARROWING = r"(?:in|on|at|for|during|under|when|while|if|unless|only|from|every|each)\b"
_NARROWED_BEFORE = re.compile(rf"\W*{_NARROWING}(?! fact| short| the end)[^,]*, ", re.IGNORECASE)
_NARROWED_AFTER = re.compile(rf"'s|,? \(?(?:{_NARROWING}(?! now| the moment)|or\b)")
_CLAUSE_END = re.compile(
    r"\s*(?:$|[.!,:)(—–\[]"
    r"|(?:and|but|so|because|now|today|any ?more|any longer|at all|these days)\b)"
)
_SET_ASIDE = re.compile(r"\b(?:not|instead of|rather than)(?: \w+){1,2}")
_DATED = re.compile(rf"\b(?:in|on|during) ({values.DATE.pattern}|[12]\d{{3}}\b)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    belief: Belief
    instead: Sequence[Belief] = ()  # what holds now, for one that has expired


@dataclass(frozen=True)
class Judge:
    """`narrative` says that the draft tells its present in the past tense."""

    knowledge: Knowledge
    narrative: bool

    def verdicts(self, entities: Sequence[Entity], before: str, after: str) -> Iterator[Verdict]:
        """On what is said of the subject that stands between `before` and `after`."""
        before, after = before.replace("`", ""), after.replace("`", "")
        if _DISOWNED.search(after):
            return
        for relation in dict.fromkeys(name for it in entities for name in it.beliefs):
            for claim in phrasing.claims(relation, before, after):
                beliefs = [it for entity in entities for it in entity.beliefs.get(relation, ())]
                if _is_asserted(claim) and (verdict := self._weigh(claim, relation, beliefs)):
                    yield verdict
                    break

    def _weigh(self, claim: Claim, relation: str, beliefs: list[Belief]) -> Verdict | None:
        said = values.leading(claim.value)
        current = [it for it in beliefs if not it.ended]
        current = [it for it in current if not it.citation.source] or current  # facts over notes
        lasting = said.kind == "date" or phrasing.is_among(relation, english.LASTING)
        if not lasting and (period := _period(claim.lead + said.rest)):
            held = [it for it in beliefs if it.held_throughout(period.start, period.end)]
            beliefs, current = [], held
        elif _OTHER_TIME.search(claim.lead + said.rest) or (
            claim.past
            and not lasting
            and not (self.narrative and all(it.citation.source for it in beliefs))
        ):
            return None
        if claim.negated:
            denied = (it for it in current if _is_just(it, claim, said))
            return None if _narrowed(claim, said) else _first("contradiction", denied)
        ended = sorted((it for it in beliefs if it.ended), key=lambda it: it.ended or "")
        # Words in common are enough to agree, but "Python 3" does not revive "Python 2".
        if exact := _first("confirmed", (it for it in current if _opens_with(claim, it.object))):
            return exact
        allowed = _first("confirmed", (it for it in current if self._allows(it, said)))
        for belief in reversed(ended):
            if _opens_with(claim, belief.object) or (
                not allowed and _shortens(said, belief.object)
            ):
                return Verdict("expired", belief, current)
        if allowed and values.only_resemble(values.whole(allowed.belief.object), said):
            return Verdict("unconfirmed", allowed.belief)
        return allowed or self._rivalry(claim, said, relation, current)

    def _rivalry(
        self, claim: Claim, said: Value, relation: str, current: list[Belief]
    ) -> Verdict | None:
        """Another value contradicts a fact only where there is room for just one."""
        rivals = [it for it in current if values.comparable(values.whole(it.object), said)]
        # A plain word may be no value at all ("its status is unclear"), unless it is one elsewhere.
        is_value = said.kind != "words" or name_of(said.text) in self.knowledge.objects[relation]
        if relation == "is" and said.kind == "words":
            return None
        rest = " ".join(name_of(_SET_ASIDE.sub("", said.rest)))
        if not rivals or any(f" {' '.join(name_of(it.object))} " in f" {rest} " for it in rivals):
            return None
        exclusive = (
            said.kind in ("number", "date")
            or phrasing.is_among(relation, english.EXCLUSIVE)
            or (claim.form != "verb" and not phrasing.is_among(relation, english.PLURAL))
        )
        alone = len({name_of(it.object) for it in rivals}) == 1
        is_general = relation in ("born", "died") or not _narrowed(claim, said)
        sure = is_value and exclusive and alone and is_general
        return Verdict("contradiction" if sure else "unconfirmed", rivals[0])

    def _allows(self, belief: Belief, said: Value) -> bool:
        known = values.whole(belief.object)
        is_place = phrasing.relation(belief.predicate) in english.PLACES
        return (
            values.agree(known, said)
            or self.knowledge.are_aliases(belief.object, said.text)
            or (is_place and self.knowledge.are_linked(belief.object, said.text))
        )


def _is_asserted(claim: Claim) -> bool:
    if _HEDGE.search(claim.lead):
        return False
    return claim.anywhere or bool(_CLAUSE_START.search(claim.lead))


def _narrowed(claim: Claim, said: Value) -> bool:
    lead, rest = _DATED.sub("", claim.lead), _DATED.sub("", said.rest)
    has_cause = said.kind == "colour" and rest.startswith(" with ")  # white with snow
    return claim.form != "adjective" and bool(
        has_cause or _NARROWED_BEFORE.match(lead) or _NARROWED_AFTER.match(rest)
    )


def _opens_with(claim: Claim, text: str) -> bool:
    words = values.spelling(text)
    return bool(words) and values.spelling(claim.value)[: len(words)] == words


def _shortens(said: Value, name: str) -> bool:
    """As "Acme" does "Acme Corp"."""
    return said.kind == "name" and values.spelling(name)[: len(said.words)] == said.words


def _is_just(belief: Belief, claim: Claim, said: Value) -> bool:
    """To deny "Postgres for caching" is not to deny Postgres."""
    known = values.whole(belief.object)
    if known.kind != "words":
        return known.words == said.words and bool(_CLAUSE_END.match(said.rest))
    return values.spelling(_CLAUSE_END.split(f"{claim.value} ", 1)[0]) == known.words


def _period(text: str) -> dates.Period | None:
    dated = _DATED.search(text)
    period = dated and values.period(values.leading(dated[1]))
    return period if period and not period.yearly else None


def _first(outcome: Outcome, beliefs: Iterator[Belief]) -> Verdict | None:
    return next((Verdict(outcome, it) for it in beliefs), None)
