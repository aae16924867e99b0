"""Model files, from the Hugging Face cache or hub."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from recall.errors import ModelUnavailableError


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
        self.notes.mkdir(parents=True, exist_ok=True)
        note.write_text(str(folder), "utf-8")
        return folder

    def _ask_hub(self, download: bool) -> Path:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        from huggingface_hub import hf_hub_download

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        try:
            # With the revision pinned, a file that is already cached costs no request.
            paths = [
                hf_hub_download(
                    self.repository, name, revision=self.revision, local_files_only=not download
                )
                for name in self.names
            ]
        except Exception as error:  # the client passes on those of its HTTP library
            why = f"could not be downloaded ({type(error).__name__})" if download else "is missing"
            raise ModelUnavailableError(f"The model {self.repository} {why}") from error
        return Path(paths[0]).parents[self.names[0].count("/")]
