"""Whether all that an agent depends on works, and the command that mends what does not."""

import shlex
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from recall import config
from recall import home as homes
from recall.api import Recall
from recall.errors import DamagedError, ModelUnavailableError, RecallError
from recall.ingest.record_reading import BROKEN
from recall.reports import Report, Status
from recall.search.filters import is_among
from recall.serve.hosts import catalog
from recall.serve.hosts.catalog import Host, Scope
from recall.serve.hosts.launching import Launch
from recall.serve.hosts.setup import Setup
from recall.store import trace


@dataclass(frozen=True)
class Finding:
    """`fix` is a command. A finding that is `ok` may have one too, as a suggestion."""

    area: str
    ok: bool
    detail: str
    fix: str | None = None


@dataclass
class Diagnosis(Report):
    ok: bool
    findings: list[Finding]


def diagnose(memory: Recall, *, dismiss: bool = False) -> Diagnosis:
    """It downloads nothing. `dismiss` first drops the hooks' past failures."""
    if dismiss:
        with closing(trace.TraceFile(memory.home)) as file, suppress(DamagedError):
            file.dismiss_failures()  # a damaged file is dropped whole
    doctor = _Doctor(memory)
    findings = [*_guarded("index", doctor.index)]
    findings += _guarded("replica", doctor.replica)
    for host in catalog.hosts():
        is_one_file = len(set(host.files.values())) == 1
        scopes: list[Scope] = ["user"] if is_one_file else list(host.files)
        checks = (partial(doctor.host, host, scope) for scope in scopes)
        found = [finding for check in checks for finding in _guarded(host.name, check)]
        if not found and host.files["user"].exists():
            fix = doctor.command("connect", host.name, *(["--hooks"] if host.hooks else []))
            found.append(Finding(host.name, True, "Not connected.", fix))
        findings += found
    findings += (
        Finding("hooks", False, failure, doctor.command("doctor", "--dismiss"))
        for failure in trace.failures(memory.home)
    )
    return Diagnosis(all(it.ok for it in findings), findings)


def _guarded(area: str, check: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    """One fault hides no other. An error's own message names the way out."""
    try:
        yield from check()
    except (RecallError, OSError) as error:
        yield Finding(area, False, str(error))


class _Doctor:
    def __init__(self, memory: Recall) -> None:
        self.memory = memory
        self.wings: list[str] | None = None  # known once the index has been read

    def command(self, *words: str, home: str | None = None) -> str:
        home = home or str(self.memory.home)
        named = [] if homes.locate(home) == homes.locate(None) else ["--home", home]
        return shlex.join(["recall", *words, *named])

    def index(self) -> Iterator[Finding]:
        verified = self.memory.verify() if self.memory.indexer.databases.exist else None
        if verified and not verified.ok:
            damage = " ".join(verified.problems)
            mend = ("restore", "BACKUP") if "`recall restore`" in damage else ("rebuild",)
            yield Finding("index", False, damage, self.command(*mend))
            return
        if not verified or not ((status := self.memory.status()).drawers or status.roots):
            yield Finding("index", False, "Nothing is indexed yet.", self.command("init"))
            return
        self.wings = [wing.name for wing in status.wings]
        detail = " ".join([f"{status.drawers:,} drawers, whole.", *verified.notes])
        yield Finding("index", True, detail, self.command("sync") if verified.notes else None)
        yield from self._model(status)
        for skipped in status.skipped:
            if skipped.reason.startswith(BROKEN):
                yield Finding(
                    "memory", False, f"Mend {skipped.path} by hand; it is {skipped.reason}"
                )
        for root in status.roots:
            if root.reachable:
                yield Finding("root", True, root.path)
            else:
                detail = f"{root.path} is unreachable. Mount it, or stop following it."
                yield Finding("root", False, detail, self.command("sources", "--remove", root.path))

    def replica(self) -> Iterator[Finding]:
        if config.load(self.memory.home).remote:
            with Recall(self.memory.home) as reader:
                yield Finding("replica", True, f"{reader.status().drawers:,} drawers.")

    def _model(self, status: Status) -> Iterator[Finding]:
        models, databases = self.memory.indexer.models, self.memory.indexer.databases
        try:
            if status.model:
                models.of_vectors(status.model).embed_query("a test")
        except ModelUnavailableError as error:
            yield Finding("model", False, f"{error}.", self.command("sync"))
            return
        if missing := status.drawers - status.embedded:
            detail = f"{missing:,} drawers have no vector, and are found by keyword only."
            yield Finding("model", False, detail, self.command("sync"))
        elif status.model:
            advice = models.advice(databases.archive, databases.index)
            yield Finding("model", True, " ".join([f"{status.model} answers.", *advice]))

    def host(self, host: Host, scope: Scope) -> Iterator[Finding]:
        setup = Setup(host, scope)
        server, hooks = setup.server(), setup.hooks()
        if not (launch := server or next(iter(hooks.values()), None)):
            return
        flags = {"--hooks": hooks, "--read-only": launch.read_only}
        words = ["connect", host.name, *([] if scope == "user" else ["--scope", scope])]
        words += [word for wing in launch.wings for word in ("--wing", wing)]
        words += [flag for flag, is_set in flags.items() if is_set]
        if faults := list(self._faults(setup, launch)):
            fix = self.command(*words, home=launch.home if _is_home(launch.home) else None)
            yield from (Finding(host.name, False, fault, fix) for fault in faults)
            return
        home = homes.locate(launch.home)
        details = [f"Connected in {setup.server_file.path}", "with hooks" if hooks else ""]
        details.append("" if home == self.memory.home else f"to the home {home}")
        yield Finding(host.name, True, f"{', '.join(filter(None, details))}.")
        if hooks and setup.hooks_file.get([]).get("disableAllHooks"):
            detail = f"Its hooks are off; take disableAllHooks out of {setup.hooks_file.path}."
            yield Finding(host.name, False, detail)
        if home == self.memory.home and self.wings is not None:
            for wing in (it for it in launch.wings if not is_among(it, self.wings or [""])):
                fix = self.command("ingest", "FOLDER", "--wing", wing)
                yield Finding(host.name, False, f"It may see {wing!r}, which is no wing.", fix)

    def _faults(self, setup: Setup, launch: Launch) -> Iterator[str]:
        hooks = setup.hooks()
        launches = [launch, *hooks.values()]
        if not setup.server():
            yield "It has hooks but no server."
        if hooks and (missing := [event for event in setup.events if event not in hooks]):
            yield f"It lacks the hooks for {', '.join(missing)}."
        for program in sorted({it.program[0] for it in launches}):
            if not shutil.which(program):
                yield f"It runs {program}, which is not there."
        if launch.home and not _is_home(launch.home):
            yield f"It reads the home {launch.home}, which is not there."
        if len({(it.home, tuple(it.wings), it.read_only) for it in launches}) > 1:
            yield "Its server and hooks differ in their home or their limits."


def _is_home(folder: str | None) -> bool:
    return bool(folder) and (homes.locate(folder) / homes.ARCHIVE).exists()
