"""Where a model's cosines start. MiniLM gives unrelated texts about 0, and e5 about 0.7."""

import numpy as np

from recall.embed import Embedder

_QUERIES = (
    "when is the dentist appointment",
    "how to undo the last commit",
    "why did we cancel the office lease",
    "recipe with lentils and lemon",
    "connection pool timeout",
    "who won the chess tournament",
)
_PASSAGES = (
    "Glaciers carve wide valleys as they move, and leave ridges of gravel where they melt.",
    "The second movement opens with a slow cello theme, which the oboe takes up a fifth higher.",
    "Prune the roses in late winter. Cut just above a bud that faces outwards, then mulch.",
    "A patient's insulin dose was adjusted after the trial showed lower glucose overnight.",
    "The parser turns each heading into a node and keeps the byte offsets of its children.",
    "We took the night train to Vienna and spent the morning in a museum of clocks.",
    "Import duty is charged on the value of the goods, with freight and insurance included.",
    "Thanks, that looks much better! Could you make the logo a little larger and the text blue?",
)


def unrelated_cosine(embedder: Embedder) -> float:
    """The cosine that the model typically gives a query and a passage on another subject."""
    passages = embedder.embed(_PASSAGES)  # first: a server that must load its model needs the time
    queries = np.stack([embedder.embed_query(query) for query in _QUERIES])
    return float(np.median(queries @ passages.T))
