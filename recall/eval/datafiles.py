"""Reading data files, with errors that name the record at fault."""

import json
import lzma
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import webencodings

from recall import UsageError

Value = TypeVar("Value")


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        text: str = webencodings.decode(
            lzma.decompress(data) if path.suffix == ".xz" else data, "utf-8"
        )[0]
    except (OSError, lzma.LZMAError) as error:
        raise UsageError(
            f"Cannot read {path}: {getattr(error, 'strerror', None) or error}."
        ) from None
    return text


def read_json(path: Path, shape: type[Value]) -> Value:
    with record(path, "its top level"):
        return expect(json.loads(read_text(path)), shape)


@contextmanager
def record(path: Path, name: str) -> Iterator[None]:
    """Turns a missing field or a wrong value into an error that says where it is."""
    try:
        yield
    except UsageError:
        raise
    except KeyError as error:
        raise UsageError(f"{path}, {name}: {error} is missing.") from None
    except (TypeError, ValueError, AttributeError) as error:
        raise UsageError(f"{path}, {name}: {error}.") from None


def expect(value: Any, shape: type[Value]) -> Value:
    if not isinstance(value, shape):
        raise TypeError(f"expected a {shape.__name__}, not {value!r:.40}")
    return value


def query_text(value: Any) -> str:
    if not expect(value, str).strip():
        raise ValueError("the query is empty")
    return str(value)
