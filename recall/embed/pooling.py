"""One unit vector for a text of any length: split it, embed the parts, and add them up."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recall.embed import Vectors
from recall.errors import ModelUnavailableError


def windows(ids: Sequence[int], most: int) -> list[Sequence[int]]:
    """As few equal parts as will do, and at least one."""
    size = math.ceil(len(ids) / math.ceil(len(ids) / most)) if ids else 1
    return [ids[start : start + size] for start in range(0, len(ids) or 1, size)]


def halves(text: str) -> list[str]:
    """Cut at a space, if there is one near the middle."""
    middle = len(text) // 2
    space = text.find(" ", middle, middle + len(text) // 4)
    cut = middle if space < 0 else space
    return [text[:cut], text[cut:]]


def parts(text: str, fits: Callable[[str], bool]) -> list[str]:
    if len(text) < 2 or fits(text):
        return [text]
    return [part for half in halves(text) for part in parts(half, fits)]


def pooled(groups: Sequence[Sequence[str]], vectors: Sequence[Vectors], model: str) -> Vectors:
    """A vector for each group of parts, from one for each part. Longer parts count for more."""
    rest = iter(vectors)
    totals = (sum(unit(next(rest), model) * max(1, len(it)) for it in its) for its in groups)
    return np.stack([unit(np.asarray(total), model) for total in totals])


def unit(vector: NDArray[Any], model: str) -> Vectors:
    length = np.linalg.norm(vector)
    if not 0 < length < np.inf:
        raise ModelUnavailableError(f"The model {model} gave a vector that is zero or not finite")
    return np.asarray(vector / length, dtype=np.float32)
