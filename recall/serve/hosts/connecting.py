"""Connecting a host to a home, and saying what that lets it see and do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from recall.errors import RecallError, UsageError
from recall.library import Library
from recall.reports import Report
from recall.search import filters
from recall.serve.hosts import catalog
from recall.serve.hosts.catalog import Scope
from recall.serve.hosts.launching import Launch, this_program
from recall.serve.hosts.setup import SERVER, Setup
from recall.types import Filters


@dataclass(frozen=True)
class Change:
    path: str
    diff: str


@dataclass
class Connection(Report):
    """`wings` are those that the host sees. `snippet` is for a host whose files are not known."""

    host: str
    wings: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    dry_run: bool = False
    snippet: dict[str, Any] | None = None
    notes: list[str] = field(default_factory=list)


def connect(
    library: Library,
    name: str,
    scope: Scope = "user",
    *,
    hooks: bool = False,
    wings: Sequence[str] = (),
    read_only: bool = False,
    dry_run: bool = False,
) -> Connection:
    """Hooks that are there already stay, and get the same limits as the server."""
    existing, host = library.status().wings, catalog.find(name)
    wings = filters.resolve(Filters(wings=tuple(wings)), existing, library.wings, []).wings
    launch = Launch(this_program(), str(library.home), name.strip().lower(), wings, read_only)
    seen = list(wings) or [wing.name for wing in existing]
    notes = [_sight(host.title if host else name, launch, seen)]
    if not host:
        if hooks:
            raise UsageError(f"{_unknown(name)} It can have a snippet, but no hooks.")
        snippet = {"mcpServers": {SERVER: launch.server()}}
        notes.insert(0, f"{_unknown(name)} Put this into its MCP settings.")
        return Connection(name, seen, [], dry_run, snippet, notes)
    setup, launch = Setup(host, scope), replace(launch, agent=host.name)
    before = setup.server()
    setup.add_server(launch)
    if hooks or setup.hooks():
        setup.add_hooks(launch)
    notes += (*_other_scopes(setup), *_consequences(setup, launch, before))
    return Connection(host.name, seen, _apply(setup, dry_run), dry_run, None, notes)


def disconnect(name: str, scope: Scope = "user", *, dry_run: bool = False) -> Connection:
    """Takes out the server and the hooks. What they saved stays in the home."""
    if not (host := catalog.find(name)):
        raise UsageError(f"{_unknown(name)} Take the server out of its settings by hand.")
    setup = Setup(host, scope)
    setup.remove()
    return Connection(host.name, [], _apply(setup, dry_run), dry_run, None, _other_scopes(setup))


def _other_scopes(setup: Setup) -> list[str]:
    """A host runs the hooks of both scopes, so the limits of one do not bind the other."""
    host, notes = setup.host, []
    for scope, file in host.files.items():
        with suppress(RecallError, OSError):
            if file != setup.server_file.path and (launch := Setup(host, scope).server()):
                seen = ", ".join(launch.wings) or "every wing"
                notes.append(f"It is also connected with --scope {scope}, and there sees {seen}.")
    return notes


def _apply(setup: Setup, dry_run: bool) -> list[Change]:
    if not dry_run:
        for file in setup.changed():
            file.save()
    return [Change(str(file.path), file.diff()) for file in setup.changed()]


def _sight(title: str, launch: Launch, seen: list[str]) -> str:
    names = ", ".join(seen) or "there are none yet; `recall init` finds some"
    which = "only these wings" if launch.wings else "every wing, and any added later"
    limit = " It can add or change nothing." if launch.read_only else ""
    return f"{title} will see {which}: {names}.{limit}"


def _consequences(setup: Setup, launch: Launch, before: Launch | None) -> Iterator[str]:
    host = setup.host
    if before and before.wings and not launch.wings:
        yield f"It saw only {', '.join(before.wings)} until now; give --wing again to keep that."
    if before and before.read_only and not launch.read_only:
        yield "It could not write until now; give --read-only again to keep that."
    if setup.hooks():
        where = "in any project" if setup.scope == "user" else "in this project"
        saving = "save no conversation" if launch.read_only else "save each conversation held"
        yield f"From now on its hooks recall unasked and {saving} {where}."
        yield from filter(None, [host.hooks_note])
    if setup.scope == "project":
        yield f"{setup.server_file.path.name} holds this machine's paths; keep it out of git."
        yield from filter(None, [host.project_note])


def _unknown(name: str) -> str:
    names = [host.name for host in catalog.hosts()]
    near = get_close_matches(name.lower(), names, n=1)
    hint = f"did you mean {near[0]}?" if near else f"it knows {', '.join(names)}."
    return f"recall does not know the host {name!r}; {hint}"
