import numpy as np
import pytest

from recall import Recall
from recall.embed.providers import DEFAULT
from recall.store import quantize


class Clustered:
    """Seeded vectors in clusters, as real ones are. A text is its vector's number."""

    name = DEFAULT  # whose cosines need no probe texts to scale them by

    def __init__(self, count):
        random = np.random.default_rng(7)
        centres = random.normal(size=(30, 100))
        self.vectors = (
            centres[random.integers(30, size=count)] + random.normal(size=(count, 100))
        ).astype("f4")
        self.vectors /= np.linalg.norm(self.vectors, axis=1, keepdims=True)

    def fetch(self):
        pass

    def embed(self, texts):
        return self.vectors[[int(text) for text in texts]]

    def embed_query(self, query):
        return self.vectors[int(query)]

    def familiarity(self, text):
        return 1.0


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    with Recall(tmp_path_factory.mktemp("crowd"), embedder=Clustered(5100)) as memory:
        for n in range(5000):
            memory.add_document(str(n), str(n), wing="few" if n % 1000 == 0 else "many")
        yield memory


def test_the_shortlist_keeps_the_exact_top_ten(crowd):
    vectors, shared = Clustered(5100).vectors, 0
    for query in range(5000, 5100):
        exact = np.argsort(vectors[:5000] @ vectors[query])[-10:]
        found = {int(hit.source) for hit in crowd.search(str(query), mode="semantic")}
        shared += len(found.intersection(exact))
    assert shared >= 980


def test_filters_apply_before_the_shortlist(crowd):
    found = crowd.search("5001", mode="semantic", wing="few")
    assert {hit.source for hit in found} == {"0", "1000", "2000", "3000", "4000"}


def test_hamming_distances_count_differing_signs():
    vectors = np.random.default_rng(1).integers(-127, 128, (70_000, 100), dtype=np.int8)
    signs = quantize.to_signs(vectors)
    expected = ((vectors > 0) != (vectors[0] > 0)).sum(axis=1)
    assert np.array_equal(quantize.hamming(signs, signs[:, 0]), expected)
