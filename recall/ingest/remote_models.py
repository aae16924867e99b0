"""The model for a replica's queries. Someone else wrote its name, so that alone starts nothing."""

from functools import lru_cache

from recall import config
from recall.embed import Embedder, providers
from recall.errors import RecallError
from recall.ingest.indexer import Indexer
from recall.ingest.models import Models


def embedder_for(indexer: Indexer, name: str) -> Embedder:
    """One that `recall` would choose by itself, one that needs no files, or this home's choice.

    Any other name could send queries to an endpoint, or download and run a stranger's files.
    """
    if name not in (providers.DEFAULT, providers.MULTILINGUAL, "ngrams"):
        chosen = indexer.models.chosen(indexer.databases.archive)
        if not chosen or chosen.name != name:
            raise RecallError(
                f"The replica's vectors are those of {name!r}. To use that model, name it as"
                f" `model` in {indexer.models.home / config.FILE}; `lexical-search` needs none."
            )
    _fetch(indexer.models, name)
    return indexer.models.of_vectors(name)


@lru_cache(maxsize=1)
def _fetch(models: Models, name: str) -> None:
    """There may have been no ingest on this machine to do so."""
    models.of_vectors(name).fetch()
