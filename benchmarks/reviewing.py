"""How many of the lessons that `review` proposes are any, and how many it misses."""

import json
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import yaml

from benchmarks import corpora
from benchmarks.measuring import Row, main
from recall import Turn

_OPENING = (Turn("user", "Please take the next task."), Turn("assistant", "I have made a change."))


def labelled(name: str) -> Iterator[Row]:
    given = yaml.safe_load((corpora.HERE / "cases" / f"reviewing-{name}.yaml").read_text("utf-8"))
    lesson_of = {text: at for at, texts in enumerate(given["lessons"]) for text in texts}
    with corpora.temporary_home() as memory:
        for number, text in enumerate(sorted([*lesson_of, *given["others"]])):
            memory.add_conversation(f"chat-{number}", [*_OPENING, Turn("user", text)])
        memory.sync()
        candidates = memory.review(dry_run=True).candidates
    meant = [{lesson_of.get(it.text) for it in candidate.evidence} for candidate in candidates]
    right = [it for it in meant if len(it) == 1 and None not in it]
    found = set().union(*right)
    for what, part, whole in (
        ("candidates that are one lesson", len(right), len(candidates)),
        ("lessons found", len(found), len(given["lessons"])),
        ("right candidates that repeat another", len(right) - len(found), len(right)),
    ):
        yield Row(f"{name}: {what}", part / whole, f"{part} of {whole}")


def chats() -> Iterator[Row]:
    """LongMemEval's users ask and chat and seldom correct, so next to nothing should come of it."""
    haystacks = corpora.haystacks("longmemeval", "longmemeval_s_dev.json.xz")
    distinct = dict.fromkeys(tuple(it.turns or ()) for each in haystacks for it in each.items)
    with corpora.temporary_home() as memory, tempfile.TemporaryDirectory() as folder:
        memory.add_document("seed", "Gives the index its model, without embedding every chat.")
        memory.sync()
        for number, turns in enumerate(distinct):
            said = [{"role": it.speaker, "content": it.text} for it in turns]
            log = (json.dumps({"type": it["role"], "message": it}) + "\n" for it in said)
            Path(folder, f"{number}.jsonl").write_text("".join(log), "utf-8")
        memory.ingest(folder, vectors=False)
        start = time.perf_counter()
        review = memory.review(dry_run=True)
        seconds = time.perf_counter() - start
    detail = f"{review.replies:,} turns in {len(distinct):,} chats, {seconds:.0f} s"
    yield Row("LongMemEval: candidates", len(review.candidates), detail)


if __name__ == "__main__":
    main({**{it: partial(labelled, it) for it in ("development", "held-out")}, "chats": chats})
