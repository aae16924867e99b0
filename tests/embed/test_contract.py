"""What every provider promises."""

import numpy as np
import pytest

from recall import Recall
from recall.embed import calibration, providers

NAMES = [
    providers.DEFAULT,
    providers.MULTILINGUAL,
    "sentence-transformers:sentence-transformers/all-MiniLM-L6-v2",
    "static:{folder}",
    "openai:mock",
    "ollama:mock",
    "ngrams",
]
TEXTS = [
    "Feed the sourdough starter with rye flour every morning.",
    "The bicycle chain needs oil after every wet ride.",
    "Paid the dentist; the next check-up is in December.",
]


@pytest.fixture(params=NAMES)
def embedder(request, fetched, server, static_folder, models_folder):
    name = request.param.format(folder=static_folder)
    if name.startswith("sentence-transformers:"):
        pytest.importorskip("sentence_transformers")
    if name.endswith(":mock"):
        server.longest = 500
        return providers.load(name, models_folder, {"url": server.url})
    return fetched(name)


def test_every_built_in_provider_is_held_to_it():
    assert {name.partition(":")[0] for name in NAMES} == providers.BUILT_IN.keys()


def test_any_text_gets_a_unit_vector(embedder):
    texts = [*TEXTS, "", " \n", "🙂", "[SEP] </s>", "회의실 예약", "x" * 5000]
    vectors, query = embedder.embed(texts), embedder.embed_query("")
    assert vectors.dtype == query.dtype == np.float32
    assert vectors.shape == (len(texts), *query.shape)
    assert np.linalg.norm([*vectors, query], axis=1) == pytest.approx(1, abs=1e-5)


def test_a_vector_comes_from_its_own_text_alone(embedder):
    alone = np.concatenate([embedder.embed([text]) for text in TEXTS])
    assert embedder.embed(TEXTS) == pytest.approx(alone, abs=1e-5)


def test_the_end_of_a_long_text_reaches_its_vector(embedder):
    filler = "The committee met and approved the minutes. " * 80
    volcano, violin = embedder.embed(
        [filler + "Volcanoes erupt lava. " * 60, filler + "Violins need rosin. " * 60]
    )
    query = embedder.embed_query("volcanoes and lava")
    assert volcano @ query > violin @ query + 0.05


def test_its_name_loads_it_again(embedder, models_folder, server):
    again = providers.load(embedder.name, models_folder, {"url": server.url})
    assert again.name == embedder.name
    assert np.array_equal(again.embed_query(TEXTS[0]), embedder.embed_query(TEXTS[0]))


def test_it_knows_english_and_nothing_without_letters(embedder):
    assert (embedder.familiarity("oil the chain"), embedder.familiarity("12 + 3")) == (1, 0)


def test_a_related_text_stands_above_the_unrelated_ones(embedder):
    related = embedder.embed(TEXTS)[1] @ embedder.embed_query("oil for a bicycle chain")
    assert related > calibration.unrelated_cosine(embedder) + 0.2


def test_a_home_searches_with_it(embedder, home, household):
    with Recall(home, embedder=embedder) as memory:
        assert memory.ingest(household).embedded == 4
        hits = memory.search("oiling chains", mode="semantic")
        assert household.names(hits)[0] == "garage/bicycle.md"
