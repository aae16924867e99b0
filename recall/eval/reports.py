"""Writing a run out: as text, Markdown, JSON, TREC runs and a page."""

import json
import re
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from recall.eval import page, tables
from recall.eval.run import Run, View
from recall.eval.summary import Summary
from recall.eval.tables import Table


def write_all(folder: Path, run: Run, summary: Summary) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    contents = {
        "results.json": json.dumps(summary, ensure_ascii=False, indent=1) + "\n",
        "report.md": as_markdown(summary),
        "report.html": page.render(summary),
    }
    for view in run.views:
        contents[f"{view.protocol}-{view.level}.trec"] = "".join(_trec(view, summary["judged"]))
    for name, text in contents.items():
        (folder / name).write_text(text, "utf-8")


def as_text(summary: Summary) -> str:
    return _document(summary, lambda level, text: text, str, _aligned)


def as_markdown(summary: Summary) -> str:
    return _document(summary, lambda level, text: f"{'#' * level} {text}", _escaped, _piped) + "\n"


def _document(
    summary: Summary,
    heading: Callable[[int, str], str],
    escape: Callable[[str], str],
    table: Callable[[Table], str],
) -> str:
    blocks = [heading(1, tables.title(summary)), tables.provenance(summary)]
    for name, view in summary["views"].items():
        blocks += [heading(2, name), *map(table, tables.view_tables(summary, view))]
    if worse := tables.worse_table(summary):
        blocks.append(table(worse))
    if summary["failures"]:
        failures = "\n".join(f"- {escape(failure)}" for failure in summary["failures"])
        blocks += [heading(2, "Failures"), failures]
    return "\n\n".join(blocks)


def _aligned(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table.rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in table.rows)
    return "\n".join([textwrap.fill(table.caption, 100), "", *lines])


def _piped(table: Table) -> str:
    header, *rows = ([_escaped(cell) for cell in row] for row in table.rows)
    lines = (f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
    return "\n".join([table.caption, "", *lines])


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def _trec(view: View, variant: str) -> Iterator[str]:
    """Scores count down from the list's length, since trec_eval would reorder tied ones."""
    for answer in view.answers.get(variant, ()):
        for rank, name in enumerate(answer.ranking, 1):
            query, document = (
                re.sub(r"\s", lambda it: quote(it[0]), it) for it in (answer.question.id, name)
            )
            yield f"{query} Q0 {document} {rank} {len(answer.ranking) - rank + 1} recall\n"
