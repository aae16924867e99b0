"""Each scenario does harm to a home a number of times, and raises `FaultError` if it tells."""

import json
from collections.abc import Callable, Iterator
from itertools import count, cycle, islice
from pathlib import Path
from random import Random

from benchmarks.faults.disks import disk_at
from benchmarks.faults.ledger import Job, Ledger, expect, marks_in
from benchmarks.faults.processes import Process

_ROUNDS_A_HOME = 12  # so that making a home is cut short too
_PAGE = 8192
READS = (["search", "oak"], ["status"], ["verify"])


def kills(folder: Path, random: Random, times: int) -> None:
    """Only a kill that lands before the command ends is counted."""
    longest: dict[str, float] = {}
    for number in count():
        ledger = Ledger(folder / str(number), folder / f"home{number}", random)
        for job in islice(_jobs(ledger), _ROUNDS_A_HOME):
            name = job.command[0]
            delay = random.uniform(0, longest.get(name, 0.1))
            outcome = ledger.start(*job.command).finish(kill_after=delay)
            expect(outcome.killed or not outcome.status, f"{name}: {outcome}")
            if not outcome.killed:
                ledger.acknowledge(job)
            if random.random() < 0.7:  # otherwise the next run meets the home as it was left
                ledger.check()
            again = ledger.complete(job)
            # A second run may have little left to do, so it can only raise the estimate.
            seen = max(delay, again.seconds) * 1.3 if outcome.killed else outcome.seconds
            longest[name] = (longest.get(name, seen) + seen) / 2
            if not (times := times - outcome.killed):
                return


def full_disk(folder: Path, random: Random, times: int) -> None:
    """Only a command that runs out of room is counted."""
    with disk_at(folder / "disk") as disk:
        ledger = _filled(folder, random, folder / "disk/home")
        for job in _jobs(ledger):
            with disk.full(int(2 ** random.uniform(10, 18))) as setup:
                outcome = ledger.run(*job.command, setup=setup)
                expect(not outcome.status or outcome.refused("space"), outcome)
                found = ledger.run("search", "oak", setup=setup)
                expect(not found.status, f"search after {job.command[0]}: {found}")
            if not outcome.status:
                ledger.acknowledge(job)
            ledger.check()
            ledger.complete(job)
            if not (times := times - outcome.status):
                return


def read_only(folder: Path, random: Random, times: int) -> None:
    """Every other time without the logs' files, as a copy of the home may be."""
    (outside := folder / "outside").mkdir()
    outside.chmod(0o777)
    with disk_at(folder / "disk") as disk:
        ledger = _filled(folder, random, folder / "disk/home")
        for number, job in enumerate(islice(_jobs(ledger), times)):
            for file in ledger.home.glob("*.db-*") if number % 2 == number // 4 % 2 else ():
                file.unlink()
            with disk.read_only() as setup:
                for command in (*READS, ["backup", str(outside / "backup.zip")]):
                    outcome = ledger.run(*command, setup=setup)
                    expect(not outcome.status, f"{command[0]}: {outcome}")
                outcome = ledger.run(*job.command, setup=setup)
                expect(outcome.refused("another"), f"{job.command[0]}: {outcome}")
            ledger.complete(job)


def crowd(folder: Path, random: Random, times: int) -> None:
    """Eight writers and eight readers start at once on a new home."""
    for number in range(times):
        ledger = Ledger(folder / str(number), folder / f"home{number}", random)
        at_home, writes = ["--home", str(ledger.home)], []
        for writer in range(8):
            (own := folder / f"{number}/writer{writer}").mkdir()
            (own / "note.md").write_text(text := ledger.text())
            writes.append([Job(["ingest", str(own)], frozenset(marks_in(text))), ledger.remember()])
        processes = [
            Process(*([*at_home, *command] for command in commands))
            for jobs in writes
            for commands in ([job.command for job in jobs], READS[:2] * 2)
        ]
        for outcome in [process.finish() for process in processes]:
            expect(not outcome.status, outcome)
        for job in (job for jobs in writes for job in jobs):
            ledger.acknowledge(job)
        ledger.check(finished=True)


def damaged_index(folder: Path, random: Random, times: int) -> None:
    ledger = _filled(folder, random, folder / "home")
    for harm in islice(cycle(_HARMS), times):
        harm(ledger.home / "index.db", random)
        for command in random.sample([*READS[:2], ["sync"]], 2):
            outcome = ledger.run(*command)
            expect(not outcome.status or outcome.refused("recall rebuild"), outcome)
        verdict = ledger.run("verify", "--json")
        expect(not verdict.status or "recall rebuild" in verdict.out, verdict)
        ledger.complete(ledger.rebuild())


def damaged_archive(folder: Path, random: Random, times: int) -> None:
    ledger, backup = _filled(folder, random, folder / "home"), str(folder / "backup.zip")
    expect(not ledger.run("backup", backup).status, "no backup")
    archive = ledger.home / "archive.db"
    for harm in islice(cycle(_HARMS), times):
        ledger.add_document()  # which the backup lacks, but the index has
        ledger.check()
        harm(archive, random)
        left = archive.exists() and archive.read_bytes()
        for command in (*READS[:2], ["backup", backup], ["rebuild"]):
            outcome = ledger.run(*command)
            expect(not outcome.status or outcome.refused("recall restore"), outcome)
        expect(left == (archive.exists() and archive.read_bytes()), "the archive was changed")
        verdict = ledger.run("verify", "--json")
        expect("recall restore" in str(json.loads(verdict.out)["problems"]), verdict)
        ledger.complete(Job(["restore", backup, "--yes"]))


def _filled(folder: Path, random: Random, home: Path) -> Ledger:
    ledger = Ledger(folder, home, random)
    for job in islice(_jobs(ledger), 5):
        ledger.complete(job)
    return ledger


def _jobs(ledger: Ledger) -> Iterator[Job]:
    kinds = (ledger.ingest, ledger.remember, ledger.rebuild, ledger.forget)
    return (make() for make in cycle(kinds))


def _truncate(path: Path, random: Random) -> None:
    data = path.read_bytes()
    path.write_bytes(data[: random.randrange(len(data) - _PAGE)])


def _overwrite_pages(path: Path, random: Random) -> None:
    with path.open("r+b") as stream:
        stream.seek(random.randrange(path.stat().st_size // _PAGE - 3) * _PAGE)
        stream.write(random.randbytes(3 * _PAGE))


_HARMS: list[Callable[[Path, Random], object]] = [
    _truncate,
    _overwrite_pages,
    lambda path, _: path.write_bytes(b""),
    lambda path, _: path.unlink(),
    lambda path, random: path.write_bytes(random.randbytes(path.stat().st_size)),
]
