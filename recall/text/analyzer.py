"""Text to terms. One analyzer serves drawers and queries, so both are always cut alike.

    Crème brûlées    creme  brule
    load_config      load  config  loadconfig    (so are loadConfig and load-config)
    3.12.1           3  12  1  3.12  12.1
    会议室            会  议  室  会议  议室

Any change to the terms needs a new `store.index.FORMAT`.
"""

import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise

import regex
import Stemmer

# Long enough for a SHA-256 in hex; longer words are still found by their beginning.
MAX_WORD = 80
# A word's first letters are a term too: a crude stem for the languages that have no stemmer here.
PREFIX_LENGTH = 5
PREFIX_MARK = "*"

SYLLABIC = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}"
CLUSTERED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LETTER = rf"[\p{{L}}\p{{N}}\p{{M}}--[{SYLLABIC}{CLUSTERED}\ufe0f]]"
_WORD = rf"{LETTER}++(?:_++{LETTER}++)*+(?:(?:\+\+|#)(?!{LETTER}))?"
_TOKEN = regex.compile(
    rf"(?P<syllabic>[{SYLLABIC}]+)|(?P<clustered>[{CLUSTERED}]+)"
    rf"|(?P<word>{_WORD})(?:(?:[-./']|::)(?P<word>{_WORD}))*|(?P<emoji>\p{{Emoji_Presentation}})",
    regex.V1,
)
_PART_BREAK = regex.compile(
    r"_+|(?<=[\p{Ll}\d])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})",
    regex.V1,
)
_CLUSTER = regex.compile(r"\X")
_VERSION_MARK = regex.compile(r"[vV](?<!\w.)(?=\d+\.\d)")  # v2.5 is 2.5
_POSSESSIVE = regex.compile(r"'s\b")
# Accents that people leave out when typing. Other scripts' marks are vowels or other letters.
_OPTIONAL_MARKS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}])\p{Mn}+|(?<=е)\u0308|\u0301|[\p{Cf}ـ]"
)
_PLAIN_FORMS = str.maketrans("øØłŁđĐħĦı’‘ʼ‐‑", "oOlLdDhHi'''--")

_stemmers = {name: Stemmer.Stemmer(name, 0) for name in ("english", "russian", "arabic")}
_stemming = threading.Lock()  # a Snowball stemmer keeps its word in itself


def terms(text: str) -> list[str]:
    """The terms of a text, with repeats."""
    return list(chain.from_iterable(map(_chunk_terms, text.split())))


def fold(text: str) -> str:
    """The text without the differences that a search ignores: case, accents and width."""
    return _simplify(text).casefold()


def tokens(text: str) -> list[str]:
    """The folded words of a text, and its runs of scripts that are written without spaces."""
    matches = _TOKEN.finditer(fold(text))
    return [word for match in matches for word in match.captures("word") or [match[0]]]


def stem(word: str) -> str:
    """The stem of a folded word, by the language that its script suggests."""
    first = word[0]
    language = "russian" if "а" <= first <= "ӿ" else "arabic" if "ء" <= first <= "ي" else "english"
    with _stemming:
        return str(_stemmers[language].stemWord(word[:MAX_WORD])) or word


def stems(english_words: list[str]) -> list[str]:
    with _stemming:
        return list(_stemmers["english"].stemWords(english_words))


def _simplify(text: str) -> str:
    text = _VERSION_MARK.sub("", text)
    if text.isascii():
        return text
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_FORMS)


@lru_cache(maxsize=1 << 16)
def _chunk_terms(chunk: str) -> tuple[str, ...]:
    """The terms of a run without spaces. Most runs repeat, which makes indexing mostly look-ups."""
    found: list[str] = []
    for match in _TOKEN.finditer(_POSSESSIVE.sub("", _simplify(chunk))):
        if words := match.captures("word"):
            found += _compound_terms(words)
        elif match.lastgroup == "clustered":
            clusters = _CLUSTER.findall(match[0])
            found += _grams(clusters, 2) + _grams(clusters, 3) or clusters
        else:
            found += [*match[0], *_grams(list(match[0]), 2)]
    return tuple(found)


def _grams(units: list[str], size: int) -> list[str]:
    return ["".join(units[start : start + size]) for start in range(len(units) - size + 1)]


def _compound_terms(words: list[str]) -> Iterator[str]:
    """Each word, its parts and each pair of words, so `ADR-42` is found in `doc/ADR-42.md`."""
    wholes = [fold(word).replace("_", "") for word in words]
    for word, whole in zip(words, wholes, strict=True):
        parts = _PART_BREAK.split(word)
        if len(parts) > 1:
            yield from (stem(fold(part)) for part in parts if part)
        elif len(whole) >= PREFIX_LENGTH and whole.isalpha():
            yield whole[:PREFIX_LENGTH] + PREFIX_MARK
        if whole:
            yield stem(whole)
    for left, right in pairwise(filter(None, wholes)):
        yield stem(f"{left}.{right}" if left[-1].isdigit() and right[0].isdigit() else left + right)
