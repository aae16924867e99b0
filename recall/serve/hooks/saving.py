"""Archiving the transcript in a process of its own, for which the agent does not wait."""

import sys
import time
from pathlib import Path

from recall import home as homes
from recall.serve.hooks.events import Options

_LAG_SECONDS = 1.5  # a host may write the last reply after it has run the hook
_DETACHED = 0x208 if sys.platform == "win32" else 0  # DETACHED_PROCESS, CREATE_NEW_PROCESS_GROUP


def start(options: Options, transcript: str) -> None:
    """The process holds none of the hook's pipes, and outlives its process group."""
    from subprocess import DEVNULL, Popen

    command = [sys.executable, "-P", "-m", "recall", "hook", f"--save={transcript}"]
    command += [f"--home={homes.locate(options.home)}"]
    command += [f"--agent={options.agent}"] if options.agent else []
    Popen(
        command,
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
        creationflags=_DETACHED,
    )


def save(home: str | None, transcript: Path) -> None:
    """Reads it at once, and again if it has grown a moment later."""
    from recall.api import Recall
    from recall.ingest.live import archive_transcript

    with Recall(home, remote="") as memory:
        if size := _size(transcript):
            archive_transcript(memory.indexer, transcript)
        time.sleep(_LAG_SECONDS)
        if _size(transcript) not in (0, size):
            archive_transcript(memory.indexer, transcript)


def _size(file: Path) -> int:
    """A host that was told to keep no transcript still names one."""
    return file.stat().st_size if file.exists() else 0
