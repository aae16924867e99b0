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

_CODE = regex.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|\S+://\S+", regex.DOTALL)
_OTHER_SCRIPT = regex.compile(r"[[\p{L}\p{M}]--[\p{Latin}\p{Common}\p{Inherited}]]", regex.V1)
# A word as prose has it: between spaces, with no digit, underscore, bracket or capital inside.
_WORD = regex.compile(
    r"""(?<!\S)[("'„“«¿¡*]*+(\p{Latin}[\p{Ll}\p{M}'’]*+)[)"'”“»*.,;:!?]*+(?!\S)"""
)


def foreign_share(texts: Sequence[str]) -> float:
    """The share of the texts that is not English, from a sample. Code counts as English."""
    sample = texts[:: math.ceil(len(texts) / _SAMPLE) or 1]
    return sum(_is_foreign(text[:_OPENING]) for text in sample) / max(1, len(sample))


def _is_foreign(text: str) -> bool:
    text = _CODE.sub(" ", text)
    words = _WORD.findall(text)
    latin, other = sum(map(len, words)), len(_OTHER_SCRIPT.findall(text))
    if latin + other < _LEAST_PROSE * len("".join(text.split())):
        return False
    if other > latin / 2:
        return True
    return latin >= _FEWEST_LETTERS and _lead_over_english(" ".join(words)) > _MARGIN * latin**0.5


def _lead_over_english(prose: str) -> float:
    import py3langid

    scores = dict(py3langid.rank(prose))
    return float(max(scores.values()) - scores["en"])
