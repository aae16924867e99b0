"""Reports on a home, as a person reads them."""

from itertools import groupby

from recall.commands.common import counted, print_json, say, warn
from recall.reports import IngestReport, Remark, RootSummary, Status

_PATHS_SHOWN = 5
_ROOMS_SHOWN = 20


def print_report(report: IngestReport, as_json: bool) -> None:
    if as_json:
        print_json(report.to_json())
        return
    warn(*_all_remarks(report), *report.notes)
    size = f"{counted(report.files, 'file')} in {counted(report.drawers, 'drawer')}"
    say(f"{'Would index' if report.dry_run else 'Indexed'} {size}: {changes(report)}.")


def changes(report: IngestReport) -> str:
    files = f"{report.added:,} added, {report.changed:,} changed, {report.removed:,} removed"
    return f"{files}; {counted(report.embedded, 'new vector')}"


def print_status(report: Status) -> None:
    say(f"Home     {report.home}")
    say(f"Model    {report.model or 'none yet (keyword search only)'}")
    say(
        f"Indexed  {counted(report.sources, 'source')} in {counted(report.drawers, 'drawer')},"
        f" {report.embedded:,} with vectors"
    )
    for wing in report.wings:
        say(
            f"\n{wing.name}  ({counted(wing.sources, 'source')}, {counted(wing.drawers, 'drawer')})"
        )
        rooms = sorted(wing.rooms, key=lambda room: -room.sources)
        lines = [f"{room.name}  ({room.sources:,}, {room.drawers:,})" for room in rooms]
        for number, line in enumerate(shown := abridged(lines, _ROOMS_SHOWN), 1):
            say(f"{'└─' if number == len(shown) else '├─'} {line}")
    if report.roots:
        say("\nRoots:")
    print_roots(report.roots)
    if report.gone:
        say(f"{counted(report.gone, 'conversation')} only in the archive, their files being gone.")
    for line in _all_remarks(report):
        say(line)
    warn(*report.notes)


def print_roots(roots: list[RootSummary]) -> None:
    for root in roots:
        state = counted(root.files, "file") + ("" if root.reachable else "; unreachable or empty")
        say(f"  {root.path} -> {root.wing}  ({state})")


def _all_remarks(report: IngestReport | Status) -> list[str]:
    lines = _remarks("Skipped", report.skipped) + _remarks("Warning for", report.warnings)
    if report.redacted:
        lines.append(f"Redacted in {counted(len(report.redacted), 'source')}:")
        places = [f"{it.path}: {it.reason}" for it in report.redacted]
        lines += (f"  {place}" for place in abridged(places, _PATHS_SHOWN))
    return lines


def _remarks(verb: str, remarks: list[Remark]) -> list[str]:
    lines = []
    for reason, group in groupby(sorted(remarks, key=lambda it: it.reason), lambda it: it.reason):
        paths = [remark.path for remark in group]
        lines.append(f"{verb} {counted(len(paths), 'path')}, {reason}:")
        lines += (f"  {path}" for path in abridged(paths, _PATHS_SHOWN))
    return lines


def abridged(lines: list[str], count: int) -> list[str]:
    if len(lines) <= count + 1:
        return lines
    return [*lines[:count], f"and {len(lines) - count:,} more (--json lists all)"]
