"""Embeddings kept between questions and runs, so that trying a ranking change takes minutes."""

import secrets
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np
import platformdirs

from recall.embed import Embedder, Vectors, providers

_DIGEST_BYTES = 16
_SAVE_AFTER = 4096


class EmbeddingCache:
    """Gives `Recall` its models, each with a cache in the user's cache folder."""

    def __init__(self) -> None:
        self.folder = platformdirs.user_cache_path("recall", False)
        self._loaded: dict[str, CachedEmbedder] = {}

    def load(self, name: str) -> Embedder:
        if name not in self._loaded:
            model = providers.load(name, self.folder / "models")
            self._loaded[name] = CachedEmbedder(model, self.folder / "bench")
        return self._loaded[name]

    def close(self) -> None:
        for embedder in self._loaded.values():
            embedder.save()


class CachedEmbedder:
    """Wraps an embedder. Queries are never cached, so that their latency is the real one.

    Each file is written once, under a name of its own, so runs can share the folder.
    """

    def __init__(self, inner: Embedder, folder: Path) -> None:
        self.name, self.fetch = inner.name, inner.fetch
        self.embed_query, self.familiarity = inner.embed_query, inner.familiarity
        self._embed = inner.embed
        self._folder = folder / _digest(inner.name).hex()
        self._known: dict[bytes, Vectors] = {}
        self._unsaved: list[bytes] = []
        for file in self._folder.glob("*.npy"):
            try:
                saved = np.asarray(np.load(file, mmap_mode="r"))
                self._known.update(zip(saved["digest"].tolist(), saved["vector"], strict=True))
            except (ValueError, EOFError):
                file.unlink()

    def embed(self, texts: Sequence[str]) -> Vectors:
        digests = [_digest(text) for text in texts]
        if new := {
            it: text for it, text in zip(digests, texts, strict=True) if it not in self._known
        }:
            self._known.update(zip(new, self._embed(list(new.values())), strict=True))
            self._unsaved += new
            if len(self._unsaved) >= _SAVE_AFTER:
                self.save()
        return np.stack([self._known[digest] for digest in digests])

    def save(self) -> None:
        if rows := [(digest, self._known[digest]) for digest in self._unsaved]:
            shape = [("digest", f"V{_DIGEST_BYTES}"), ("vector", "<f4", len(rows[0][1]))]
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            draft = self._folder / f"{secrets.token_hex(8)}.draft"
            with draft.open("wb") as file:
                np.save(file, np.array(rows, shape))
            draft.rename(draft.with_suffix(".npy"))
            self._unsaved = []


def _digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=_DIGEST_BYTES).digest()
