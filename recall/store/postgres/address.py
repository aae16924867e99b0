"""A replica's URL: libpq's own, with `?schema=NAME` for a database that holds several."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import psycopg
from psycopg.conninfo import conninfo_to_dict

from recall.errors import UsageError

DEFAULT_SCHEMA = "recall"
# After a stray @, / or ?, libpq would take part of a password for a name, and print it in errors.
_FORM = re.compile(r"postgres(ql)?://([^@/?]*@)?[^@\0]*")
_SCHEMA = re.compile(r"(?<=[?&])schema=([^&]*)&?")
_SCHEMA_NAME = re.compile(r"[a-z][a-z0-9_]{0,47}")


@dataclass(frozen=True)
class Address:
    """No form of it that is shown holds a password, and no error repeats the URL."""

    options: dict[str, Any] = field(repr=False)
    schema: str

    @classmethod
    def parse(cls, url: str) -> "Address":
        schema = [DEFAULT_SCHEMA, *_SCHEMA.findall(url)][-1]
        url = _SCHEMA.sub("", url.strip()).rstrip("?&")
        try:
            options = conninfo_to_dict(url) if _FORM.fullmatch(url) else None
        except (psycopg.Error, UnicodeError):
            options = None
        if options is None or not re.fullmatch(r"[\d,]*", str(options.get("port", ""))):
            raise UsageError(
                "A replica's URL must be like postgresql://USER@HOST:5432/DATABASE, with any"
                " @, /, ? or % in a name or password written as %40, %2F, %3F or %25."
            )
        if not _SCHEMA_NAME.fullmatch(schema):
            raise UsageError("A schema's name must be up to 48 small letters, digits and _.")
        return cls(options, schema)

    @property
    def gathering(self) -> str:
        """The schema in which a coordinator has the shards' tables, under the usual names."""
        return f"{self.schema}_shards"

    def __str__(self) -> str:
        forms = {"user": "{}@", "host": "{}", "port": ":{}", "dbname": "/{}"}
        shown = {name: quote(str(it), safe=",") for name, it in self.options.items()}
        parts = (form.format(shown[name]) for name, form in forms.items() if name in shown)
        schema = "" if self.schema == DEFAULT_SCHEMA else f"?schema={self.schema}"
        return f"postgresql://{''.join(parts)}{schema}"


def with_schema(url: str, schema: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}schema={schema}"
