"""Model files, from the Hugging Face cache or hub."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recall.errors import ModelUnavailableError

_TIMEOUT = 30


@dataclass(frozen=True)
class ModelFiles:
    """Some files of one revision of a repository.

    Where they lie is noted under `notes`, because importing the hub's client takes longer than a
    whole search.
    """

    repository: str
    revision: str
    names: Sequence[str]
    notes: Path

    def folder(self, *, download: bool = False) -> Path:
        note = self.notes / f"{self.repository.replace('/', '--')}@{self.revision[:12]}.path"
        if note.is_file():
            folder = Path(note.read_text("utf-8"))
            if all((folder / name).is_file() for name in self.names):
                return folder
        folder = self._ask_hub(download)
        with suppress(OSError):  # a home that cannot be written to only costs the import
            self.notes.mkdir(parents=True, exist_ok=True)
            note.write_text(str(folder), "utf-8")
        return folder

    def _ask_hub(self, download: bool) -> Path:
        paths = []
        for name in self.names:
            with _client(self.repository, download, name) as client:
                # With the revision pinned, a file that is already cached costs no request.
                paths.append(
                    client.hf_hub_download(
                        self.repository, name, revision=self.revision, local_files_only=not download
                    )
                )
        return Path(paths[0]).parents[self.names[0].count("/")]


def contents(repository: str, *, download: bool) -> tuple[str, list[str]]:
    """The newest revision, and the names of its files."""
    if not download:
        raise ModelUnavailableError(f"The model {repository} is missing")
    with _client(repository, download, "its list of files") as client:
        info = client.model_info(repository, timeout=_TIMEOUT)
        return info.sha, [file.rfilename for file in info.siblings]


@contextmanager
def _client(repository: str, download: bool, wanted: str) -> Iterator[Any]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        yield huggingface_hub
    except Exception as error:  # the client passes on those of its HTTP library
        failure = f"could not be downloaded ({type(error).__name__} for {wanted})"
        raise ModelUnavailableError(
            f"The model {repository} {failure if download else 'is missing'}"
        ) from error
