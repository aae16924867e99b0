"""Which model a home uses, and changing it."""

import pytest

from recall import Recall, RecallError
from recall.embed import providers
from recall.errors import ModelUnavailableError
from recall.ingest import embedding

KOREAN = {f"{n}.md": f"회의에서 결제 시스템을 교체하기로 결정했다. {n}" for n in range(3)}


class Flaky:
    """Loads real models, and lets a test break the one called ngrams."""

    def __init__(self, default, folder):
        self.default, self.inner = default, providers.load("ngrams", folder)
        self.name, self.fetch, self.familiarity = "ngrams", self.inner.fetch, self.inner.familiarity
        self.batches_left, self.width = 99, None

    def __call__(self, name):
        return self if name == "ngrams" else self.default

    def embed(self, texts):
        if not self.batches_left:
            raise ModelUnavailableError("The endpoint is down")
        self.batches_left -= 1
        return self.inner.embed(texts)[:, : self.width]

    def embed_query(self, query):
        return self.inner.embed_query(query)[: self.width]


@pytest.fixture
def flaky(model, tmp_path):
    return Flaky(model, tmp_path)


def test_a_model_is_chosen_once_and_changed_by_rebuild(run, household, home):
    assert run("ingest", household, "--model", "ngrams").status == 0
    refused = run("ingest", household, "--model", providers.DEFAULT)
    assert (refused.status, "rebuild --model" in refused.err) == (2, True)
    (home / "index.db").unlink()
    run("sync")
    assert run("status", "--json").json["model"] == "ngrams"
    assert run("rebuild", "--model", providers.DEFAULT, "--json").json["embedded"] == 4
    assert run("semantic-search", "teeth", "--json").json["results"][0]["title"] == "2024-06-01"


@pytest.mark.parametrize("name", ["nonsense", "onnx:/no/such/folder"])
def test_a_model_that_does_not_work_changes_nothing(run, household, name):
    run("ingest", household)
    before = run("status", "--json").json
    outcome = run("rebuild", "--model", name)
    assert (outcome.status > 0, outcome.err.count("\n")) == (True, 1)
    assert run("status", "--json").json == before


def test_a_model_named_in_the_settings_waits_for_a_rebuild(run, household, home):
    run("ingest", household)
    (home / "config.toml").write_text('model = "ngrams"')
    household.write("new.md", "Quinces")
    assert run("sync", "--json").json["embedded"] == 0
    assert "recall rebuild" in run("status", "--json").json["notes"][-1]
    assert run("rebuild", "--model", providers.DEFAULT).status == 2
    assert run("rebuild", "--json").json["embedded"] == 5


def test_a_change_of_model_resumes_while_the_old_vectors_answer(
    home, household, flaky, monkeypatch
):
    monkeypatch.setattr(embedding, "BATCH", 1)
    with Recall(home, load_model=flaky) as memory:
        memory.ingest(household)
        flaky.batches_left = 4  # one of them for the probe texts
        with pytest.raises(RecallError, match="old vectors stay"):
            memory.rebuild(model="ngrams")
        assert memory.search("teeth", mode="semantic")[0].title == "2024-06-01"
        flaky.batches_left = 99
        assert memory.rebuild().embedded == 1
        assert (memory.status().model, memory.status().embedded, memory.verify().ok) == (
            "ngrams",
            4,
            True,
        )


def test_vectors_of_the_wrong_size_cost_no_text(home, household, flaky):
    with Recall(home, load_model=flaky) as memory:
        memory.ingest(household, model="ngrams")
        flaky.width = 100
        assert "100 dimensions" in memory.ingest(household.fill({"new.md": "Quinces"})).notes[0]
        results = memory.search("quinces")
        assert (results[0].title, "wrong size" in results.notes[-1]) == ("new", True)


def test_a_korean_question_finds_an_english_note(run, household):
    report = run("ingest", household.fill(KOREAN), "--json").json
    assert providers.MULTILINGUAL in report["notes"][0]
    assert (
        run("search", "자전거 체인에 기름칠하기", "--json").json["results"][0]["title"] == "Bicycle"
    )


def test_status_says_when_the_text_has_drifted(run, household):
    run("ingest", household)
    assert run("status", "--json").json["notes"] == []
    run("ingest", household.fill(KOREAN))
    assert (
        f"recall rebuild --model {providers.MULTILINGUAL}"
        in run("status", "--json").json["notes"][0]
    )
