"""Connecting agents' hosts, and seeing what they were told and whether all is well."""

import json
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from recall.commands.common import Home, Json, opened, print_json, say, warn
from recall.commands.indexing import DryRun
from recall.text.display import local_time, shortened

if TYPE_CHECKING:
    from recall.api import Recall
    from recall.serve.hosts.connecting import Connection

_QUERY_WIDTH = 200


def _host_names() -> list[str]:
    from recall.serve.hosts import catalog

    return [host.name for host in catalog.hosts()]


def connect(
    context: typer.Context,
    host: Annotated[
        str,
        Argument(
            metavar="HOST",
            autocompletion=_host_names,
            help="claude-code, codex, gemini, cursor, claude-desktop or vscode."
            " Any other gets a snippet.",
        ),
    ],
    hooks: Annotated[
        bool, Option("--hooks", help="Also recall unasked, and save each conversation.")
    ] = False,
    wing: Annotated[list[str] | None, Option(help="Let it see only this wing. Repeatable.")] = None,
    read_only: Annotated[bool, Option("--read-only", help="Let it save nothing.")] = False,
    scope: Annotated[
        Literal["user", "project"], Option(help="For all your projects, or the current folder.")
    ] = "user",
    remove: Annotated[bool, Option("--remove", help="Take out the server and the hooks.")] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Set up an agent's host to use recall."""
    from recall.serve.hosts import connecting

    if remove:
        report = connecting.disconnect(host, scope, dry_run=dry_run)
    else:
        with opened(context, home) as memory:
            report = connecting.connect(
                memory,
                host,
                scope,
                hooks=hooks,
                wings=wing or (),
                read_only=read_only,
                dry_run=dry_run,
            )
    if as_json:
        print_json(report.to_json())
    else:
        _print_connection(report)


def trace(
    context: typer.Context,
    limit: Annotated[int, Option(min=1, help="How many of the latest queries to show.")] = 20,
    clear: Annotated[bool, Option("--clear", help="Erase the trace.")] = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """See what your agents asked and were told."""
    from recall import config

    with opened(context, home) as memory:
        if clear:
            memory.trace.clear()
        entries, is_on = memory.trace.recent(limit), config.load(memory.home).trace
        if as_json:
            print_json({"on": is_on, "entries": [entry.to_json() for entry in entries]})
            return
        for entry in reversed(entries):
            query = shortened(entry.query, _QUERY_WIDTH)
            say(f"{entry.number}. {local_time(entry.time)}  {entry.via}  {query}")
            for id in entry.hits:
                place = "" if entry.via.endswith("handoff") else _place(memory, id)
                say(f"   {id}  {place}{'  (opened)' if id in entry.opened else ''}")
    if not entries:
        say("The trace is empty.")
    if not is_on:
        warn(f"It is switched off in {memory.home / config.FILE}.")


def doctor(
    context: typer.Context,
    dismiss: Annotated[
        bool, Option("--dismiss", help="Stop reporting the hooks' past failures.")
    ] = False,
    as_json: Json = False,
    home: Home = None,
) -> None:
    """Check the index, model, roots, hosts and hooks."""
    from recall.serve.doctor import diagnose

    with opened(context, home, remote="") as memory:
        report = diagnose(memory, dismiss=dismiss)
    if as_json:
        print_json(report.to_json())
    else:
        width = max(len(finding.area) for finding in report.findings)
        for it in report.findings:
            say(f"{'ok' if it.ok else 'FAULT':5}  {it.area:{width}}  {it.detail}")
            if it.fix:
                say(f"{'':{width + 7}}  $ {it.fix}")
    raise typer.Exit(0 if report.ok else 1)


def _print_connection(report: "Connection") -> None:
    if report.snippet:
        warn(*report.notes)
        say(json.dumps(report.snippet, indent=2, ensure_ascii=False))
        return
    for change in report.changes:
        say(
            f"Would change {change.path}:\n{change.diff}"
            if report.dry_run
            else f"Changed {change.path}"
        )
    for note in report.notes:
        say(note)
    if not report.changes:
        say("Nothing needs changing.")
    elif not report.dry_run:
        say("It takes effect when the host next starts.")


def _place(memory: "Recall", id: str) -> str:
    """Looked up now, since the trace keeps nothing of a hit but its id."""
    if not (hit := memory.drawer(id)):
        return "(changed or gone)"
    return f"{hit.source}:{hit.line_start}" if hit.line_start else hit.source
