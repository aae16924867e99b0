"""The real text that the benchmarks run on."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import platformdirs

from recall import Recall
from recall.embed import Embedder, Vectors, providers
from recall.eval import casefile
from recall.eval.cache import EmbeddingCache
from recall.eval.suites import SUITES
from recall.eval.tasks import Haystack, evenly_spaced
from recall.text.context import model_input

HERE = Path(__file__).parent
DATA = Path(os.environ.get("RECALL_BENCH_DATA", HERE.parent.parent / "shared" / "data"))
CACHE = platformdirs.user_cache_path("recall", False)
VAULTS = ("vault-logseq-docs", "vault-rust-rfcs", "vault-eips", "vault-tldr")
LARGE = 100_000


def vault(name: str) -> Path:
    folder = CACHE / "vaults" / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
            shutil.unpack_archive(DATA / f"{name}.tar.xz", draft, filter="data")
            Path(draft, name).rename(folder)
    return folder


@cache
def haystacks(suite: str, file: str) -> Sequence[Haystack]:
    return SUITES[suite](DATA / file)[0].haystacks


@cache
def models() -> EmbeddingCache:
    return EmbeddingCache()


def default_model() -> Embedder:
    return models().load(providers.DEFAULT)


@contextmanager
def temporary_home(model: str | None = providers.DEFAULT) -> Iterator[Recall]:
    """Its vectors are kept between runs. With no model named, it chooses as any home does."""
    with (
        tempfile.TemporaryDirectory() as home,
        closing(models()),
        Recall(home, load_model=models().load) as memory,
    ):
        memory.ingest(model=model)
        yield memory


def fill_large(memory: Recall) -> None:
    """The four vaults and SciFact, then LongMemEval's chats until there are 100,000 drawers."""
    memory.ingest(*map(vault, VAULTS))
    for item in haystacks("beir", "scifact.tar.xz")[0].items:
        item.add_to(memory)
    for number, haystack in enumerate(haystacks("longmemeval", "longmemeval_s_dev.json.xz")):
        if memory.status().drawers >= LARGE:
            return
        for item in haystack.items:
            memory.add_conversation(f"{number}/{item.id}", item.turns or (), date=item.date)


def vault_questions(name: str) -> list[str]:
    return [case.query for case in casefile.load(HERE / "cases" / f"{name}.yaml").cases]


def questions() -> list[str]:
    """270 questions: as many about the vaults as about SciFact and about the chats."""
    asked = [query for name in VAULTS[:3] for query in vault_questions(name)]
    for suite, file in (("beir", "scifact.tar.xz"), ("longmemeval", "longmemeval_s_dev.json.xz")):
        asked += evenly_spaced(
            [it.text for haystack in haystacks(suite, file) for it in haystack.questions], 90
        )
    return asked


def model_inputs(memory: Recall) -> dict[tuple[str, str, str], str]:
    """What the model was given for each drawer, by its source, heading and text."""
    return {
        (source.origin, it.heading, it.text): model_input(
            source.document.title, it.heading, it.speaker, it.text
        )
        for source in memory.sources()
        for it in source.document.drawers
    }


class KnownQueries:
    """An embedder that has its queries' vectors ready, to time a search without the model."""

    def __init__(self, inner: Embedder, queries: Sequence[str]) -> None:
        self.name, self.fetch = inner.name, inner.fetch
        self.embed, self.familiarity = inner.embed, inner.familiarity
        self._vectors = {query.strip(): inner.embed_query(query) for query in queries}

    def embed_query(self, query: str) -> Vectors:
        return self._vectors[query.strip()]
