"""Running a suite against a replica."""

import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager

from recall import Recall
from recall.types import Source


@contextmanager
def searched(filled: Recall, url: str | None) -> Iterator[Recall]:
    """A temporary home or, with a URL, a replica of it in a schema that is dropped afterwards."""
    if not url:
        yield filled
        return
    from recall.store.postgres import schema

    with schema.scratch(url, f"recall_bench_{secrets.token_hex(4)}") as own_url:
        filled.push(own_url, all=True)
        load = filled.indexer.models.load
        with Recall(filled.home, remote=own_url, load_model=load, reranker=filled.reranker) as it:
            yield it


def sources(memory: Recall) -> Iterator[Source]:
    """Those of the store that it searches."""
    if not memory.remote:
        yield from memory.sources()
        return
    from recall.store.postgres.replica import Replica

    with closing(Replica(memory.remote)) as replica, replica.viewing() as view:
        yield from view.sources()
