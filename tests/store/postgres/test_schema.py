from pathlib import Path

import pytest

from recall import RecallError
from recall.store.postgres import schema

SAMPLES = sorted(Path(__file__).parents[2].glob("formats/replica/*.sql"))


def test_each_format_has_a_sample():
    assert [it.name for it in SAMPLES] == [it.name for it in schema.MIGRATIONS]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda it: it.stem)
def test_what_a_format_holds_is_still_found(sample, memory, single, new_home, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(schema, "MIGRATIONS", schema.MIGRATIONS[: int(sample.stem)])
        single.push(memory)
    single.sql(sample.read_text("utf-8"))
    single.push(memory)
    reader = new_home("reader", remote=single.url())

    (hit,) = reader.search("feeding", mode="lexical", tag="baking", since="2024-03")
    assert (hit.title, hit.text) == ("Sourdough", "Feed the starter with rye flour.")
    assert reader.search("sourdough", mode="lexical", explain=True)[0].explain["name"]
    assert reader.search("parked", mode="lexical", speaker="ben")[0].turn == 1


def test_a_later_format_is_migrated_to_and_then_refused_by_this_release(
    memory, household, place, new_home, monkeypatch, tmp_path
):
    memory.ingest(household)
    place.push(memory)
    reader = new_home("reader", remote=place.url())
    (step := tmp_path / "next.sql").write_text("ALTER TABLE pushes ADD remark text")

    with monkeypatch.context() as later:
        later.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, step])
        with pytest.raises(RecallError, match="older format; a push by its owner"):
            reader.search("flour")
        memory.push(place.url(), all=True, shards=[it.url() for it in place.shards])
        assert reader.search("flour")
    assert set(place.sql("SELECT remark FROM pushes")) == {(None,)}

    for attempt in (lambda: reader.search("flour"), lambda: place.push(memory)):
        with pytest.raises(RecallError, match="newer release; upgrade recall"):
            attempt()
