"""An export as JSON Lines: a header, a line for each item, and an end that counts them."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from pydantic import TypeAdapter, ValidationError

from recall.errors import RecallError
from recall.store import journal
from recall.store.entries import Entry
from recall.store.journal import Change
from recall.store.sources import RECORD_MARK
from recall.text import dates
from recall.upkeep.exports.contents import Item, RecordFile

FORMAT = 1
HEADER = "recall-export"

_TYPES: dict[str, type[Item]] = {"source": Entry, "record": RecordFile, "change": Change}
_NAMES = {kind: name for name, kind in _TYPES.items()}
_ADAPTERS: dict[str, TypeAdapter[Any]] = {name: TypeAdapter(it) for name, it in _TYPES.items()}
_LARGEST_NUMBER = 2**31


def dump(items: Iterable[Item]) -> Iterator[str]:
    yield _line(type=HEADER, format=FORMAT)
    count = 0
    for item in items:
        name, count = _NAMES[type(item)], count + 1
        fields = _ADAPTERS[name].dump_python(
            item, mode="json", exclude={"first_turn"}, warnings=False
        )
        yield _line(type=name, **fields)
    yield _line(type="end", items=count)


def load(stream: TextIO, name: str) -> Iterator[Item]:
    """Raises at the first line that is not as it should be, or if the end is missing."""
    count, number, has_begun, has_ended = 0, 0, False, False
    try:
        for number, line in enumerate(stream, 1):  # noqa: B007
            if not line.strip():
                continue
            fields = json.loads(line)
            kind = fields.pop("type")
            if kind == HEADER or not has_begun:  # several exports may be joined
                _check_header(kind, fields)
                count, has_begun, has_ended = 0, True, False
            elif kind == "end":
                if not (has_ended := fields["items"] == count):
                    raise ValueError(f"it counts {fields['items']} items, but there are {count}")
            else:
                count, has_ended = count + 1, False
                yield _checked(_ADAPTERS[kind].validate_python(fields))
    except ValidationError as error:
        first = error.errors()[0]
        raise _refusal(
            name, number, f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        ) from None
    except (
        json.JSONDecodeError,
        UnicodeError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ):
        raise _refusal(name, max(number, 1), "it is not a line of an export") from None
    except ValueError as error:
        raise _refusal(name, number, str(error)) from None
    if not has_ended:
        raise _refusal(name, number, "the export is cut short")


def _check_header(kind: str, fields: dict[str, Any]) -> None:
    if kind != HEADER:
        raise ValueError("it is not the header of an export")
    if fields["format"] != FORMAT:
        raise ValueError(f"its format is {fields['format']}, not {FORMAT}; upgrade recall")


def _checked(item: Item) -> Item:
    """Whatever gets past here, the archive and the index must be able to take."""
    json.dumps(item, default=_fields_of, ensure_ascii=False).encode()  # no lone surrogates
    if not isinstance(item, Entry):
        paths = [item.path] if isinstance(item, RecordFile) else [it.path for it in item.edits]
        if not (paths and all(map(journal.is_record_path, paths))):
            raise ValueError("it names a file that is no record's")
        return item
    drawers = item.copy.drawers if item.copy else ()
    for day in (item.date, item.copy.date if item.copy else None, *(it.date for it in drawers)):
        dates.day_number(day)
    numbers = (n for it in drawers for n in (it.line_start, it.line_end, it.turn, it.page) if n)
    if item.first_turn or not all(0 < number < _LARGEST_NUMBER for number in numbers):
        raise ValueError("a line, turn or page is out of range")
    is_file = item.key[:1] not in ("/", ":") and "/" in item.key
    if item.key.startswith(RECORD_MARK) or is_file != bool(item.copy) or not item.wing.strip():
        raise ValueError("its key or wing is not valid")
    return item


def _fields_of(value: Any) -> Any:
    return [getattr(value, name) for name in getattr(value, "__dataclass_fields__", ())]


def _line(**fields: object) -> str:
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")) + "\n"


def _refusal(name: str, number: int, reason: str) -> RecallError:
    return RecallError(f"{name}, line {number}: {reason}. Nothing was imported.")
