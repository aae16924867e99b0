"""Times that are counted from now: "last week", "three days ago", "지난달"."""

import re
from datetime import date, timedelta

from recall.text.dates import Period, month_of

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNTS = {word: n for n, word in enumerate(_NUMBERS)} | {"a": 1, "an": 1, "couple": 2, "few": 3}
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})(?: of)?"
_UNITS = f"(?:{'|'.join(_DAYS_IN)})"
_UNIT = f"(?P<unit>{_UNITS})s?"
_AGO = re.compile(rf"\b{_COUNT} {_UNIT} ago\b")
# "The past week" ends today, as does "last 3 weeks"; "last week" is the calendar's.
_PAST = re.compile(rf"\b(?:past|the last|last(?! {_UNITS}))(?: {_COUNT})? {_UNIT}\b")
_CALENDAR = re.compile(rf"\b(?P<which>this|last) {_UNIT}\b")
_WEEKDAY = re.compile(rf"\b(?:last|past) ({'|'.join(_WEEKDAYS)}|weekend)\b")
# Korean, Chinese and Japanese, and English's own single words, as the phrases above.
_REWORDINGS = {
    r"\btoday\b|오늘|今天|今日": "this day",
    r"\byesterday\b|\blast night\b|어제|昨天|昨日": "last day",
    r"이번 ?주|本周|这周|今週": "this week",
    r"지난 ?주|上周|上週|先週": "last week",
    r"이번 ?달|本月|这个月|今月": "this month",
    r"지난 ?달|上个月|上個月|先月": "last month",
    r"올해|今年": "this year",
    r"작년|지난해|去年|昨年": "last year",
    r"(\d{1,3}) ?(?:일 ?전|天前|日前)": r"\1 days ago",
    r"(\d{1,3}) ?(?:주 ?전|周前|週間前)": r"\1 weeks ago",
    r"(\d{1,3}) ?(?:(?:개월|달) ?전|[个個ヶか]月前)": r"\1 months ago",
}
_CUES = ("ago", "last", "past", "this", "day")  # spare most queries all the patterns


def find_relative_period(text: str, today: date) -> Period | None:
    text = text.lower()
    if text.isascii() and not any(cue in text for cue in _CUES):
        return None
    for pattern, english in _REWORDINGS.items():
        text = re.sub(pattern, f" {english} ", text)
    if match := _AGO.search(text):
        # "Two weeks ago" is any day that rounds to it.
        day, slack = today - _length(match), timedelta(_DAYS_IN[match["unit"]] // 2)
        return Period(day - slack, day + slack)
    if match := _PAST.search(text):
        return Period(today - _length(match), today)
    if match := _CALENDAR.search(text):
        current = _around(today, match["unit"])
        return (
            current
            if match["which"] == "this"
            else _around(current.start - timedelta(1), match["unit"])
        )
    if match := _WEEKDAY.search(text):
        weekday = _WEEKDAYS.index("sunday" if match[1] == "weekend" else match[1])
        day = today - timedelta((today.weekday() - weekday - 1) % 7 + 1)
        return Period(day - timedelta(match[1] == "weekend"), day)
    return None


def _length(match: re.Match[str]) -> timedelta:
    count = match["count"] or "1"
    return timedelta((int(count) if count.isdigit() else _COUNTS[count]) * _DAYS_IN[match["unit"]])


def _around(day: date, unit: str) -> Period:
    """The calendar day, week, month or year that holds the day."""
    if unit == "week":
        monday = day - timedelta(day.weekday())
        return Period(monday, monday + timedelta(6))
    if unit == "month":
        return month_of(day.year, day.month)
    return (
        Period(date(day.year, 1, 1), date(day.year, 12, 31)) if unit == "year" else Period(day, day)
    )
