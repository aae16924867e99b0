"""The folder that holds everything `recall` keeps."""

import os
from pathlib import Path

import platformdirs

from recall.errors import RecallError

ARCHIVE, INDEX = "archive.db", "index.db"
DRAFT_INDEX = "rebuilding.db"
MEMORY = "memory"
FOLDER_CACHES = "folders"  # the homes of `--in`

PathLike = str | os.PathLike[str]


def locate(home: PathLike | None) -> Path:
    chosen = home or os.environ.get("RECALL_HOME") or platformdirs.user_data_dir("recall", False)
    return Path(real_path(chosen))


def real_path(path: PathLike) -> str:
    """The one spelling of a path under which it is stored and looked up."""
    return os.path.realpath(os.path.expanduser(path))


def create_private(file: Path) -> None:
    """Creates an empty file, and the home around it, for their owner's eyes only."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        if not any(file.parent.iterdir()):
            file.parent.chmod(0o700)
        if not file.exists():
            file.touch(0o600)
    except OSError as error:
        raise RecallError(
            f"Cannot write to the home {file.parent} ({error.strerror}); choose another --home."
        ) from error
