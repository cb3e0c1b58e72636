"""The one exception that the command line turns into a message and exit status 2."""

from collections.abc import Sequence

from partitioner.base.diagnostics import Diagnostic
from partitioner.base.source import Location


class UsageError(Exception):
    """Bad input, bad usage or a missing tool. The message names the cause."""

    def __init__(
        self,
        message: str,
        fix: str = "",
        location: Location | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        self.diagnostic = Diagnostic.at(location, message, fix, notes=list(notes))
        super().__init__(self.diagnostic.body)


class InputError(UsageError):
    """Bad input at a known place."""

    def __init__(self, location: Location, message: str, fix: str = "") -> None:
        super().__init__(message, fix, location)
