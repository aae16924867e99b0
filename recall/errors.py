"""What `recall` raises. Each message is one line that names the cause and the way out."""


class RecallError(Exception):
    """The request could not be carried out."""


class UsageError(RecallError, ValueError):
    """The request itself is wrong: an empty query, an unknown wing, a bad date."""


class NotFoundError(RecallError, LookupError):
    """Nothing has that id."""


class DamagedError(RecallError):
    """A database does not hold what was written to it."""


class UnwritableError(RecallError):
    """The disk is full or read-only. What was committed before is whole, and can be read."""


class BusyError(RecallError):
    """Another process holds the write lock."""


class UnreachableError(RecallError):
    """A replica, or one of its shards, does not answer."""


class ModelUnavailableError(RecallError):
    """A model cannot be loaded. Callers carry on without it and say so."""


class UnreadableError(RecallError):
    """A file cannot be indexed. The message is the reason that the user is shown."""
