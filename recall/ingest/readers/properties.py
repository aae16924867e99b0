"""What a note says about itself: YAML front matter and Logseq's `key:: value` lines."""

import re
from collections.abc import Iterator

import yaml

from recall.text import dates

Properties = dict[str, list[str]]

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_UNCLOSED = re.compile(r"\A\s*---[ \t]*\n[\w-]+:\s")
_FIELD = re.compile(r"^([\w-]+):[ \t]*(.*(?:\n[ \t]*- .*)*)", re.MULTILINE)
_TAGS_FIELD = re.compile(r"^(tags?:[ \t]*)(.*(?:\n[ \t]*- .*)*)", re.MULTILINE | re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{\{[^{}\n]*\}\}|<%[^%\n]*%>")  # in a template
_PAGE_PROPERTIES = re.compile(r"\A\s*(?:- )?((?:[ \t]*[\w.-]+::.*(?:\n|\Z))+)")
_PROPERTY = re.compile(r"([\w.-]+)::[ \t]*(.*)")
_LIST_ITEM = re.compile(r" ?#?\[\[([^\[\]]+)\]\]|([^,]+)")
DATE_KEYS = ("date", "created", "created-at", "date-created", "creation-date", "published", "day")
# Far above any real note; parsing deeply nested YAML takes quadratic time.
_MAX_NESTING = 20
_MAX_VALUES = 10_000


def front_matter(text: str, warnings: list[str]) -> tuple[Properties, int]:
    """The fields of a note's front matter, and the offset at which its body starts."""
    match = _FRONT_MATTER.match(text)
    if not match:
        if _UNCLOSED.match(text):
            warnings.append("its front matter has no closing ---, so it was read as text")
        return {}, 0
    block = _TAGS_FIELD.sub(_tags_as_yaml, _PLACEHOLDER.sub("", match[1]))
    try:
        fields = _parse_yaml(block)
    except yaml.YAMLError:
        fields = {_key(key): _plain_values(value) for key, value in _FIELD.findall(block)}
        if fields:
            warnings.append("its front matter is not valid YAML, so it was read line by line")
    # Without fields, these were two rules with text between them.
    return (fields, match.end()) if fields or not block.strip() else ({}, 0)


def page_properties(body: str) -> Properties:
    match = _PAGE_PROPERTIES.match(body)
    lines = _PROPERTY.findall(match[1]) if match else []
    return {_key(key): [value.strip()] for key, value in lines if value.strip()}


def listed(properties: Properties, *keys: str) -> list[str]:
    """The items under any of the keys, whether written as a list or with commas."""
    return [item for key in keys for value in properties.get(key, ()) for item in items(value)]


def items(value: str) -> list[str]:
    found = (link or plain for link, plain in _LIST_ITEM.findall(" ".join(value.split())))
    return [item for item in (item.strip().lstrip("#") for item in found) if item]


def date_of(properties: Properties, path: str, warnings: list[str]) -> str | None:
    """The date in the properties, or else the one in a daily note's name or folders."""
    written = [value for key in DATE_KEYS for value in properties.get(key, ())]
    for text in [*written, path.rpartition("/")[2], *re.findall(r"\d{4}/\d\d/\d\d$", path)]:
        try:
            if day := dates.find_day(text):
                return day
        except ValueError as error:
            warnings.append(f"the date {error}")
    return None


def _tags_as_yaml(field: re.Match[str]) -> str:
    """To YAML, `#a` is a comment and `a b` is one value. Their author meant tags."""
    value = re.sub(r"(?<!\w)#", "", field[2])
    return field[1] + (value if re.search(r"[,\[\"'\n]", value) else ", ".join(value.split()))


def _parse_yaml(block: str) -> Properties:
    """Reads scalars as written, so that `no` and `1.10` stay text. Nested values are flattened."""
    fields: Properties = {}
    values: list[str] | None = None
    for count, (depth, value) in enumerate(_scalars(block)):
        if depth > _MAX_NESTING or count > _MAX_VALUES:
            raise yaml.YAMLError
        if depth == 1 and values is None:
            values = fields.setdefault(_key(value), [])
        elif values is not None:
            if value not in ("", "~", "null"):
                # In a list, a comma is part of the item, as it is within a link.
                values.append(f"[[{value}]]" if depth > 1 and "," in value else value)
            values = None if depth == 1 else values
    return fields


def _scalars(block: str) -> Iterator[tuple[int, str]]:
    """Each scalar with its depth. A collection that opens or ends counts as an empty scalar."""
    depth = 0
    for event in yaml.parse(block, Loader=yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            if depth == 0 and isinstance(event, yaml.SequenceStartEvent):
                return
            depth += 1
            if depth > 1:
                yield depth, ""
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1
            yield depth, ""
        elif isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
            yield depth, getattr(event, "value", "").strip()


def _plain_values(value: str) -> list[str]:
    parts = (part.strip(" \t\"'[]") for part in re.split(r"\n[ \t]*- ", value))
    return [part for part in parts if part]


def _key(name: str) -> str:
    return re.sub(r"[_ ]", "-", name.strip().lower())
