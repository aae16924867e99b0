"""BEIR: `corpus.jsonl`, `queries.jsonl` and `qrels/test.tsv`, in a folder or an archive."""

import json
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from recall import UsageError
from recall.eval.datafiles import expect, query_text, read_text, record
from recall.eval.tasks import Haystack, Item, Protocol, Question

LEVEL = "document"


def load(path: Path) -> list[Protocol]:
    if path.is_dir():
        return _load_sets(path, path)
    with tempfile.TemporaryDirectory() as folder:
        try:
            if tarfile.is_tarfile(path):
                shutil.unpack_archive(path, folder, filter="data")
            else:
                shutil.unpack_archive(path, folder)
        except (OSError, EOFError, tarfile.TarError) as error:
            raise UsageError(f"Cannot unpack {path}: {error}.") from None
        return _load_sets(Path(folder), path)


def _load_sets(folder: Path, given: Path) -> list[Protocol]:
    """Several sets side by side, such as one for each language, become question types."""
    found = {
        file.parent for depth in ("", "*/", "*/*/") for file in folder.glob(f"{depth}corpus.jsonl*")
    }
    if not found:
        raise UsageError(f"{given} holds no corpus.jsonl.")
    haystacks = [_load_set(it, it.name if len(found) > 1 else None) for it in sorted(found)]
    return [Protocol("beir", "Each query against its set's whole corpus.", [LEVEL], haystacks)]


def _load_set(folder: Path, name: str | None) -> Haystack:
    items, texts = [], {}
    for file, place, line in _lines(folder / "corpus.jsonl"):
        with record(file, place):
            entry = json.loads(line)
            title = expect(entry.get("title") or "", str)
            items.append(Item(str(entry["_id"]), expect(entry["text"], str), title))
    for file, place, line in _lines(folder / "queries.jsonl"):
        with record(file, place):
            entry = json.loads(line)
            texts[str(entry["_id"])] = query_text(entry["text"])
    judged: dict[str, dict[str, int]] = {}
    for number, (file, place, line) in enumerate(_lines(folder / "qrels" / "test.tsv")):
        with record(file, place):
            query, document, gain = (cell.strip() for cell in line.split("\t"))
            if number == 0 and not gain.lstrip("-").isdigit():
                continue  # the header
            if query not in texts:
                raise ValueError(f"there is no query {query!r}")
            if int(gain) > 0:
                judged.setdefault(query, {})[document] = int(gain)
    questions = [
        Question(f"{name}/{query}" if name else query, texts[query], {LEVEL: gains}, name or "all")
        for query, gains in judged.items()
    ]
    return Haystack(items, questions)


def _lines(path: Path) -> Iterator[tuple[Path, str, str]]:
    packed = path.with_name(f"{path.name}.xz")
    file = packed if packed.exists() and not path.exists() else path
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if line.strip():
            yield file, f"line {number}", line
