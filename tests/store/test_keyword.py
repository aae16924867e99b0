import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rank_bm25 import BM25Okapi

from recall.store import bm25, postings, segments, sources
from recall.store.index import Index
from recall.store.keyword import KeywordScores
from recall.store.snapshot import Snapshot
from recall.text.analyzer import terms
from recall.types import Document, Drawer, Source

CORPORA = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=12), min_size=1, max_size=20)


class Oracle(BM25Okapi):
    """Its own IDF is zero or negative for a term in half the corpus."""

    def _calc_idf(self, holding):
        self.idf = {
            term: math.log(1 + (self.corpus_size - n + 0.5) / (n + 0.5))
            for term, n in holding.items()
        }


def test_scores_agree_with_rank_bm25_through_edits_and_merges(tmp_path):
    index = Index(tmp_path / "index.db")
    index.start(complete=True)
    random, texts = np.random.default_rng(1), {}
    for _ in range(150):
        key = str(random.integers(60))
        texts[key] = " ".join(f"w{n}" for n in random.zipf(1.5, random.integers(1, 80)))
        source = Source(key, key, "wing", "room", Document("", [Drawer(texts[key])]))
        sources.write(index, [sources.analyze(source)])
        segments.tidy(index)

    oracle = Oracle([terms(text) for text in texts.values()], k1=bm25.K1, b=bm25.B)
    with index.read():
        snapshot = Snapshot.current(index, None)
        assert 1 < len(snapshot.offsets) < 10
        assert snapshot.live_count < snapshot.size
        for query in (["w1"], ["w2", "w7", "absent"], ["w3", "w4", "w30"]):
            scores = KeywordScores(snapshot, dict.fromkeys(query, 1.0)).scores
            keys = dict(index.run("SELECT id, key FROM sources"))
            ours = {keys[snapshot.source[at]]: scores[at] for at in np.flatnonzero(snapshot.live)}
            assert ours == pytest.approx(
                dict(zip(texts, oracle.get_scores(query), strict=True)), rel=1e-5
            )


@given(CORPORA)
def test_posting_lists_round_trip(corpus):
    decoded = [[] for _ in corpus]
    for term, blob in postings.invert(corpus):
        for position, count in postings.decode([blob])[0].tolist():
            decoded[position] += [term] * count
    assert decoded == [sorted(drawer) for drawer in corpus]


@given(st.lists(CORPORA, min_size=1, max_size=4), st.randoms())
def test_a_merge_equals_indexing_the_survivors(corpora, random):
    keep = [np.array([random.random() < 0.7 for _ in corpus]) for corpus in corpora]
    survivors = [
        corpus[at]
        for corpus, mask in zip(corpora, keep, strict=True)
        for at in np.flatnonzero(mask)
    ]
    assert postings.merge(zip(map(postings.invert, corpora), keep, strict=True)) == postings.invert(
        survivors
    )
