"""How much of a home's text an English model would not understand."""

import math
from collections.abc import Sequence

import regex

_SAMPLE = 500
_OPENING = 1500  # characters of each text
_FEWEST_LETTERS = 15  # fewer do not tell one language in Latin letters from another
_LEAST_PROSE = 0.3  # of a text's characters; below that it is code or data
# By how much another language must be likelier than English, in log-likelihood for each root of a
# letter. Jargon and names often lean a little towards some other language.
_MARGIN = 1.5
# Words that other languages lack, and the share of them that only English prose reaches.
_ENGLISH = {
    "the",
    "and",
    "with",
    "that",
    "this",
    "you",
    "your",
    "from",
    "are",
    "it",
    "which",
    "can",
}
_ENGLISH_SHARE = 0.04

_CODE = regex.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|\S+://\S+", regex.DOTALL)
_OTHER_SCRIPT = regex.compile(r"[[\p{L}\p{M}]--[\p{Latin}\p{Common}\p{Inherited}]]", regex.V1)
# A word as prose has it: between spaces, with no digit, underscore, bracket or capital inside.
_WORD = regex.compile(
    r"""(?<!\S)[("'„“«¿¡*]*+(\p{Latin}[\p{Ll}\p{M}'’]*+)[)"'”“»*.,;:!?]*+(?!\S)"""
)


def foreign_share(texts: Sequence[str], floor: float = 0) -> float:
    """The share of the texts that is not English, from a sample. Code counts as English.

    A share that is plainly below `floor` is given as 0, which spares loading the identifier.
    """
    sample = texts[:: math.ceil(len(texts) / _SAMPLE) or 1]
    verdicts = [_at_a_glance(text[:_OPENING]) for text in sample]
    if sum(map(bool, verdicts)) < floor * len(sample):
        return 0.0
    return sum(_is_foreign(it) if isinstance(it, str) else it for it in verdicts) / max(
        1, len(sample)
    )


def _at_a_glance(text: str) -> bool | str:
    """Whether the text is foreign, or its prose where that takes a closer look."""
    text = _CODE.sub(" ", text)
    words = _WORD.findall(text)
    latin, other = sum(map(len, words)), 0 if text.isascii() else len(_OTHER_SCRIPT.findall(text))
    if latin + other < _LEAST_PROSE * len("".join(text.split())):
        return False
    if other > latin / 2:
        return True
    is_english = sum(map(_ENGLISH.__contains__, words)) > _ENGLISH_SHARE * len(words)
    return False if is_english or latin < _FEWEST_LETTERS else " ".join(words)


def _is_foreign(prose: str) -> bool:
    import py3langid

    scores = dict(py3langid.rank(prose))
    return bool(max(scores.values()) - scores["en"] > _MARGIN * len(prose.replace(" ", "")) ** 0.5)
