"""Calendar dates as people write them: in front matter, file names, options and questions."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime

MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS.split(), 1)}
_NAMES = "|".join([*MONTHS.split(), "sept", *_MONTH_NUMBERS])
_MONTH = rf"(?<![a-z])(?P<month>{_NAMES})(?![a-z])"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d)"
# The most exact spelling comes first, so that "8 May 2024" is not taken for all of May.
_SPELLINGS = [
    r"(?<!\d)(?P<year>\d{4})-(?P<month>[01]\d)-(?P<day>[0-3]\d)(?!\d)",
    rf"{_YEAR}[-/._ ] ?(?P<month>\d\d?)[-/._ ] ?{_DAY}",
    rf"{_YEAR}[-/._ ]{_MONTH}[-/._ ]{_DAY}",
    rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)(?:\d{{4}}|\d{{6}})?(?!\d)",
    rf"{_DAY}\.(?P<month>\d\d?)\.{_YEAR}",
    rf"(?<!\d)(?P<either>\d\d?)[-/_](?P<other>\d\d?)[-/_]{_YEAR}",
    rf"(?:{_YEAR} ?[年년] ?)?(?<!\d)(?P<month>\d\d?) ?[月월](?: ?{_DAY} ?[日号일])?",
    rf"{_DAY}(?: of)?[-._ ]*{_MONTH}(?:[-,._ ]*{_YEAR})?",
    rf"{_MONTH}[-._ ]+{_DAY}(?:[-,._ ]*{_YEAR})?",
    rf"{_MONTH}(?: of)?[-,._ ]+{_YEAR}",
    rf"{_YEAR}[-/](?P<month>\d\d?)(?![\d-])",
    # Alone, "may" is a verb and 2024 is a number.
    rf"\b(?:in|during|of|since|last|this|early|mid|late)[- ]{_MONTH}",
    rf"(?:^|\b(?:in|during|of) ){_YEAR}(?:$|(?=[ ,.?]))",
    rf"{_YEAR} ?[年년]",
]
_ANY_DATE = re.compile(rf"\d|\b(?:{_NAMES})\b")  # spares most queries all the spellings
_ANY_LEAP_YEAR = 2000


@dataclass(frozen=True, slots=True)
class Period:
    """From `start` to `end`, both included. `yearly` says that no year was named."""

    start: date
    end: date
    yearly: bool = False


def find_period(text: str) -> Period | None:
    """The day, month or year that a text names. Raises ValueError for 2024-13-01 or 01/02/2024."""
    text = text.lower()
    if not _ANY_DATE.search(text):
        return None
    for spelling in _SPELLINGS:
        if match := re.search(spelling, text):
            try:
                return _period(match.groupdict())
            except ValueError as error:
                raise ValueError(f"{match[0]!r} {error}") from None
    return None


def find_day(text: str) -> str | None:
    """The one day that a text names, in ISO 8601, with the time if the text is a timestamp."""
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d", text):
        try:
            return datetime.fromisoformat(text).isoformat()
        except ValueError:
            pass  # the day may still be good
    period = find_period(text)
    if period is None or period.yearly or period.start != period.end:
        return None
    return period.start.isoformat()


def day_number(iso_date: str | None) -> int:
    """The ordinal of a date's day, or 0 for none."""
    return date.fromisoformat(iso_date[:10]).toordinal() if iso_date else 0


def month_of(year: int, month: int) -> Period:
    return Period(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]))


def _period(fields: dict[str, str | None]) -> Period:
    numbers = {
        name: int(value) if value.isdigit() else _MONTH_NUMBERS[value[:3]]
        for name, value in fields.items()
        if value
    }
    if "either" in numbers:
        numbers["month"], numbers["day"] = sorted((numbers["either"], numbers["other"]))
        if numbers["month"] < numbers["day"] <= 12:
            raise ValueError("could be day first or month first; write it as YYYY-MM-DD")
    year = numbers.get("year", _ANY_LEAP_YEAR)
    try:
        if "day" in numbers:
            start = end = date(year, numbers["month"], numbers["day"])
        elif "month" in numbers:
            month = month_of(year, numbers["month"])
            start, end = month.start, month.end
        else:
            start, end = date(year, 1, 1), date(year, 12, 31)
    except ValueError:
        raise ValueError("is not in the calendar") from None
    return Period(start, end, yearly="year" not in numbers)
