"""What a scan knows of the replica, as far as the role may read it."""

from collections import Counter
from typing import NamedTuple

from recall.store.postgres.server import Server
from recall.store.vectors import Model


class Corpus(NamedTuple):
    server: Server
    shards: int
    drawers: int
    embedded: Counter[str]  # by wing
    model: Model | None
    drawer_length: float  # on average, in terms
    source_length: float
