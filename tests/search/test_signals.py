"""Each signal decides a search that comes out the other way, or level, without it."""

from datetime import date, datetime

import pytest

from recall import Recall, RecallError, Turn, UsageError


def chat(*lines):
    return [Turn(*line.split(": ")) for line in lines]


def margin(memory, query, right, wrong, **options):
    scores = {hit.text: hit.score for hit in memory.search(query, per_source=0, **options)}
    return scores.get(right, -99) - scores.get(wrong, -99)


def assert_decides(memory, signal, query, right, wrong, **options):
    with_it = margin(memory, query, right, wrong, **options)
    assert with_it > 0
    assert with_it > margin(memory, query, right, wrong, without=signal, **options) + 0.1


def test_the_named_speaker(memory):
    memory.add_conversation(
        "c", chat("Cy: Hello.", "Bo: Ana, I love kayaks.", "Cy: Oh.", "Ana Silva: I love canoes.")
    )
    assert_decides(memory, "speaker", "what does Ana love", "I love canoes.", "Ana, I love kayaks.")


def test_ones_own_words(memory):
    said, answered = "I keep a beagle.", "A beagle is a dog breed."
    memory.add_conversation("c", chat("user: Hello.", f"assistant: {answered}", f"user: {said}"))
    assert_decides(memory, "first_person", "what breed is my dog", said, answered)
    assert memory.search("which dog breed did you tell me about")[0].text == answered


def test_an_answer_borrows_from_its_question(memory):
    memory.add_conversation(
        "c",
        chat(
            "Ana: Hello.",
            "Bo: Fine.",
            "Ana: Hm.",
            "Bo: Where is the spare key?",
            "Ana: Under the gnome.",
        ),
    )
    assert_decides(memory, "reply", "spare key", "Under the gnome.", "Fine.")


def test_the_rest_of_the_source_counts(memory):
    memory.add_document(
        "a", "## One\n\nThe limit is low.\n\n## Two\n\nx\n\n## Three\n\nx\n\n## Four\n\nUploads."
    )
    memory.add_document(
        "b", "## One\n\nThe limit is high.\n\n## Two\n\nx\n\n## Three\n\nx\n\n## Four\n\nSpeed."
    )
    texts = "## One\n\nThe limit is low.", "## One\n\nThe limit is high."
    assert_decides(memory, "source_keywords", "upload limit", *texts, mode="lexical")


@pytest.mark.parametrize(
    "when", ["in March", "on 5 March 2024", "3월에", "last week", "8 days ago", "지난주"]
)
def test_a_time_in_the_query(memory, when):
    memory.add_document("march", "Dentist: one filling, lower left side.", date=date(2024, 3, 5))
    memory.add_document("january", "Dentist.", date=date(2024, 1, 9))
    texts = "Dentist: one filling, lower left side.", "Dentist."
    assert_decides(memory, "date", f"dentist {when}", *texts, now=datetime(2024, 3, 13))


@pytest.mark.parametrize(
    "query", ["Git rebase", "git rebsae", "gitrebase", "got rebase", "the old way"]
)
def test_a_name_with_at_most_one_error(memory, query):
    page = "---\naliases: [The old way]\n---\n# Git rebase\n\nReplays commits."
    memory.add_document("page", page)
    memory.add_document("mention", "Git rebase, git rebase: we like the old way of rebase.")
    hit = memory.search(query, explain=True)[0]
    assert hit.source == "page"
    assert hit.explain["name"] > 0
    assert hit.score == pytest.approx(sum(hit.explain.values()), abs=0.001)


def test_another_number_is_no_typing_error(memory):
    memory.add_document("a", "Text", title="Issue 1234")
    assert "name" not in memory.search("issue 1235", explain=True)[0].explain


def test_an_identifier_as_typed(memory):
    right, wrong = (
        "Somewhere in the long start-up code we call load_config.",
        "loadConfig: load config",
    )
    memory.add_document("a", right)
    memory.add_document("b", wrong)
    assert_decides(memory, "verbatim", "load_config", right, wrong)


def test_a_misspelt_word_is_mended_and_a_real_one_is_not(memory):
    memory.add_document("a", "The kubernetes house.")
    results = memory.search("kuebrnetes", mode="lexical")
    assert (len(results), results.notes) == (
        1,
        ["Nothing holds 'kuebrnetes', so a near spelling was tried too."],
    )
    assert not memory.search("kuebrnetes", mode="lexical", without="spelling")
    assert memory.search("mouse").notes == []


def test_synonyms(home, model):
    home.mkdir()
    (home / "config.toml").write_text('[synonyms]\nk8s = "kubernetes"\nPR = ["pull request"]')
    with Recall(home, embedder=model) as memory:
        memory.add_document("a", "Kubernetes")
        memory.add_document("b", "Open a PR")
        assert [memory.search(it, mode="lexical")[0].source for it in ("K8s", "pull requests")] == [
            "a",
            "b",
        ]
        assert not memory.search("k8s", mode="lexical", without="synonyms")
    (home / "config.toml").write_text("[synonym]")
    with pytest.raises(RecallError, match="'synonym' is not one of"):
        Recall(home).search("x")


def test_the_model_has_no_vote_on_a_script_that_it_does_not_know(memory):
    for n, text in enumerate(["회의에서 API를 바꿨다", "明天下雨", "ภาษาไทย"]):
        memory.add_document(str(n), text)
    assert [hit.source for hit in memory.search("회의를")] == ["0"]


def test_weak_matches_are_called_weak(memory, household):
    memory.ingest(household)
    assert not any(
        memory.search(it).weak for it in ("chain", "how hot to bake bread", '"wet ride"')
    )
    assert all(
        memory.search(it).weak
        for it in ("mass of the Higgs boson", "xqzvt", "morning star orbit radius")
    )


def test_an_unknown_signal(memory):
    with pytest.raises(UsageError, match="no signal 'luck'"):
        memory.search("x", without="luck")


def test_front_matter_is_found_but_does_not_outrank_the_body(memory):
    memory.add_document("a", "---\nhost: db7.example.com\n---\nRuns the shop.", title="Production")
    assert memory.search("production")[0].text == "Runs the shop."
    assert "db7.example.com" in memory.search("db7.example.com")[0].text


@pytest.mark.parametrize("query", ["猫", "결제시스템교체", "房东 同意"])
def test_one_character_words_and_loose_spacing_count_as_typed(memory, query):
    memory.add_document("a", "房东同意我们养猫 / 결제 시스템 교체")
    assert memory.search(query, explain=True)[0].explain["verbatim"] > 0
