"""The default reranker: ms-marco-MiniLM-L6-v2, which reads a query and a passage together."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from recall.embed import graphs, runtime, unavailable_on_error
from recall.embed.hub import ModelFiles
from recall.embed.tokens import Tokenizer

REPOSITORY = "cross-encoder/ms-marco-MiniLM-L6-v2"
REVISION = "233902d25c440f23af6f7d6e94d2946bac0bee0a"
WINDOW = 512  # a drawer and a question fit; only a query of several hundred words is cut


class CrossEncoder:
    """Downloaded and converted when it is first used."""

    def __init__(self, folder: Path) -> None:
        self._files = ModelFiles(REPOSITORY, REVISION, ("tokenizer.json", *graphs.FILES), folder)
        self._folder = folder

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        session, tokenizer = self._session, self._tokenizer
        *asked, closing = tokenizer.ids(query)

        def logit(passage: str) -> float:
            text = tokenizer.ids(passage, framed=False)
            room = WINDOW - 2  # the longer of the two gives way
            first = asked[: max(room // 2, room - len(text))]
            second = text[: room - len(first)]
            types = [0] * (len(first) + 1) + [1] * (len(second) + 1)
            return float(runtime.run(session, [*first, closing, *second, closing], types).item())

        return runtime.on_all_cores(logit, passages)

    def familiarity(self, text: str) -> float:
        return self._tokenizer.familiarity(text)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._files.folder(download=True) / "tokenizer.json")

    @cached_property
    def _session(self) -> Any:
        with unavailable_on_error(f"The model {REPOSITORY} cannot be loaded"):
            return graphs.session(self._files.folder(download=True), self._folder, classifier=True)
