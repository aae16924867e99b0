"""Where a model's files come from: a repository on the hub, or a folder."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from recall.embed import hub
from recall.errors import ModelUnavailableError, UsageError

SENTENCEPIECE = "sentencepiece.bpe.model"
_SENTENCE_FILES = ("modules.json", "sentence_bert_config.json", "1_Pooling/config.json")
_WEIGHTS = ("tokenizer.json", "config.json", "model.safetensors", *_SENTENCE_FILES)
# The revision and the files with which each model in docs/configuration.md was measured.
PINNED = {
    "Xenova/all-MiniLM-L6-v2": (
        "751bff37182d3f1213fa05d7196b954e230abad9",
        ("tokenizer.json", "onnx/model_quantized.onnx", "onnx/model.onnx"),
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        (*_WEIGHTS, SENTENCEPIECE),
    ),
    "intfloat/e5-small-v2": ("ffb93f3bd4047442299a41ebb6fa998a38507c52", _WEIGHTS),
}


@dataclass(frozen=True)
class Folder:
    name: str

    def listing(self, *, download: bool) -> Collection[str]:
        root = self.folder((), download=download)
        return {it.relative_to(root).as_posix() for it in (*root.glob("*"), *root.glob("*/*"))}

    def folder(self, names: Sequence[str], *, download: bool) -> Path:
        root = Path(self.name)
        if not root.is_dir():
            raise ModelUnavailableError(f"The model folder {root} is missing")
        if missing := [name for name in names if not (root / name).is_file()]:
            raise ModelUnavailableError(f"The model folder {root} has no {missing[0]}")
        return root


@dataclass(frozen=True)
class Repository:
    """A home keeps to the revision that it first saw, so that its vectors stay comparable."""

    name: str
    notes: Path

    def listing(self, *, download: bool) -> Collection[str]:
        return self._contents(download)[1]

    def folder(self, names: Sequence[str], *, download: bool) -> Path:
        revision, _ = self._contents(download)
        return hub.ModelFiles(self.name, revision, names, self.notes).folder(download=download)

    def _contents(self, download: bool) -> tuple[str, Sequence[str]]:
        if self.name in PINNED:
            return PINNED[self.name]
        note = self.notes / f"{self.name.replace('/', '--')}.json"
        try:
            revision, names = json.loads(note.read_bytes())
        except (OSError, ValueError):
            revision, names = hub.contents(self.name, download=download)
            self.notes.mkdir(parents=True, exist_ok=True)
            note.write_text(json.dumps([revision, names]), "utf-8")
        return revision, names


def locate(model: str, notes: Path) -> Folder | Repository:
    """By the name's form alone, so that it means the same in every working directory."""
    if model.startswith((".", "~")) or Path(model).is_absolute():
        return Folder(str(Path(model).expanduser().resolve()))
    if re.fullmatch(r"[\w.-]+/[\w.-]+", model, re.ASCII):
        return Repository(model, notes)
    raise UsageError(
        f"{model!r} is neither OWNER/NAME on Hugging Face nor a folder, such as ./my-model."
    )
