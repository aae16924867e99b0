"""What the prompt hook serves and withholds, and what it and the trace cost."""

import json
import random
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora
from benchmarks.measuring import RECALL, Row, main, medians_ms
from recall import Recall, Turn
from recall.eval import casefile
from recall.eval.tasks import Haystack, evenly_spaced
from recall.serve.hooks import matches

CHATTER = "Ok, thanks. Before we go on I need to check something, and please keep the answer short."


class Project(NamedTuple):
    subject: str
    content: Haystack | Path
    questions: dict[str, set[str]]  # with the sources that answer each


def served() -> Iterator[Row]:
    """The thresholds were chosen on other conversations, but on the same vaults."""
    projects, idle = [*_projects()], _lines("idle-prompts")
    tally: defaultdict[str, list[bool]] = defaultdict(list)
    for subject, content, questions in projects:
        foreign = [query for it in projects if it.subject != subject for query in it.questions]
        with corpora.temporary_home() as memory:
            _fill(memory, content)
            ask = _asking(memory)
            for query, right in questions.items():
                given = [any(it.endswith(name) for name in right) for it in ask(query)]
                tally["Its own questions served"].append(bool(given))
                tally["Its own questions served a right source"].append(any(given))
                tally["Passages served that are from a right source"] += given
                tally["The same after two sentences of chatter, served"].append(
                    bool(ask(f"{CHATTER} {query}"))
                )
            tally["Other subjects' questions served"] += map(
                bool, map(ask, evenly_spaced(foreign, 30))
            )
            tally["Idle prompts served"] += map(bool, map(ask, idle))
            _add_idle_history(memory, idle)
            ask = _asking(memory)
            tally["Idle prompts served from a history of them"] += map(bool, map(ask, idle))
    for what, outcomes in tally.items():
        yield Row(what, sum(outcomes) / len(outcomes), f"of {len(outcomes):,}")


def speed() -> Iterator[Row]:
    """Whole processes, start-up included. Each prompt opens a session, so none is a repeat."""
    folder, sessions = corpora.vault(name := "vault-rust-rfcs"), count()
    questions = corpora.vault_questions(name)
    with corpora.temporary_home() as memory:
        memory.ingest(folder)

        def run(*words: str, **event: str) -> bytes:
            given = json.dumps({"session_id": str(next(sessions)), "cwd": str(folder), **event})
            command = [*map(str, RECALL), *words, f"--home={memory.home}"]
            return subprocess.check_output(command, input=given.encode(), stderr=subprocess.DEVNULL)

        def prompt(query: str) -> bytes:
            return run("hook", hook_event_name="UserPromptSubmit", prompt=query)

        # They take turns for each question, since a process is slow enough for the load to change.
        pairs = [medians_ms([prompt, partial(run, "search")], [it], rounds=1) for it in questions]
        hook, search = map(statistics.median, zip(*pairs, strict=True))
        if not any(map(prompt, questions)):
            raise SystemExit("The hook served nothing, so its time means nothing.")
        detail = f"{hook:.0f} ms against {search:.0f} ms"
        yield Row("Prompt hook: times a search from the shell", hook / search, detail, at_most=1)
        found = {query: memory.search(query) for query in questions}
        record, warm = medians_ms(
            [lambda it: memory.trace.record("mcp", it, found[it]), memory.search], questions
        )
        detail = f"{record:.2f} ms against {warm:.2f} ms"
        yield Row("Tracing: share of a warm search", record / warm, detail, at_most=0.05)


def _projects() -> Iterator[Project]:
    locomo = corpora.haystacks("locomo", "locomo_dev.json.xz")
    longmemeval = corpora.haystacks("longmemeval", "longmemeval_s_dev.json.xz")
    for haystack in (*locomo[2:4], *evenly_spaced(longmemeval[1:], 12)):
        asked = evenly_spaced([it for it in haystack.questions if not it.unanswerable], 50)
        right = {it.text: {id for its in it.relevant.values() for id in its} for it in asked}
        yield Project("daily life", haystack, right)
    for name in corpora.VAULTS[:3]:
        cases = casefile.load(corpora.HERE / "cases" / f"{name}.yaml").cases
        right = {case.query: {f"/{it}" for it in case.expect} for case in cases}
        yield Project(name, corpora.vault(name), right)


def _fill(memory: Recall, content: Haystack | Path) -> None:
    if isinstance(content, Path):
        memory.ingest(content)
    else:
        for item in content.items:
            item.add_to(memory)


def _add_idle_history(memory: Recall, idle: Sequence[str]) -> None:
    """As an agent's conversations are full of them."""
    chance, replies = random.Random(0), _lines("idle-replies")
    for number in range(12):
        pairs = zip(chance.sample(idle, 10), chance.choices(replies, k=10), strict=True)
        turns = (
            it for said, reply in pairs for it in (Turn("user", said), Turn("assistant", reply))
        )
        memory.add_conversation(f"idle-{number}", turns)


def _asking(memory: Recall) -> Callable[[str], list[str]]:
    wings = [wing.name for wing in memory.status().wings]
    return lambda it: [hit.source for hit in matches.strong(memory, matches.query_of(it), wings)]


def _lines(name: str) -> list[str]:
    return (corpora.HERE / "cases" / f"{name}.txt").read_text("utf-8").splitlines()[1:]


if __name__ == "__main__":
    main({it.__name__: it for it in (served, speed)})
