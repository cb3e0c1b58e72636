"""What the front end and the engine may spend."""

import os

from partitioner.base.errors import UsageError

# Each can be raised through the environment variable PARTITIONER_<NAME>.
BUDGETS = {"steps": 1_000_000_000, "seconds": 300, "mebibytes": 4096}


def budget(name: str) -> int:
    variable = f"PARTITIONER_{name.upper()}"
    text = os.environ.get(variable, str(BUDGETS[name]))
    if not (text.isascii() and text.isdigit() and 0 < len(text) < 19):
        raise UsageError(f"{variable} must be a whole number, not `{text}`")
    return int(text)
