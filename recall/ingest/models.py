"""Which model a home uses. The index names the one that made its vectors, and none stands in."""

from collections.abc import Callable
from pathlib import Path

from recall import config
from recall.embed import Embedder, providers
from recall.errors import ModelUnavailableError, UsageError
from recall.store import catalog
from recall.store.archive import Archive
from recall.store.index import Index

Loader = Callable[[str], Embedder]

FOREIGN_SHARE = 0.2  # from which a multilingual model is worth its size
_SAMPLE = 300


class Models:
    """`fixed` overrides every choice. `loader` makes embedders in place of the providers."""

    def __init__(self, home: Path, fixed: Embedder | None, loader: Loader | None) -> None:
        self.home, self._fixed, self._loader = home, fixed, loader
        self._loaded: dict[tuple[str, str], Embedder] = {}

    def load(self, name: str) -> Embedder:
        if self._fixed:
            return self._fixed
        if self._loader:
            return self._loader(name)
        endpoint = config.load(self.home).endpoint
        key = (name, repr(endpoint))
        if key not in self._loaded:
            self._loaded[key] = providers.load(name, self.home / "models", endpoint)
        return self._loaded[key]

    def of_vectors(self, stored: str) -> Embedder:
        """The model to compare with an index's vectors."""
        try:
            embedder = self.load(stored)
        except UsageError:  # its provider has been uninstalled
            raise ModelUnavailableError(f"The model {stored} has no provider here") from None
        if embedder.name != stored:
            raise _mismatch(stored, embedder.name)
        return embedder

    def chosen(self, archive: Archive) -> Embedder | None:
        """The one that the user asked for, in `config.toml` or by `--model`."""
        with archive.read():
            name = config.load(self.home).model or archive.get("model")
        return self._fixed or (self.load(name) if name else None)

    def requested(self, name: str) -> Embedder:
        """For `--model`, which must not be at odds with `config.toml`."""
        embedder, configured = self.load(name), config.load(self.home).model
        if configured and self.load(configured).name != embedder.name:
            raise UsageError(
                f"{self.home / config.FILE} names the model {configured}; change it there."
            )
        return embedder

    def for_drawers(self, archive: Archive, index: Index, notes: list[str]) -> Embedder:
        """The model to make new vectors with. An index without any gets one to suit its text."""
        chosen = self.chosen(archive)
        with index.read():
            stored = index.get("model")
            if stored and chosen and chosen.name != stored:
                raise _mismatch(stored, chosen.name)
            if chosen or stored:
                return chosen or self.of_vectors(stored)
            if (share := _foreign_share(index)) < FOREIGN_SHARE:
                return self.load(providers.DEFAULT)
        notes.append(
            f"{share:.0%} of the text is not English, so the model is {providers.MULTILINGUAL}."
        )
        return self.load(providers.MULTILINGUAL)

    def advice(self, archive: Archive, index: Index) -> list[str]:
        chosen, stored = self.chosen(archive), index.get("model")
        if chosen and stored not in (None, chosen.name):
            return [f"{_mismatch(stored, chosen.name)}."]
        if (
            not chosen
            and stored == providers.DEFAULT
            and (share := _foreign_share(index)) >= FOREIGN_SHARE
        ):
            command = f"recall rebuild --model {providers.MULTILINGUAL}"
            return [f"{share:.0%} of the text is not English; `{command}` would suit it better."]
        return []


def _foreign_share(index: Index) -> float:
    from recall.embed.language import foreign_share

    return foreign_share(catalog.sample_texts(index, _SAMPLE), FOREIGN_SHARE)


def _mismatch(stored: str, wanted: str) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"The vectors are those of {stored} until `recall rebuild` makes them with {wanted}"
    )
