"""What a fact or a draft gives as a value, and whether two values can both be right."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from text_to_num import alpha2digit

from recall.memory.checking import english
from recall.text import analyzer, dates

Kind = Literal["date", "number", "colour", "name", "words"]

_MONTH = rf"(?i:{'|'.join(it[:3] + f'(?:{it[3:]})?' for it in dates.MONTHS.split())}|sept)\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
DATE = re.compile(
    r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?\b|\d\d?[./-]\d\d?[./-]\d{4}\b"
    rf"|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} (?:the )?{_DAY}|{_MONTH}(?= (?:of )?\d{{4}}))"
    r"(?:(?:,| of)? \d{4}\b)?"
)
_NUMBER = re.compile(
    r"(?P<currency>[$€£])?v?(?P<digits>\d{1,3}(?:[, ]\d{3})+(?!\d)|\d++(?:\.\d+)*+)(?:st|nd|rd|th)?"
    r"(?![:/–-]\d|,\d| (?:to|or) \d)"
    rf"(?: ?(?!(?:{english.FUNCTION_WORDS})\b)(?P<unit>%|[^\W\d]+))?"
)
_WORD = r"\w+(?:[-./'&]\w+)*[+#]*"
_NAME = re.compile(rf"(?=[^\W\d]){_WORD}(?: (?:(?:of|de|da|van|von|&) )?(?![a-z]){_WORD})*")
_COLOUR = re.compile(
    rf"(?i:(?:{english.SHADE} )?{english.COLOUR}(?:[- ]{english.COLOUR})*\b)(?! [A-Z])"
)
_ARTICLE = re.compile(r"^(?:an?|the) ", re.IGNORECASE)
_YEAR = re.compile(r"[12]\d{3}")
_SHORTEST_ABBREVIATION = 3


@dataclass(frozen=True, slots=True)
class Value:
    kind: Kind
    text: str
    words: tuple[str, ...]  # in one spelling
    unit: str = ""
    rest: str = ""  # what follows it


def leading(text: str) -> Value:
    """The value with which a text opens."""
    text = _ARTICLE.sub("", re.sub(r"[\"“”]", "", text).strip())
    in_digits = alpha2digit(text, "en", 0)
    if match := DATE.match(in_digits):
        return Value("date", match[0], spelling(match[0]), rest=in_digits[match.end() :])
    if match := _NUMBER.match(in_digits):
        unit = analyzer.stem(it.lower()) if (it := match["currency"] or match["unit"]) else ""
        parts = tuple(re.sub("[, ]", "", match["digits"]).split("."))
        return Value("number", match[0], parts, unit, in_digits[match.end() :])
    if match := _COLOUR.match(text):
        return Value("colour", match[0], english.hues(match[0]), rest=text[match.end() :])
    if match := _NAME.match(text):
        first = match[0].split()[0]
        is_name = first != "I" and not (first.islower() and english.is_word(first))
        kind: Kind = "name" if is_name else "words"
        return Value(kind, match[0], spelling(match[0]), rest=text[match.end() :])
    return Value("words", "", (), rest=text)


@lru_cache(maxsize=4096)
def whole(text: str) -> Value:
    """A fact's object, all of which is its value."""
    value = leading(text)
    if value.kind == "name" or (value.kind != "words" and not value.rest.strip(" .")):
        return value
    if hues := english.hues(text):  # long and black
        return Value("colour", text, hues)
    return Value("words", text, spelling(text))


def spelling(text: str) -> tuple[str, ...]:
    return tuple(analyzer.tokens(_ARTICLE.sub("", text)))


def comparable(known: Value, said: Value) -> bool:
    """Whether they are the same sort of thing, so that a difference means something."""
    kinds = {known.kind, said.kind}
    if "date" in kinds:
        return bool(period(known) and period(said))
    if kinds == {"number"}:
        return known.unit == said.unit or (not known.unit and said.unit == "year")
    if kinds == {"name"}:  # Porto is in Portugal
        return english.region_size(known.words) == english.region_size(said.words)
    if kinds == {"name", "colour"}:  # Amber
        return known.text[0].isupper() and said.text[0].isupper()
    return kinds == {"colour"} or (
        kinds == {"words"} and bool(said.text) and not said.rest.strip(" .!")
    )


def agree(known: Value, said: Value) -> bool:
    """Whether one may be the other, spelt otherwise or given more exactly."""
    if "date" in (known.kind, said.kind):
        return _overlap(period(known), period(said))
    if known.kind == said.kind == "number":
        return all(a == b for a, b in zip(known.words, said.words, strict=False))
    if not (known.words and said.words):
        return False
    versions = ([word for word in it.words if word.isdigit()] for it in (known, said))
    if any(a != b for a, b in zip(*versions, strict=False)):
        return False
    short, long = sorted(("".join(known.words), "".join(said.words)), key=len)
    initials = {"".join(word[0] for word in it.words if word != "of") for it in (known, said)}
    return (
        not {*known.words}.isdisjoint(said.words)
        or (len(short) >= _SHORTEST_ABBREVIATION and short in long)
        or any(
            len(it) > 1 and short.startswith(it) and len(short) <= len(it) + 1 for it in initials
        )
    )


def only_resemble(known: Value, said: Value) -> bool:
    """As "Acme Corp" and "Globex Corp" do, or two spellings of one name may."""
    one, other = {*known.words}, {*said.words}
    return said.kind == "name" and bool(one & other and one - other and other - one)


def period(value: Value) -> dates.Period | None:
    if value.kind != "date" and not _YEAR.fullmatch(value.text):
        return None
    try:
        return dates.find_period(value.text.replace(" the ", " ").replace(". ", " "))
    except ValueError:
        return None


def _overlap(one: dates.Period | None, other: dates.Period | None) -> bool:
    if not (one and other):
        return False
    skipped = 1 if one.yearly or other.yearly else 0
    start, end, other_start, other_end = (
        it.timetuple()[skipped:3] for it in (one.start, one.end, other.start, other.end)
    )
    return start <= other_end and other_start <= end
