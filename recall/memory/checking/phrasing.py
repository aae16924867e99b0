"""The ways in which a sentence gives a subject a value for a predicate.

The patterns are strict: what they do not understand is not checked.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from recall.memory.checking import english
from recall.text import analyzer

Form = Literal["verb", "noun", "adjective"]

_COPULA = "is|are|was|were"
_ADVERB = r"still|now|currently|also|only|actually|really|already|indeed|always"
_NEGATION = r"not|never|no longer"
_MODIFIERS = rf"(?: (?:{_ADVERB}|{_NEGATION}))*"
_BE = (
    rf"(?P<verb>(?: (?:{_ADVERB}))? (?:{_COPULA}|remains)(?:n't)?{_MODIFIERS}(?: set to)?"
    r"| ?[:=](?=(?: \S+){1,3} *$))"  # a colon before more than that brings in an explanation
)
_AUXILIARIES = (
    rf"(?:'s)?(?: (?:(?:{_COPULA}|does|do|did|has|have|had|been)(?:n't)?|{_ADVERB}|{_NEGATION}))*"
)
_HAS = rf"(?P<verb>{_MODIFIERS} (?:has|have|had))"
_OWNER = "(?:'s?)"
_LOOK = rf"(?:{english.SHADE} )?{english.COLOUR}(?:[- ]{english.COLOUR})?"
_COUNT = r"\w+(?:-\w+)?"
# What may stand between a subject and its verb: an aside, or an earlier verb of its own.
_ASIDE = r"(?:, who|, which|,[^,]{1,60},| \([^()]*\))?"
_EARLIER_VERB = (
    rf"(?: (?:{_COPULA}|[a-z]+(?:s|ed))(?: (?:{english.PREPOSITIONS}|an?|the))*"
    r"(?: [\w.-]+){1,2}?,? (?:and|but))?"
)
_NEGATED = re.compile(rf"n't|\b(?:{_NEGATION})\b")
_PAST = re.compile(r"\b(?:was|were|had|did|never)(?:n't)?\b")
_PRESENT = re.compile(r"\b(?:is|are|'s)(?:n't)?\b")
_LEADING_VERB = re.compile(rf"^(?:{_COPULA}|has|have) (?=(?!an?$)\w)")
_INFLECTION = "(?:e|es|s|ed|d|ing|y|ies|ied)?"


@dataclass(frozen=True, slots=True)
class Claim:
    """`value` runs from the value to the sentence's end, or is just the value of an adjective."""

    form: Form
    value: str
    negated: bool
    past: bool
    lead: str  # what the sentence says before the claim
    anywhere: bool  # it holds even if its subject does not open a clause


@lru_cache(maxsize=4096)
def relation(predicate: str) -> str:
    """One wording for all predicates that mean the same."""
    plain = _plain(predicate)
    return _groups().get(_stems(plain), (plain,))[0]


def is_among(name: str, predicates: tuple[str, ...]) -> bool:
    return _stems(name) in map(_stems, predicates)


def claims(name: str, before: str, after: str) -> Iterator[Claim]:
    """What the words around a subject say of the relation with that name."""
    for form, opening, closing in _patterns(name):
        if (match := closing.match(after)) and (opened := opening.search(before)):
            verb = match["verb"] or ""
            is_past = _PAST.search(verb) or (re.search(r"ed\b", verb) and not _PRESENT.search(verb))
            value = (opened.groupdict() | match.groupdict())["value"]
            lead = before[: opened.start()]
            is_relative = after.startswith((", who ", ", which ")) and not lead.endswith(" of ")
            anywhere = form == "adjective" or (
                is_relative and match.start("verb") <= len(", which")
            )
            yield Claim(form, value, bool(_NEGATED.search(verb)), bool(is_past), lead, anywhere)


def _plain(predicate: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", predicate)
    return _LEADING_VERB.sub("", " ".join(re.findall(r"[^\W_]+", spaced.lower())))


@lru_cache(maxsize=4096)
def _stems(wording: str) -> tuple[str, ...]:
    return tuple(map(analyzer.stem, wording.split()))


@cache
def _groups() -> dict[tuple[str, ...], tuple[str, ...]]:
    return {_stems(wording): group for group in english.SYNONYMS for wording in group}


def _inflected(wording: str) -> str:
    def any_form(word: str, stem: str) -> str:
        if re.fullmatch(english.FUNCTION_WORDS, word):
            return word
        return f"(?:{re.escape(word)}|{re.escape(stem.removesuffix('e'))}{_INFLECTION})"

    pattern = r"(?: \w+ly)?[-_ ]".join(map(any_form, wording.split(), _stems(wording)))
    return re.sub(r"(?<=\w{3})ou?r", "ou?r", pattern)  # favourite, favorite


@lru_cache(maxsize=1024)
def _patterns(name: str) -> list[tuple[Form, re.Pattern[str], re.Pattern[str]]]:
    """For each form, the patterns of what comes before the subject and of what comes after it."""
    wordings = sorted(_groups().get(_stems(name), (name,)), key=len, reverse=True)
    said, value = f"(?:{'|'.join(map(_inflected, wordings))})", " (?P<value>.+)"
    verb = rf"{_ASIDE}{_EARLIER_VERB}(?P<verb>{_AUXILIARIES} {said})(?: (?:in|on)(?= \w))?"
    looks = rf"(?: (?!an? )[a-z]+,?)?? (?P<value>{_LOOK}) {said}\b"
    shapes: list[tuple[Form, str, str]] = [
        ("noun", "", rf"{_OWNER}?(?: current)? {said}{_BE}{value}"),
        ("noun", rf"\b(?:current )?{said} (?:of|for) (?:the )?", rf"{_BE}{value}"),
        ("noun", "", rf"{_HAS} (?:an?|the) {said}(?: of)?{value}"),
        ("noun", "", rf"{_OWNER}(?P<verb>) {said},(?= \w+,){value}"),
        ("noun", "", rf"{_HAS} (?P<value>{_COUNT}) {said}(?=[.,!]| *$)"),
        ("noun", "", rf"(?P<verb> (?:uses|has)) (?P<value>.+) as (?:its|their|the) {said}\b"),
        ("noun", "", rf"{_ASIDE}(?P<verb>{_AUXILIARIES} [a-z]+ (?:on|at)) {said} (?P<value>\d.*)"),
        ("adjective", "", rf"{_ASIDE}{_EARLIER_VERB}{_HAS}{looks}"),
        ("adjective", "", rf"(?:{_OWNER}|, with(?: her| his)?)(?P<verb>){looks}"),
        ("verb", "", verb + value),
    ]
    if name == "is":
        shapes = [("verb", "", _ASIDE + _BE + value)]
    elif name == "age":
        shapes += [
            ("noun", "", rf"{_ASIDE}{_BE} (?P<value>{_COUNT}(?: years old\b.*|(?=[.!]? *$)))"),
            ("adjective", rf"(?<![\w-])(?P<value>{_COUNT})-year-old ", "(?P<verb>)(?!')"),
        ]
    return [
        (form, re.compile(f"{before}$", re.IGNORECASE), re.compile(after, re.IGNORECASE))
        for form, before, after in shapes
    ]
