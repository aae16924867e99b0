import json
import os
import subprocess
import sys

import numpy as np
import pytest

from recall import Recall
from recall.embed import graphs, providers, runtime

TEXTS = [
    "Feed the starter with rye flour every morning.",
    "The borrow checker rejects a second mutable reference while the first is alive.",
    "We moved the billing job to a queue, because retries from the cron version charged twice.",
]


def test_vectors_agree_with_the_float32_build(model, fetched):
    exact = fetched(f"{providers.DEFAULT}#float32")
    cosines = (model.embed(TEXTS) * exact.embed(TEXTS)).sum(axis=1)
    assert all(0.98 < cosine < 0.9999 for cosine in cosines)


def test_a_vector_does_not_depend_on_its_company(model):
    assert np.array_equal(model.embed(TEXTS)[0], model.embed(TEXTS[:1])[0])


def test_it_knows_english_only(model):
    assert model.familiarity("feed the starter") == 1
    assert model.familiarity("Sauerteig füttern") == pytest.approx(0.3)
    assert model.familiarity("발효종에 밥 주기") == 0


def test_without_the_model_keywords_work_and_say_so(spawn, household, tmp_path):
    offline = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "no models")}

    def run(*arguments, env=offline):
        return json.loads(spawn(*arguments, "--json", env=env).communicate()[0])

    report = run("ingest", household)
    assert (report["files"], report["embedded"]) == (3, 0)
    assert "keyword only" in report["notes"][0]
    for command in ("search", "semantic-search"):
        found = run(command, "chain oil")
        assert found["results"][0]["title"] == "Bicycle"
        assert "keyword only" in found["notes"][0]
    assert run("sync", env=None)["embedded"] == 4


def test_vectors_of_another_model_are_never_mixed_in(memory, household, home):
    memory.ingest(household)
    other = providers.load("ngrams", home / "models")
    household.write("new.md", "Quinces ripen late.")
    with Recall(home, embedder=other) as changed:
        assert changed.ingest(household).embedded == 0
        assert "keyword only" in changed.search("quince").notes[-1]
        assert changed.rebuild().embedded == 5


def test_once_the_model_is_there_nothing_touches_the_network(run, household):
    run("ingest", household)
    household.write("new.md", "Quinces ripen late.")
    script = """
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(9))
from recall import cli
assert cli.run(["sync"]) == cli.run(["search", "fruit"]) == 0
assert not {"huggingface_hub", "mcp", "torch"} & set(sys.modules)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    env = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    assert (
        subprocess.run([sys.executable, "-c", script], env=env, capture_output=True).returncode == 0
    )


def test_the_kept_graph_gives_the_same_bits_and_survives_damage(
    tmp_path, monkeypatch, shared_model
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    graph, ids = shared_model._files.folder / shared_model._files.graph, [101, 2023, 3231, 102] * 9
    expected = runtime.run(runtime.load_session(graph), ids)
    for is_damaged in (False, False, True):
        for kept in tmp_path.glob("recall/optimised/*") if is_damaged else ():
            kept.write_bytes(b"damaged")
        assert (runtime.run(graphs.optimised_session(graph), ids) == expected).all()
    (kept,) = tmp_path.glob("recall/optimised/*")
    assert kept.stat().st_size > 20_000_000
