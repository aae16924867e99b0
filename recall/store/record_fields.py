"""A record's fields as people type them, in a file or a call, checked and in one spelling."""

import re
from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields
from datetime import date, datetime
from typing import Any, TypeVar, get_args

from recall.errors import UsageError
from recall.records import Record, Scope, Status, Tier, agent_name
from recall.text import dates, markup, relative_dates
from recall.types import DRAWER_ID

R = TypeVar("R", bound=Record)

MOST_TEXT = 1_000_000
MOST_FIELD = 1_000


def build(kind: type[R], given: Mapping[str, Any]) -> R:
    """A field that is missing or empty takes its default. Raises UsageError, naming the field."""
    checked = {}
    for field in fields(kind):
        value = given.get(field.name)
        try:
            if not (value is None or value in ([], ()) or str(value).strip() == ""):
                checked[field.name] = _READERS.get(field.name, _line)(value)
            elif field.default is MISSING or (field.name == "text" and kind.type != "fact"):
                raise ValueError("is empty")
        except ValueError as error:
            raise UsageError(f"The {kind.type}'s {field.name} {error}.") from None
    if checked.get("since", "") > checked.get("until", "9999"):
        raise UsageError(
            f"The fact ends ({checked['until']}) before it starts ({checked['since']})."
        )
    return kind(**checked)


def day(value: object) -> str:
    """A month or a year stands for its first day."""
    text = _line(value)
    period = dates.find_period(text) or relative_dates.find_relative_period(text, date.today())
    if period is None or period.yearly:
        raise ValueError(f"is {value!r}, which is no date; write YYYY-MM-DD, YYYY-MM or YYYY")
    return period.start.isoformat()


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"must be a string, not {type(value).__name__}")
    if len(value) > MOST_TEXT:
        raise ValueError(f"is longer than {MOST_TEXT:,} characters; ingest it as a file")
    return markup.storable(value).replace("\0", " ").strip("\n\ufeff").rstrip()


def _line(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        raise ValueError("must be a single value")
    if len(str(value)) > MOST_FIELD:
        raise ValueError(f"is longer than {MOST_FIELD:,} characters")
    return " ".join(_text(str(value)).split())


def _time(value: object) -> str:
    try:
        return datetime.fromisoformat(_line(value)).isoformat()
    except ValueError:
        return day(value)


def _id(value: object) -> str:
    if not re.fullmatch(DRAWER_ID, text := _line(value).lower()):
        raise ValueError(f"holds {text!r}, which is no id; take one from a search")
    return text


def _word(value: object) -> str:
    return _line(value).lower()


def _one_of(*choices: object) -> Callable[[object], Any]:
    spelt = {str(choice).lower(): choice for choice in choices}

    def read(value: object) -> Any:
        if _word(value) not in spelt:
            raise ValueError(f"must be one of {', '.join(spelt)}, not {value!r}")
        return spelt[_word(value)]

    return read


def _several(read: Callable[[object], str]) -> Callable[[Any], tuple[str, ...]]:
    def read_all(value: Any) -> tuple[str, ...]:
        listed = value if isinstance(value, list | tuple) else _line(value).split(",")
        return tuple(dict.fromkeys(read(item) for item in listed if str(item).strip()))

    return read_all


_READERS: dict[str, Callable[[Any], Any]] = {
    "text": _text,
    "created": _time,
    "kind": _word,
    "tags": _several(lambda tag: _line(tag).lstrip("#")),
    "importance": _one_of(1, 2, 3, 4, 5),
    "status": _one_of(*get_args(Status)),
    "tier": _one_of(*get_args(Tier)),
    "scope": _one_of(*get_args(Scope)),
    "pinned": lambda value: _one_of("true", "false", "yes", "no")(value) in ("true", "yes"),
    **dict.fromkeys(("since", "until"), day),
    **dict.fromkeys(("replaces", "replaced_by", "thread"), _id),
    **dict.fromkeys(("evidence", "against"), _several(_id)),
    **dict.fromkeys(
        ("to", "delivered", "acknowledged"), _several(lambda it: agent_name(_line(it)))
    ),
    **dict.fromkeys(("right", "wrong"), _several(_line)),
}
