import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ir_measures import RR, R, Success, nDCG

from recall.eval import metrics

NAMES = st.sampled_from("abcdefghijklmno")


@given(
    st.lists(NAMES, unique=True, min_size=1), st.dictionaries(NAMES, st.integers(1, 3), min_size=1)
)
def test_metrics_agree_with_ir_measures(ranking, relevant):
    ours = metrics.measure(ranking, relevant, 10)
    run = {"q": {name: -float(rank) for rank, name in enumerate(ranking)}}
    for k in (1, 3, 5, 10):
        theirs = {"hit": Success @ k, "recall": R @ k, "mrr": RR @ k, "ndcg": nDCG @ k}
        expected = ir_measures.calc_aggregate(theirs.values(), {"q": relevant}, run)
        for name, measure in theirs.items():
            assert ours[f"{name}@{k}"] == pytest.approx(expected[measure])
        assert ours[f"all@{k}"] == (expected[R @ k] == 1)


def test_longmemevals_ndcg_weighs_the_first_two_ranks_alike():
    assert metrics.longmemeval_ndcg(["x", "a"], {"a": 1})["ndcg_any@5"] == 1
    assert metrics.longmemeval_ndcg(["x", "y", "z", "a"], {"a": 1})["ndcg_any@5"] == 0.5


def test_an_interval_is_about_two_standard_errors_each_way():
    ((low, high),) = metrics.intervals(np.array([[0.0], [1.0]] * 200))
    assert (low, high) == pytest.approx((0.451, 0.549), abs=0.01)
