"""Bringing an archive of an earlier format up to date, after saving it as it was."""

import shutil
import zipfile
from contextlib import closing
from pathlib import Path

from recall import home
from recall.disk import replacing
from recall.errors import DamagedError
from recall.store.database import Database

_COPIES = "before-migration"


def migrate(database: Database) -> None:
    """All the steps or none, in one transaction, however many processes try at once."""
    wanted = database.format
    database.run("PRAGMA foreign_keys=OFF")  # or remaking a table would empty its dependents
    try:
        with database.write():
            stored = database.value("PRAGMA user_version")
            if stored < wanted.version:
                _save(database, stored)
            for version in range(stored + 1, wanted.version + 1):
                database.run(wanted.migrations[version])
                database.run(f"PRAGMA user_version={version}")
    except DamagedError as error:
        raise database.damaged(f"it could not be upgraded: {error.__cause__}") from error
    database.run("PRAGMA foreign_keys=ON")
    database.version = wanted.version


def delete_copies(folder: Path) -> None:
    """They hold whatever has been forgotten since."""
    if (folder / _COPIES).exists():
        shutil.rmtree(folder / _COPIES)


def _save(database: Database, version: int) -> None:
    """As a backup that `recall restore` takes."""
    folder = database.path.with_name(_COPIES)
    copy, draft = folder / home.ARCHIVE, folder / "draft"
    copy.unlink(missing_ok=True)
    home.create_private(copy)
    # SQLite copies nothing through the connection that holds the write lock.
    with closing(Database(database.path, database.format)) as reader:
        reader.run("VACUUM INTO ?", str(copy))
    with (
        replacing(folder / f"format-{version}.zip", draft) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle,
    ):
        bundle.write(copy, copy.name)
    copy.unlink()
