"""What the two databases promise about the disk."""

import apsw
import pytest


class Syncs(apsw.VFS):
    """SQLite's default file system, with a list of the files that it has flushed."""

    def __init__(self):
        self.files = []
        super().__init__("syncs", apsw.vfs_names()[0], makedefault=True)

    def xOpen(self, name, flags):  # noqa: N802
        flushed, path = self.files, name.filename() if hasattr(name, "filename") else name

        class File(apsw.VFSFile):
            def xSync(self, flags):  # noqa: N802
                flushed.append(str(path))
                super().xSync(flags)

        return File(apsw.vfs_names()[1], name, flags)


@pytest.fixture
def flushes(memory, home):
    """How often the archive's log has been flushed since the last call."""
    syncs = Syncs()

    def count():
        flushed, syncs.files[:] = syncs.files.count(f"{home}/archive.db-wal"), []
        return flushed

    memory.add_document("first", "It starts the log.")
    count()
    yield count
    memory.close()
    syncs.unregister()


def test_an_added_document_is_on_the_disk_when_the_call_returns(memory, flushes):
    memory.add_document("a", "word")
    assert flushes() == 1


def test_an_ingest_flushes_its_conversations_once_before_the_index_notes_them(
    memory, new_session, flushes
):
    sessions = [new_session(f"s{n}").say("word") for n in range(30)]
    memory.ingest(sessions[0].path.parent)
    for session in sessions:
        session.say("more")
    seen, index = [], memory.indexer.databases.index
    index.connection.set_commit_hook(lambda: bool(seen.append(flushes())))
    flushes()
    memory.sync(vectors=False)
    assert seen[0] == sum(seen) == 1
