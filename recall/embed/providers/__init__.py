"""Embedders by name: PROVIDER:NAME."""

from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name

from recall.embed import Embedder, unavailable_on_error
from recall.errors import UsageError

DEFAULT = "onnx:Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "onnx:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

GROUP = "recall.embedders"
# What an entry point names. It is given NAME, a folder for its files and the endpoint's settings.
Provider = Callable[[str, Path, Mapping[str, str]], Embedder]
# Our own entry points again, because scanning the installed packages would slow every search.
BUILT_IN = {
    "ngrams": "recall.embed.providers.ngrams:Ngrams",
    "ollama": "recall.embed.providers.endpoints:Ollama",
    "onnx": "recall.embed.providers.onnx:Onnx",
    "openai": "recall.embed.providers.endpoints:OpenAI",
    "sentence-transformers": "recall.embed.providers.sentence_transformers:SentenceTransformers",
    "static": "recall.embed.providers.static:Static",
}


def load(name: str, folder: Path, settings: Mapping[str, str] = {}) -> Embedder:
    """Cheap: nothing is read or downloaded. The embedder's own `name` loads it again."""
    provider, _, model = (part.strip() for part in name.partition(":"))
    provider = provider.lower()
    known = BUILT_IN if provider in BUILT_IN else _registered()
    if provider not in known or (provider in BUILT_IN and bool(model) == (provider == "ngrams")):
        choices = (it if it == "ngrams" else f"{it}:NAME" for it in sorted(_registered()))
        raise UsageError(f"{name!r} is not a model's name; there are {', '.join(choices)}.")
    with unavailable_on_error(f"The provider {provider} cannot be loaded"):
        create: Provider = resolve_name(known[provider])
    return create(model, folder, settings)


def _registered() -> dict[str, str]:
    from importlib.metadata import entry_points

    return {it.name.lower(): it.value for it in entry_points(group=GROUP)} | BUILT_IN
