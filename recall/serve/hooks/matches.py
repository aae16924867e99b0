"""The few passages that are worth an agent's attention although it did not ask for them.

A search always returns its best; here silence is the usual answer. docs/benchmarks.md has what
these thresholds serve and withhold.
"""

from collections.abc import Sequence

from recall.library import Library
from recall.search.query import weighted_terms
from recall.text.quoting import without_phrases
from recall.types import Hit

MOST_MATCHES = 3
NEAR_COSINE = 0.4  # on the scale where unrelated is 0, whatever the model
STRONG_KEYWORDS = 2.5  # enough without a vector, as for an error code
SHARE_OF_BEST = 0.8
FEWEST_TERMS = 10  # of a prompt and a turn together: "try again" is like many an earlier turn
_CANDIDATES = 12
_NEIGHBOURS = 60
_ENDS = 1000  # characters from each end of a long prompt; a pasted log lies between


def query_of(prompt: str) -> str:
    """Quotation marks go, since in a prompt they do not demand a phrase."""
    if len(prompt) > 2 * _ENDS:
        prompt = f"{prompt[:_ENDS]} {prompt[-_ENDS:]}"
    return without_phrases(prompt)


def strong(library: Library, query: str, wings: Sequence[str], transcript: str = "") -> list[Hit]:
    """Best first, and none from `transcript`, which the agent has before it."""
    if not (asked := set(weighted_terms(query))):
        return []
    # No near spellings: a guess is too little to speak up for.
    found = library.search(query, _CANDIDATES, wing=wings, explain=True, without="spelling")
    hits = [hit for hit in found if hit.source != transcript and _informs(hit, asked)]
    if found.weak or not hits:
        return []
    nearest = library.nearest(query, _NEIGHBOURS, least=NEAR_COSINE, per_source=0, wing=wings)
    near = {hit.id for hit in nearest}
    chosen: dict[str, Hit] = {}
    for hit in hits:
        is_strong = hit.id in near or _part(hit, "keywords") >= STRONG_KEYWORDS
        if is_strong and hit.score >= SHARE_OF_BEST * hits[0].score:
            chosen.setdefault(hit.text, hit)
    return list(chosen.values())[:MOST_MATCHES]


def _informs(hit: Hit, asked: set[str]) -> bool:
    """No tool's output, which anyone may have written, and no mere echo of the prompt."""
    if hit.turn is None:
        return True
    terms = asked | weighted_terms(hit.text).keys()
    return not _part(hit, "aside") and len(terms) > len(asked) and len(terms) >= FEWEST_TERMS


def _part(hit: Hit, signal: str) -> float:
    return (hit.explain or {}).get(signal, 0.0)
