"""What packs, resumes and `related` cost beside a search: `python -m benchmarks.context`."""

import itertools
import json
import tempfile
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks import corpora
from benchmarks.measuring import RECALL, Row, cost, main, medians_ms
from recall import Recall, Turn

CONVERSATIONS = 5000
PROJECTS = 10


def packs() -> Iterator[Row]:
    with corpora.temporary_home() as memory:
        memory.ingest(*map(corpora.vault, corpora.VAULTS[:3]))
        asked = [it for name in corpora.VAULTS[:3] for it in corpora.vault_questions(name)[:10]]
        best = {question: memory.search(question)[0].id for question in asked}
        search, pack, related = medians_ms(
            [memory.search, memory.context, lambda it: memory.related(best[it])], asked
        )
    for name, ms in (("A pack of 2,000 tokens", pack), ("`related`", related)):
        yield Row(f"{name}, in searches", ms / search, f"{ms:.3g} ms against {search:.3g} ms")


def resuming() -> Iterator[Row]:
    """LongMemEval's chats, written out as Claude Code's transcripts."""
    haystacks = corpora.haystacks("longmemeval", "longmemeval_s_dev.json.xz")
    chats = (item.turns for haystack in haystacks for item in haystack.items if item.turns)
    with tempfile.TemporaryDirectory() as folder, corpora.temporary_home() as memory:
        for number, turns in zip(range(CONVERSATIONS), itertools.cycle(chats)):
            _write_transcript(Path(folder), number, turns)
        memory.ingest(folder, vectors=False)
        yield from _time_resuming(memory)


def _time_resuming(memory: Recall) -> Iterator[Row]:
    among = f"of {CONVERSATIONS:,} conversations"
    one, every = medians_ms(
        [lambda it: memory.resume(it, budget=600), lambda _: memory.resume(all=True)],
        [f"project-{number}" for number in range(PROJECTS)],
    )
    yield Row("Resuming a project, ms", one, f"{CONVERSATIONS // PROJECTS} {among}")
    yield Row("Listing the projects, ms", every, f"{PROJECTS} {among}")
    commands = (["resume", "project-0"], ["lexical-search", "a trip to Porto"])
    home = ["--home", str(memory.home)]
    rounds = [[cost([*RECALL, *it, *home]).cpu for it in commands] for _ in range(5)]
    resume, search = map(min, zip(*rounds, strict=True))
    detail = f"{resume:.2f} s against {search:.2f} s of processor time"
    yield Row("`recall resume`, in keyword searches", resume / search, detail, at_most=1.5)


def _write_transcript(folder: Path, number: int, turns: Sequence[Turn]) -> None:
    start = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=number)
    records = (
        {
            "type": turn.speaker,
            "uuid": str(at),
            "sessionId": f"session-{number}",
            "cwd": f"/projects/project-{number % PROJECTS}",
            "timestamp": (start + timedelta(minutes=at)).isoformat(),
            "message": {"role": turn.speaker, "content": turn.text},
        }
        for at, turn in enumerate(turns)
    )
    (folder / f"{number}.jsonl").write_text("".join(f"{json.dumps(it)}\n" for it in records))


if __name__ == "__main__":
    main({"packs": packs, "resuming": resuming})
