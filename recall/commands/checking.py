"""Checking a draft against the facts, and lessons against the conversations."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from recall.commands.common import Home, Json, counted, opened, print_json, say, warn
from recall.commands.records import OfWing
from recall.errors import RecallError
from recall.text.display import shortened

_EVIDENCE_SHOWN = 3
_WIDTH = 100


def check(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="A text or Markdown file, or - for stdin.")],
    wing: OfWing = None,
    as_of: Annotated[
        str | None, typer.Option(metavar="DATE", help="Use the facts that held on that day.")
    ] = None,
    front_matter: Annotated[bool, typer.Option(help="Count notes' properties as facts.")] = True,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Check a draft against the facts. Exits 1 on a finding."""
    text, name = _read(file), "stdin" if file == "-" else file
    with opened(context, home) as memory:
        report = memory.check(text, wing=wing, as_of=as_of, front_matter=front_matter)
    if as_json:
        print_json(report.to_json())
    else:
        warn(*report.notes)
        for it in (*report.findings, *report.unconfirmed):
            say(f"{name}:{it.line}: {it.kind}: {it.says}")
            cited = ", ".join(filter(None, (it.citation.id, it.citation.source)))
            say(f"    {it.message}" + (f" [{cited}]" if it.citation.id != it.says else ""))
        say(
            f"{counted(len(report.findings), 'finding')};"
            f" {counted(report.confirmed, 'statement')} confirmed"
            f" from {counted(report.facts, 'fact')}."
        )
    if report.findings:
        raise typer.Exit(1)


def review(
    context: typer.Context,
    wing: OfWing = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Save no candidate.")] = False,
    home: Home = None,
    as_json: Json = False,
) -> None:
    """Propose lessons from your corrections to agents, and point out stale ones."""
    with opened(context, home) as memory:
        report = memory.review(wing=wing, dry_run=dry_run)
    if as_json:
        print_json(report.to_json())
        return
    warn(*report.notes)
    entries = [
        (it.id or "not saved", it.wing, it.text, "", it.evidence) for it in report.candidates
    ]
    entries += [(it.id, it.kind, it.text, it.reason, it.evidence) for it in report.doubts]
    for id, label, text, reason, evidence in entries:
        say(f"{id}  {label}: {text}" + (f"\n    {reason}" if reason else ""))
        for it in evidence[-_EVIDENCE_SHOWN:]:
            said = shortened(it.text, _WIDTH)
            say(f"    {it.id}  {(it.date or '')[:10]:10}  {said}")
        if len(evidence) > _EVIDENCE_SHOWN:
            say(f"    and {len(evidence) - _EVIDENCE_SHOWN:,} earlier")
        say()
    new = sum(it.new for it in report.candidates)
    say(
        f"{counted(len(report.candidates), 'candidate')} ({new:,} new) from"
        f" {counted(report.replies, 'turn')} of yours;"
        f" {counted(len(report.doubts), 'lesson')} in doubt."
    )
    if report.candidates and not dry_run:
        say("`recall lesson promote ID` makes one active; `recall lesson retire ID` declines it.")


def _read(file: str) -> str:
    from recall.disk import decoded

    try:
        data = sys.stdin.buffer.read() if file == "-" else Path(file).expanduser().read_bytes()
    except OSError as error:
        raise RecallError(f"Cannot read {file}: {error.strerror}.") from None
    text = decoded(data)
    if "\0" in text or text.startswith("%PDF-"):
        raise RecallError(f"{file} is not plain text; save it as text or Markdown, in UTF-8.")
    if "\ufffd" in text:
        warn(f"{file} is not all UTF-8, so names with accents may go unchecked.")
    return text
