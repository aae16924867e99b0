"""SQLite's errors and the disk's, in our own words."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw

from recall.errors import BusyError, DamagedError, UnwritableError

_DAMAGE = (
    *(apsw.CorruptError, apsw.NotADBError, apsw.SQLError),
    *(apsw.ConstraintError, apsw.MismatchError, UnicodeDecodeError),
)
_UNLOCK, _CLEAR = "make the home writable, or choose another", "free some space, and try again"
_REMEDIES = {
    **dict.fromkeys((errno.EROFS, errno.EACCES), _UNLOCK),
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), _CLEAR),
}


@contextmanager
def translated(path: Path, damaged: Callable[[object], DamagedError]) -> Iterator[None]:
    try:
        yield
    except apsw.BusyError as error:
        raise BusyError(f"{path} is locked by another process; try again.") from error
    except _DAMAGE as error:
        raise damaged(error) from error
    except (apsw.CantOpenError, apsw.ReadOnlyError) as error:
        raise UnwritableError(f"Cannot write to {path} ({error}); {_UNLOCK}.") from error
    except (apsw.FullError, apsw.IOError) as error:
        raise UnwritableError(f"Cannot write to {path} ({error}); {_CLEAR}.") from error
    except OSError as error:  # from the home's other files, which change under the same lock
        if error.errno not in _REMEDIES:
            raise
        raise UnwritableError(
            f"Cannot write to {error.filename or path.parent} ({error.strerror});"
            f" {_REMEDIES[error.errno]}."
        ) from error
