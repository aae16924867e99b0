"""Archives of every released format, and a trial of the step to the next."""

import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import apsw
import pytest

from recall import Recall, RecallError, UsageError
from recall.store import archive, entries
from recall.store.archive import FORMAT, Archive

SAMPLES = Path(__file__).parents[1] / "formats"
NEXT = FORMAT.version + 1
# It makes a table again, which is how SQLite changes a column, and which others refer to.
TRIAL = """
    CREATE TABLE new AS SELECT * FROM entries;
    DROP TABLE entries;
    {}
    INSERT INTO entries SELECT * FROM new;
    DROP TABLE new;
    ALTER TABLE entries ADD COLUMN shouted TEXT;
    UPDATE entries SET shouted = upper(title);
"""


def query(path, sql):
    with closing(apsw.Connection(str(path))) as connection:
        return connection.execute(sql).fetchall()


def write_sample(home, version=1):
    home.mkdir()
    query(home / "archive.db", (SAMPLES / f"archive-{version}.sql").read_text("utf-8"))
    return home / "archive.db"


def layout(path):
    return query(
        path,
        "SELECT t.name, t.strict, t.wr, c.* FROM pragma_table_list t, pragma_table_info(t.name) c"
        " WHERE t.schema = 'main' ORDER BY 1, cid;"
        "SELECT name, sql FROM sqlite_schema WHERE type = 'index' ORDER BY 1",
    )


def assert_holds_the_sample(memory):
    memory.sync()
    assert memory.search("where is the spare key", tag="house")[0].text.endswith("Код 🦊")
    assert memory.search("heron", tag="nature")[0].heading == "Birds"
    hit = memory.search("missing index", agent="claude-code")[0]
    assert (hit.title, hit.speaker, hit.turn, hit.wing) == ("Slow login", "assistant", 2, "app")
    assert [(it.path, it.wing) for it in memory.status().roots] == [("/sample/notes", "home")]


@pytest.fixture
def release_next(monkeypatch):
    """Makes this release one that has a further format."""

    def release(extra=""):
        table = next(it for it in FORMAT.schema.split(");\n") if "TABLE entries" in it)
        table = table[table.index("CREATE TABLE entries") :].partition("STRICT;")[0] + "STRICT;"
        steps = {**FORMAT.migrations, NEXT: TRIAL.format(table) + extra}
        monkeypatch.setattr(archive, "FORMAT", replace(FORMAT, version=NEXT, migrations=steps))

    return release


@pytest.mark.parametrize("version", range(1, NEXT))
def test_every_format_opens_and_ends_up_as_a_new_archive_is(home, memory, tmp_path, version):
    path = write_sample(home, version)
    assert_holds_the_sample(memory)
    with closing(Archive(tmp_path / "new.db")) as new:
        new.create()
    assert layout(path) == layout(new.path)


def test_what_an_earlier_release_forgot_stays_forgotten(home, memory):
    write_sample(home)
    for id, wing in [("diary", "default"), ("memo", "old-job")]:
        with pytest.raises(UsageError, match="forgotten"):
            memory.add_document(id, "Back again.", wing=wing)
    memory.add_document("plans", "Buy rope.\n\nWe sail for the Azores at Easter.")
    assert memory.search("rope")[0].text == "Buy rope."


def test_a_migration_leaves_a_backup_that_restore_takes(home, model, release_next, tmp_path):
    path = write_sample(home)
    release_next()
    with Recall(home, embedder=model) as memory:
        assert_holds_the_sample(memory)
    assert query(path, "SELECT max(shouted) FROM entries; PRAGMA user_version") == [
        ("SLOW LOGIN",),
        (NEXT,),
    ]
    (backup,) = (home / "before-migration").iterdir()
    with Recall(tmp_path / "new", embedder=model) as restored:
        restored.restore(backup)
        assert_holds_the_sample(restored)


def test_a_migration_that_fails_changes_nothing(home, release_next):
    path = write_sample(home)
    before = layout(path), query(path, "SELECT * FROM entries, turns, pragma_user_version")
    release_next("DELETE FROM turns; SELECT no_such_column FROM entries")
    with pytest.raises(RecallError, match="upgraded"):
        Archive(path)
    assert before == (
        layout(path),
        query(path, "SELECT * FROM entries, turns, pragma_user_version"),
    )


def test_many_open_it_at_once_and_an_older_process_stops(home, release_next):
    path, opened = write_sample(home), []
    older = Archive(path)
    release_next()
    threads = [threading.Thread(target=lambda: opened.append(Archive(path))) for _ in range(8)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert [len(entries.headers(it)) for it in opened] == [4] * 8
    with pytest.raises(RecallError, match="newer release"):
        entries.remove(older, ["/gnome"])


def test_forget_takes_a_migrations_backup_along(home, memory, release_next, traces):
    write_sample(home)
    release_next()
    memory.sync()
    assert list(home.rglob("*.zip"))
    memory.forget("gnome")
    assert list(home.rglob("*.zip")) == traces("spare key") == []
