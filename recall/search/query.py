"""What a query asks for. Quotes make a phrase; all other punctuation is just text."""

import re
from dataclasses import dataclass

import regex

from recall.errors import UsageError
from recall.text import analyzer, markup

MAX_CHARACTERS = 20_000
PREFIX_WEIGHT = 0.3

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
    terms: dict[str, float]  # with their weights
    phrases: list[Phrase]

    @classmethod
    def parse(cls, text: str) -> "Query":
        text = markup.storable(text).replace("\0", " ").strip()
        if not text.strip('"“” \t\n'):
            raise UsageError("The query is empty.")
        if len(text) > MAX_CHARACTERS:
            raise UsageError(f"The query is longer than {MAX_CHARACTERS} characters.")
        phrases = [Phrase(quoted) for quoted in _QUOTED.findall(text) if quoted.strip()]
        return cls(text, _weighted_terms(text), phrases)

    @property
    def required_terms(self) -> set[str]:
        return {term for phrase in self.phrases for term in phrase.terms}

    def has_phrases_in(self, text: str) -> bool:
        return all(phrase.occurs_in(text) for phrase in self.phrases)


def _weighted_terms(text: str) -> dict[str, float]:
    telling = [word for word in text.split() if word.lower().strip(',.?!:;"') not in STOP_WORDS]
    terms = analyzer.terms(" ".join(telling)) or analyzer.terms(text)
    return {term: PREFIX_WEIGHT if term.endswith(analyzer.PREFIX_MARK) else 1.0 for term in terms}
