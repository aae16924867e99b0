import dataclasses
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from recall import Recall, RecallError, Turn, UsageError


def test_documents_and_conversations(memory):
    memory.add_document("doc-1", "Body text about kilns", title="Pottery")
    turns = [Turn("Bo", "Any news?"), Turn("Ana", "I moved to Porto."), Turn("Bo", "Lovely!")]
    memory.add_conversation("chat-1", turns, date=datetime(2024, 5, 8))
    results = memory.search("where does Ana live?")
    hit = results[0]
    assert (hit.source, hit.turn, hit.speaker, hit.text) == (
        "chat-1",
        1,
        "Ana",
        "I moved to Porto.",
    )
    assert (hit.date, hit.line_start, results.notes) == ("2024-05-08T00:00:00", None, [])
    assert memory.search("pottery")[0].source == "doc-1"
    with pytest.raises(dataclasses.FrozenInstanceError):
        hit.text = "changed"


def test_adding_an_id_again_replaces_it(memory):
    memory.add_conversation("a", [Turn("Ana", "First"), Turn("Bo", "Second")])
    assert len(memory.search("first")) == 2
    memory.add_document("a", "Third")
    memory.add_document("a", "Fourth")
    assert [hit.text for hit in memory.search("first")] == ["Fourth"]
    assert memory.verify().ok


def test_added_text_is_committed_at_once(home, memory, model):
    memory.add_document("a", "Quinces ripen late.")
    with Recall(home, embedder=model) as other:
        assert other.search("quince")[0].source == "a"
    assert not model.inputs


def test_a_search_finishes_its_own_work_and_leaves_the_backlog_of_others(
    home, memory, household, model
):
    with Recall(home, embedder=model) as other:
        other.ingest(household, vectors=False)
        memory.add_document("mine", "Quinces ripen late.")
        assert memory.search("fruit", mode="semantic")[0].source == "mine"
        assert model.inputs == ["Quinces ripen late."]
        for n in range(50):
            other.add_document(str(n), "Theirs")
        assert "50 added sources are not indexed yet" in memory.search("theirs").notes[0]
    assert memory.search("theirs")[0].text == "Theirs"


@pytest.mark.parametrize(
    "add",
    [
        lambda memory: memory.add_document("", "text"),
        lambda memory: memory.add_document("a", b"bytes"),
        lambda memory: memory.add_document("a", None),
        lambda memory: memory.add_document("a", "text", date="soon"),
        lambda memory: memory.add_conversation("a", [("Ana", "a tuple")]),
        lambda memory: memory.add_conversation("a", [Turn("Ana", "text", "noon")]),
    ],
)
def test_a_wrong_addition_stores_nothing(memory, add):
    with pytest.raises(UsageError):
        add(memory)
    assert memory.status().sources == 0


def test_awkward_text_is_kept(memory):
    memory.add_document("a", "Half an emoji \ud83d, a \0 and quinces", title="\ud83d")
    memory.add_document("empty", "")
    assert memory.search("quince")[0].source == "a"
    assert memory.verify().ok


def test_show(memory):
    memory.add_conversation(
        "chat", [Turn("Ana", word) for word in ["oak", "elm", "ash", "yew", "fir"]]
    )
    hit = memory.search("elm")[0]
    assert [it.text for it in memory.show(hit.id).drawers] == ["oak", "elm", "ash"]
    assert [it.text for it in memory.show(hit.id, neighbors=0).drawers] == ["elm"]
    assert len(memory.show(hit.id, source=True).drawers) == 5
    with pytest.raises(RecallError, match="no drawer"):
        memory.show("0" * 16)


def test_threads_share_one_object(memory):
    def add_and_find(n):
        memory.add_document(str(n), f"token{n}")
        return memory.search(f"token{n}", mode="lexical")[0].source

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(add_and_find, range(40))) == [str(n) for n in range(40)]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_home_is_its_owners_alone(memory, home, household):
    memory.ingest(household)
    assert {path.stat().st_mode & 0o077 for path in [home, *home.glob("*.db*")]} == {0}


def test_a_confined_object_cannot_touch_the_whole_home(memory, home, tmp_path):
    memory.add_document("diary", "The heron.", wing="home")
    with Recall(home, wings="work") as work:
        for refused in (
            lambda: work.forget(wing="home"),
            lambda: work.add_document("diary", "Gone.", wing="work"),
            lambda: work.backup(tmp_path / "all.zip"),
            lambda: work.push("postgresql:///nowhere", all=True),
        ):
            with pytest.raises(UsageError, match="whole home"):
                refused()
    assert memory.search("heron")[0].text == "The heron."
    with pytest.raises(UsageError, match="empty"):
        Recall(home, wings=[])


def test_a_wing_is_not_confused_with_its_accented_twin(memory):
    for wing in ("resume", "résumé", "café"):
        memory.add_document(wing, "The heron.", wing=wing)
    assert [hit.wing for hit in memory.search("heron", wing=["Resume"])] == ["resume"]
    assert [hit.wing for hit in memory.search("heron", wing="cafe")] == ["café"]


def test_a_confined_object_counts_only_its_own_wings(memory, household):
    memory.remember("The heron.", wing="work")
    memory.ingest(household, vectors=False)
    work = memory.narrowed("work")
    assert (work.status().drawers, work.status().embedded) == (1, 1)
    assert work.search("heron").notes == []
