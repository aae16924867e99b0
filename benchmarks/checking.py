"""How often `check` misses and cries wolf, and how long it takes."""

import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from benchmarks import corpora
from benchmarks.measuring import Row, main, medians_ms
from recall import Recall
from recall.eval.tasks import evenly_spaced
from recall.memory.writing import changing
from recall.records import Fact
from recall.text import markup

FIELDS = ("subject", "predicate", "object", "since", "until")


@contextmanager
def world(facts: list[str], *folders: Path) -> Iterator[Recall]:
    with corpora.temporary_home() as memory:
        if folders:
            memory.ingest(*folders, vectors=False)
        for fact in facts:
            memory.facts.add(**dict(zip(FIELDS, fact.split(" | "), strict=False)))
        yield memory


def cases(name: str) -> Any:
    return yaml.safe_load((corpora.HERE / "cases" / f"checking-{name}.yaml").read_text("utf-8"))


def labelled(name: str) -> Iterator[Row]:
    given = cases(name)
    with tempfile.TemporaryDirectory() as folder:
        for file, text in given["notes"].items():
            Path(folder, file).write_text(text, "utf-8")
        with world(given["facts"], Path(folder)) as memory:
            for label, drafts in given["drafts"].items():
                kinds = [{it.kind for it in memory.check(draft).findings} for draft in drafts]
                if label == "clean":
                    count, what = sum(map(bool, kinds)), "false alarms among clean drafts"
                else:
                    count, what = sum(label not in it for it in kinds), f"misses, {label}"
                yield Row(f"{name}: {what}", count / len(drafts), f"{count} of {len(drafts)}")


def vaults() -> Iterator[Row]:
    """300 notes as drafts, against their vault's front matter and some true facts about it."""
    for name, facts in cases("vaults").items():
        folder = corpora.vault(name) / ("pages" if name == "vault-tldr" else "")
        drafts = [it.read_text("utf-8") for it in evenly_spaced(sorted(folder.rglob("*.md")), 300)]
        with world(facts, folder) as memory:
            reports = [memory.check(it) for it in drafts]
        kinds = Counter(it.kind for report in reports for it in report.findings)
        detail = (
            f"{len(drafts):,} notes, {sum(len(it.split()) for it in drafts):,} words,"
            f" {reports[0].facts:,} facts, {sum(it.confirmed for it in reports):,} confirmed"
        )
        yield Row(f"{name}: findings", kinds.total(), f"{detail}; {dict(kinds)}")


def speed() -> Iterator[Row]:
    """A draft of real prose, in which every tenth sentence speaks of one of 2,000 people."""
    chance = random.Random(0)
    syllables = [first + second for first in "bdfklmnrstv" for second in "aeiou"]
    people = sorted({"".join(chance.choices(syllables, k=4)).title() for _ in range(2_100)})[:2_000]
    predicates = ("lives in", "works at", "reports to", "knows", "is married to")
    prose = (it.read_text("utf-8") for it in sorted(corpora.vault("vault-rust-rfcs").rglob("*.md")))
    sentences = " ".join(markup.prose("\n".join(prose)).split()[:100_000]).split(". ")
    for at in range(0, len(sentences), 10):
        sentences[at] = " ".join(map(chance.choice, (people, predicates, people)))
    draft = ".\n\n".join(sentences)
    with world([]) as memory:
        with changing(memory, "fact add") as change:  # all as one change
            for subject, predicate in product(people, predicates):
                fields = {
                    "subject": subject,
                    "predicate": predicate,
                    "object": chance.choice(people),
                }
                change.put(change.new(Fact, None, **fields))
        for what, text in (("100,000 words", draft), ("one sentence", sentences[0])):
            (milliseconds,) = medians_ms([memory.check], [text])
            detail = f"{len(memory.check(text).findings):,} findings"
            yield Row(f"10,000 facts, {what}: seconds", milliseconds / 1000, detail)


if __name__ == "__main__":
    sets = {it: partial(labelled, it) for it in ("development", "held-out")}
    main({**sets, "vaults": vaults, "speed": speed})
