"""The one exception that the command line turns into a message and exit status 2."""


class UsageError(Exception):
    """Bad input, bad usage or a missing tool. The message names the cause."""
