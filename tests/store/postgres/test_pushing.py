import shutil

import pytest

from recall import Recall, RecallError, Turn, UsageError
from recall.embed.providers import DEFAULT
from recall.store.database import delete_database
from recall.store.postgres import rows


@pytest.fixture
def reader(place, new_home):
    return new_home("reader", remote=place.url())


def texts(reader, query, **options):
    return [hit.text for hit in reader.search(query, mode="lexical", **options)]


def assert_no_trace(place, word):
    dump = place.dump()
    assert word not in dump
    assert str(rows.term_code(word)) not in dump


def test_a_push_sends_only_what_changed_and_embeds_nothing_again(
    memory, household, place, reader, model
):
    memory.ingest(household)
    model.inputs.clear()
    first, idle = place.push(memory), place.push(memory)
    assert (first.sources, idle.sources, idle.unchanged, model.inputs) == (3, 0, 3, [])

    household.write("garage/bicycle.md", "# Bicycle\n\nThe saddle is loose.\n")
    (household.path / "2024-06-01.md").unlink()
    second = place.push(memory)

    assert (second.sources, second.removed, second.unchanged) == (1, 1, 1)
    assert not texts(reader, "chain dentist")
    assert [(it.id, it.score) for it in reader.search("saddle flour")] == [
        (it.id, pytest.approx(it.score, abs=1e-3)) for it in memory.search("saddle flour")
    ]


@pytest.mark.parametrize("named", ["notes", "other"])
@pytest.mark.parametrize("way", ["forget", "soft", "span", "folder"])
def test_hidden_text_leaves_on_the_next_push_of_any_wing(memory, vault, single, way, named):
    note = vault.write("a/plan.md", "# Plan\n\nOpen.\n\n## More\n\nThe code is zebrak.\n")
    memory.ingest(vault)
    memory.add_document("other", "Unrelated", wing="other")
    single.push(memory)
    assert "zebrak" in single.dump()

    if way == "span":
        note.write_text(note.read_text().replace("zebrak", "<private>zebrak</private>"))
    elif way == "folder":
        vault.write("a/.private", "")
    else:
        memory.forget(memory.search("zebrak")[0].id, soft=way == "soft")
    single.push(memory, named)

    assert_no_trace(single, "zebrak")


def test_nothing_new_leaves_a_wing_that_is_not_named(memory, single, new_session):
    session = new_session().say("The first question", "The first answer")
    memory.ingest(session.path)
    memory.add_document("a", "Public", wing="open")
    single.push(memory)
    memory.add_document("b", "Kept here: zebrak", wing="Open")
    session.say("A later question about zebrak")

    report = single.push(memory, "open")

    assert (report.sources, report.removed) == (0, 0)
    assert "first answer" in single.dump()
    assert_no_trace(single, "zebrak")


def test_memory_is_pushed_as_it_stands_and_handoffs_never_are(memory, single):
    note = memory.remember("The gate code is zebrak.").record
    memory.handoffs.send("Tell the next one about quokkas.")
    single.push(memory)
    assert "zebrak" in single.dump()
    assert_no_trace(single, "quokka")

    memory.forget(note.id)
    single.push(memory)
    assert_no_trace(single, "zebrak")


def test_a_forgotten_wing_can_be_named_and_leaves_no_row(memory, household, place):
    memory.ingest(household)
    place.push(memory)
    memory.forget(wing="notes")

    assert place.push(memory, "NOTES").removed == 3
    for table in ("sources", "drawers", "postings", "names", "totals"):
        assert place.sql(f"SELECT count(*) FROM {table}") == [(0,)]


def test_homes_share_a_wing_and_keep_their_own_sources(new_home, new_vault, place, reader):
    homes, vaults = {}, {}
    for name in ("laptop", "desktop"):
        notes = {"todo.md": f"Buy a {name} stand.", "same.md": "Water the ferns."}
        vaults[name], homes[name] = new_vault(f"{name}/notes").fill(notes), new_home(name)
        homes[name].ingest(vaults[name])
        assert place.push(homes[name]).removed == 0

    assert len(texts(reader, "stand", wing="notes")) == 2
    assert texts(reader, "ferns") == ["Water the ferns."]
    assert len(reader.show(reader.search("ferns")[0].id).drawers) == 1

    homes["laptop"].forget(wing="notes")
    place.push(homes["laptop"])
    assert sorted(texts(reader, "stand ferns")) == ["Buy a desktop stand.", "Water the ferns."]


def test_a_home_is_known_again_without_its_index(home, model, household, single):
    for expected in (3, 0):
        with Recall(home, embedder=model) as memory:
            memory.ingest(household)
            assert single.push(memory).sources == expected
        (home / "index.db").unlink()


def test_vectors_follow_once_they_are_made(memory, household, single, new_home):
    reader = new_home("reader", remote=single.url())
    memory.ingest(household, vectors=False)
    assert "without vectors" in single.push(memory).notes[0]
    assert "without vectors" in reader.search("flour").notes[0]

    memory.sync()
    single.push(memory)

    assert not reader.search("flour").notes
    assert "Sourdough" in reader.search("making a loaf", mode="semantic")[0].title


def test_another_model_is_refused_with_the_remedy(memory, household, single, new_home, model):
    memory.ingest(household)
    single.push(memory)
    (other := new_home("other", embedder=None)).ingest(household, model="ngrams")

    with pytest.raises(RecallError, match=f"recall rebuild --model {model.name}"):
        single.push(other)
    assert single.sql("SELECT count(*) FROM sources") == [(3,)]


def test_a_replica_cannot_choose_a_model_for_its_reader(household, single, new_home):
    (pusher := new_home("pusher", embedder=None)).ingest(household, model="ngrams")
    single.push(pusher)
    reader = new_home("reader", embedder=None, remote=single.url())
    assert "flour" in reader.search("flour", mode="semantic")[0].text

    single.sql("UPDATE model SET name = 'onnx:./a-strangers-folder'")
    with pytest.raises(RecallError, match=r"name it as `model` in .*config\.toml"):
        reader.search("flour")
    assert texts(reader, "flour")


def test_awkward_text_arrives(memory, place, reader):
    said = "tab\t back\\slash \\N\n\\.\n100% 'quoted' 猫 nul\0here"
    memory.add_conversation("chat", [Turn("Ana", said)], title="猫 " * 480, wing="it's %s")
    memory.add_document("long", "x" * 10_000 + " " + "ferns " * 400)
    place.push(memory)

    (hit,) = memory.search("quoted", mode="lexical")
    assert texts(reader, "quoted", wing="it's %s") == [hit.text.replace("\0", "\ufffd")]
    assert texts(reader, "ferns") == texts(memory, "ferns") != []
    assert place.push(memory).sources == 0


def test_a_dry_run_and_a_wrong_wing_leave_the_server_alone(memory, household, single):
    memory.ingest(household)

    plan = memory.push(single.url(), "notes", dry_run=True)
    with pytest.raises(UsageError, match="nearest is 'notes'"):
        memory.push(single.url(), "nots")
    with pytest.raises(UsageError, match="--all"):
        memory.push(single.url())

    assert (plan.sources, plan.drawers, plan.done) == (3, memory.status().drawers, False)
    assert single.sql(f"SELECT to_regnamespace('{single.schema}')") == [(None,)]


def test_a_home_that_is_restored_in_its_place_still_owns_its_sources(memory, single, tmp_path):
    memory.add_document("diary", "The zebrak.")
    memory.backup(tmp_path / "b.zip")
    single.push(memory)
    memory.close()
    shutil.rmtree(memory.home)
    memory.restore(tmp_path / "b.zip")
    memory.forget("diary")
    assert single.push(memory).removed == 1


def test_a_lost_index_costs_the_replica_nothing(memory, household, single, tmp_path):
    memory.ingest(household)
    single.push(memory)
    for is_away in (False, True):
        memory.close()
        delete_database(memory.home / "index.db")
        if is_away:
            household.path.rename(tmp_path / "away")
            with pytest.raises(RecallError, match="unreachable"):
                single.push(memory)
        else:
            assert single.push(memory).unchanged == 3
    assert "rye" in single.dump()


def test_a_home_with_another_model_can_still_take_back(home, household, single):
    with Recall(home) as memory:
        memory.ingest(household, model="ngrams")
        single.push(memory)
        memory.rebuild(model=DEFAULT)
        memory.forget(household.path / "kitchen")
        with pytest.raises(RecallError, match="1 sources were removed, but none sent"):
            single.push(memory)
    assert "rye" not in single.dump()
    assert "dentist" in single.dump()
