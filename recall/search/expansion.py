"""What else a query may mean: the user's synonyms, a word spelt right, a source's name."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase

from recall.config import Lists
from recall.search.query import STOP_WORDS, Query
from recall.store.protocol import Scan
from recall.text import analyzer

SYNONYM_WEIGHT = 0.9
CORRECTION_WEIGHT = 0.8
# Shorter words and names have too many neighbours; longer ones are not typed.
_CORRECTABLE = range(5, 25)
_MOST_CORRECTIONS = 2  # with more unknown words than this, it is another language or topic
_LONGEST_NAME = 200


def with_synonyms(query: Query, synonyms: Lists) -> Query:
    """Each group's members stand for one another."""
    asked = f" {' '.join(map(analyzer.stem, query.words))} " if synonyms else ""
    for name, others in synonyms.items():
        group = [name, *others]
        if any(f" {' '.join(map(analyzer.stem, analyzer.tokens(it)))} " in asked for it in group):
            query = query.also(" ".join(group), SYNONYM_WEIGHT)
    return query


def corrections(scan: Scan, query: Query, is_a_word: Callable[[str], bool]) -> dict[str, str]:
    """For words whose terms no drawer holds, a spelling one error away with the commonest stem."""
    if query.phrases or scan.is_known.all():
        return {}
    unknown = {term for term, known in zip(query.terms, scan.is_known, strict=True) if not known}
    suspects = [
        word
        for word in dict.fromkeys(query.words)
        if len(word) in _CORRECTABLE
        and word.isascii()
        and word.isalpha()
        and word not in STOP_WORDS
        if analyzer.stem(word) in unknown and not is_a_word(word)
    ]
    if len(suspects) > _MOST_CORRECTIONS:
        return {}
    found = {}
    for word in suspects:
        variants = sorted(set(_one_error_from(word)))
        by_term = dict(zip(analyzer.stems(variants), variants, strict=True))
        if term := scan.commonest(by_term):
            found[word] = by_term[term]
    return found


def misspelt_names(scan: Scan, name: str) -> list[str]:
    """The titles and aliases that are one typing error from the query. Numbers must agree."""
    if not _CORRECTABLE.start <= len(name) <= _LONGEST_NAME:
        return []
    digits = _digits(name)
    near = [it for it in scan.names_near(name) if _digits(it) == digits]
    if not near:
        return []
    from rapidfuzz.distance import OSA

    return [it for it in near if OSA.distance(name, it, score_cutoff=1) == 1]


def _digits(text: str) -> list[str]:
    return list(filter(str.isdigit, text))


def _one_error_from(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
