"""Ranking targets that no public suite covers: `python -m benchmarks.quality [NAME...]`."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from benchmarks import corpora
from benchmarks.measuring import Row, main
from recall import Recall
from recall.eval import casefile, selftest
from recall.eval.tasks import evenly_spaced

SAMPLE = 300
_TARGETS = {"identifier": 0.98, "phrase": 0.98, "misspelling": 0.8}
_OTHER_PARTICLE = {"을": "에서", "를": "에서", "의": "는", "에서": "의", "에": "도", "으로": "은"}


def vaults() -> Iterator[Row]:
    """`recall bench self` on each vault, and the model-labelled questions."""
    for name in corpora.VAULTS:
        with corpora.temporary_home(None) as memory:
            memory.ingest(corpora.vault(name))
            firsts = defaultdict(list)
            for kind, (query, right) in selftest.draw(memory, SAMPLE):
                firsts[kind].append(_is_first(memory, query, right))
            for kind, found in firsts.items():
                yield Row(
                    f"{name}: {kind} first",
                    sum(found) / len(found),
                    f"{len(found)} queries",
                    _TARGETS.get(kind),
                )
            if (path := corpora.HERE / "cases" / f"{name}.yaml").exists():
                file = casefile.load(path)
                found = [
                    any(file.target_of(it, hit) for hit in memory.search(it.query, 5, per_source=1))
                    for it in file.cases
                ]
                yield Row(
                    f"{name}: a right note in the top 5",
                    sum(found) / len(found),
                    f"{len(found)} questions",
                )


def east_asian() -> Iterator[Row]:
    """A tldr page's summary, typed in another way, against all 38,000 pages."""
    dice = random.Random(0)

    def particles(text: str) -> str:
        return re.sub(
            rf"\B({'|'.join(_OTHER_PARTICLE)})\b", lambda it: _OTHER_PARTICLE[it[0]], text
        )

    def spaced(text: str) -> str:
        return re.sub(r"[^\x00-\x7f]", lambda it: it[0] + " " * (dice.random() < 0.4), text)

    def unspaced(text: str) -> str:
        return re.sub(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])", "", text)

    retypings: list[tuple[str, str, Callable[[str], str]]] = [
        ("ko", "other particles", particles),
        ("ko", "no spaces", unspaced),
        ("zh", "stray spaces", spaced),
        ("ja", "stray spaces", spaced),
    ]
    with corpora.temporary_home(None) as memory:
        memory.ingest(corpora.vault("vault-tldr"))
        pages = {
            it.origin: (it.room, "\n".join(drawer.text for drawer in it.document.drawers))
            for it in memory.sources()
        }
        for language, how, retype in retypings:
            by_summary = defaultdict(set)
            for origin, (room, text) in pages.items():
                if room == f"pages.{language}" and (
                    summary := re.search(r"^> (.{10,})", text, re.MULTILINE)
                ):
                    by_summary[summary[1].replace('"', "")].add(origin)
            probes = [
                (typed, right) for it, right in by_summary.items() if (typed := retype(it)) != it
            ]
            found = [_is_first(memory, *probe) for probe in evenly_spaced(probes, SAMPLE)]
            yield Row(
                f"{language}, {how}: right page first",
                sum(found) / len(found),
                f"{len(found)} queries",
            )
        letters = {
            origin: set(re.findall("[一-鿿가-힣]", text)) for origin, (_, text) in pages.items()
        }
        holders = Counter(letter for its in letters.values() for letter in its)
        probes = sorted(
            (it, {origin}) for origin, its in letters.items() for it in its if holders[it] == 1
        )
        found = [_is_first(memory, *probe) for probe in evenly_spaced(probes, SAMPLE)]
        yield Row(
            "One character that one page holds: that page first",
            sum(found) / len(found),
            f"{len(found)} queries",
        )


def weak() -> Iterator[Row]:
    """How often an index says that nothing matches well: for its own questions, and for others'."""
    haystacks = {
        "SciFact": corpora.haystacks("beir", "scifact.tar.xz")[0],
        "LoCoMo": corpora.haystacks("locomo", "locomo_dev.json.xz")[0],
        "XQuAD English": corpora.haystacks("beir", "xquad.tar.xz")[2],
    }
    asked = {
        name: evenly_spaced([it.text for it in its.questions], 100)
        for name, its in haystacks.items()
    }
    asked |= {name: corpora.vault_questions(name) for name in corpora.VAULTS[:3]}
    for name, own in asked.items():
        with corpora.temporary_home(None) as memory:
            if name in haystacks:
                for item in haystacks[name].items:
                    item.add_to(memory)
            else:
                memory.ingest(corpora.vault(name))
            foreign = [
                query for other, queries in asked.items() if other != name for query in queries
            ]
            for whose, queries in (("its own", own), ("other sets'", foreign)):
                share = sum(memory.search(query).weak for query in queries) / len(queries)
                yield Row(
                    f"{name}: {whose} questions called weak", share, f"{len(queries)} questions"
                )


def _is_first(memory: Recall, query: str, right: set[str]) -> bool:
    return any(hit.source in right for hit in memory.search(query, 1))


if __name__ == "__main__":
    main({it.__name__: it for it in (vaults, east_asian, weak)})
