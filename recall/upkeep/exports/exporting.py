"""Writing an export. It appears whole or not at all, and replaces only another export."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TextIO

from recall.disk import replacing
from recall.errors import UsageError
from recall.ingest.indexer import Indexer
from recall.reports import Transfer
from recall.store.entries import Entry
from recall.upkeep.exports import contents, lines, markdown
from recall.upkeep.exports.contents import Item, RecordFile


def export(
    indexer: Indexer, target: Path | TextIO, is_chosen: Callable[[str], bool], as_markdown: bool
) -> Transfer:
    _check(target, as_markdown)
    indexer.index_all_text()  # or else a note that has become private since would leave
    report = Transfer(str(target) if isinstance(target, Path) else "-", 0, 0, True)
    items = _counted(contents.items(indexer.intake(), is_chosen), report)
    if not isinstance(target, Path):
        target.writelines(lines.dump(items))
    elif as_markdown:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".recall-") as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir(0o700)
            markdown.write(items, draft)
            draft.replace(target)
    else:
        with replacing(target) as stream:
            stream.writelines(line.encode() for line in lines.dump(items))
    return report


def _check(target: Path | TextIO, as_markdown: bool) -> None:
    if not isinstance(target, Path):
        if as_markdown:
            raise UsageError("Name a new folder for the Markdown files.")
    elif not target.parent.is_dir():
        raise UsageError(f"The folder {target.parent} does not exist.")
    elif target.exists() and not _is_replaceable(target, as_markdown):
        what = "an empty folder" if as_markdown else "an export"
        raise UsageError(f"{target} exists and is not {what}; choose another name.")


def _is_replaceable(target: Path, as_markdown: bool) -> bool:
    if as_markdown or not target.is_file():
        return as_markdown and target.is_dir() and not any(target.iterdir())
    with target.open("rb") as stream:
        head = stream.read(40)
    return not head or lines.HEADER.encode() in head


def _counted(items: Iterable[Item], report: Transfer) -> Iterator[Item]:
    for item in items:
        report.sources += isinstance(item, Entry)
        report.records += isinstance(item, RecordFile)
        yield item
