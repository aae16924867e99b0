"""Keeping the index current while a server runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from recall.errors import RecallError
from recall.home import PathLike

_HEAD_START_SECONDS = 1  # for the handshake and the first call
_RETRY_SECONDS = 30
_EXIT_SECONDS = 3


class _StoppedError(Exception):
    pass


@contextmanager
def following(home: PathLike | None) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_follow, args=(home, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_EXIT_SECONDS)


def _follow(home: PathLike | None, stop: threading.Event) -> None:
    def check_stop(stage: str, done: int, total: int) -> None:
        if stop.is_set():
            raise _StoppedError

    pause = _HEAD_START_SECONDS
    while not stop.wait(pause):
        from recall.api import Recall

        try:
            for _ in Recall(home, progress=check_stop).watch(stop):
                pass
        except _StoppedError:
            return
        except (RecallError, OSError) as error:
            logging.getLogger("recall").warning("Not following changes for now: %s", error)
        pause = _RETRY_SECONDS
