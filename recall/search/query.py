"""What a query asks for. Quotes make a phrase; all other punctuation is just text."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime

import regex

from recall.errors import UsageError
from recall.text import analyzer, dates, markup, relative_dates

MAX_CHARACTERS = 20_000
MAX_PHRASE_WORDS = 300  # more than a drawer holds
PREFIX_WEIGHT = 0.4

# English function words. They are indexed, for phrases, but scoring them costs most of a search's
# time and tells little. Those of other languages are left to IDF.
STOP_WORDS = frozenset(
    """a about all also am an and any are as at be been being both but by can could did do does
    for from had has have he her hers him his how i if in into is it its me might my of on or our
    shall she should so some such than that the their them then there these they this those to us
    was we were what when where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)
_QUOTED = re.compile(r'(?<![0-9])["“„«]([^"“”«»]+)["”“»]')


class Phrase:
    """Words that must follow one another, whatever the case, accents and punctuation between."""

    def __init__(self, text: str) -> None:
        tokens = analyzer.tokens(text)
        if len(tokens) > MAX_PHRASE_WORDS:
            raise UsageError(f"A quoted phrase may have at most {MAX_PHRASE_WORDS} words.")
        # The "s" of a possessive is a token but no term.
        found = analyzer.terms(" ".join(token for token in tokens if token != "s"))
        self.terms = {term for term in found if not term.endswith(analyzer.PREFIX_MARK)}
        edge = rf"(?:(?<!{analyzer.LETTER})|(?!{analyzer.LETTER}))"
        words = rf"{edge}[\W_]*".join(map(regex.escape, tokens))
        pattern = edge + words + edge if tokens else regex.escape(analyzer.fold(text.strip()))
        self._pattern = regex.compile(pattern, regex.V1)

    def occurs_in(self, text: str) -> bool:
        folded = analyzer.fold(text)
        if self._pattern.search(folded):
            return True
        return "]" in folded and bool(self._pattern.search(markup.link_labels(folded)))


@dataclass(frozen=True)
class Query:
    text: str
    words: list[str]  # folded
    terms: dict[str, float]  # with their weights
    phrases: list[Phrase]
    period: dates.Period | None

    @classmethod
    def parse(cls, text: str, now: date | None = None) -> "Query":
        text = markup.storable(text).replace("\0", " ").strip()
        if not text.strip('"“” \t\n'):
            raise UsageError("The query is empty.")
        if len(text) > MAX_CHARACTERS:
            raise UsageError(f"The query is longer than {MAX_CHARACTERS} characters.")
        phrases = [Phrase(quoted) for quoted in _QUOTED.findall(text) if quoted.strip()]
        period = _period(text, now or date.today())
        return cls(text, analyzer.tokens(text), weighted_terms(text), phrases, period)

    def also(self, text: str, weight: float) -> "Query":
        """With the terms of another text added, at a lower weight."""
        added = {term: weight * its_own for term, its_own in weighted_terms(text).items()}
        return replace(self, terms=added | self.terms)

    @property
    def required_terms(self) -> set[str]:
        return {term for phrase in self.phrases for term in phrase.terms}

    def has_phrases_in(self, text: str) -> bool:
        return all(phrase.occurs_in(text) for phrase in self.phrases)


def weighted_terms(text: str) -> dict[str, float]:
    telling = [word for at, word in enumerate(text.split()) if not _is_stop_word(word, at == 0)]
    terms = analyzer.terms(" ".join(telling)) or analyzer.terms(text)
    return {term: PREFIX_WEIGHT if term.endswith(analyzer.PREFIX_MARK) else 1.0 for term in terms}


def _is_stop_word(word: str, opens: bool) -> bool:
    """Capitals make another word of it: US, IT, vitamin A, what Will said."""
    word = word.strip(',.?!:;"')
    return word == "I" or (word[:1].lower() + word[1:] if opens else word) in STOP_WORDS


def _period(text: str, now: date) -> dates.Period | None:
    today = now.date() if isinstance(now, datetime) else now
    try:
        return dates.find_period(text) or relative_dates.find_relative_period(text, today)
    except (ValueError, OverflowError):
        return None  # whatever that was, it is still searched for as text
