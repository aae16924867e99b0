from recall import Recall
from recall.errors import ModelUnavailableError

ANSWER = "About 3.5 million inhabitants are registered in Berlin."


def test_the_reranker_tells_an_answer_from_a_mention(memory):
    answer, mention = memory.reranker.score(
        "How many people live in Berlin?", [ANSWER, "Many people in Berlin like live music."]
    )
    assert answer > mention + 3


def test_deep_adds_the_rerankers_score_for_english_only(memory):
    for n, text in enumerate([ANSWER, "Many people in Berlin like live music.", "柏林有很多人"]):
        memory.add_document(str(n), text)
    query = "How many people live in Berlin?"
    plain = {hit.source: hit.score for hit in memory.search(query)}
    gains = {hit.source: hit.score - plain[hit.source] for hit in memory.search(query, deep=True)}
    assert gains["0"] > gains["1"] + 2
    assert "deep" in memory.search(query, deep=True, explain=True)[0].explain
    foreign = memory.search("柏林", deep=True)
    assert list(foreign) == list(memory.search("柏林"))
    assert "stood aside" in foreign.notes[0]


def test_without_the_reranker_the_search_goes_on_and_says_so(home, model):
    class Missing:
        def familiarity(self, text):
            raise ModelUnavailableError("The model is missing")

    with Recall(home, embedder=model, reranker=Missing()) as memory:
        memory.add_document("a", ANSWER)
        results = memory.search("Berlin", deep=True)
    assert len(results) == 1
    assert "not a deep one" in results.notes[0]
