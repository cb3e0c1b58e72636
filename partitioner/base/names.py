"""Makes names for generated C."""

import re
from collections.abc import Container

# Before a name of the service's own that a half must not export as it is.
OWN_PREFIX = "split_own_"


def identifier(name: str) -> str:
    """`name` as a C identifier."""
    word = re.sub(r"\W", "_", name, flags=re.ASCII)
    return f"_{word}" if word[:1].isdigit() else word


def numbered(wanted: str, taken: Container[str]) -> str:
    """`wanted`, or the first of wanted_2, wanted_3 and so on that is free."""
    name, count = wanted, 1
    while name in taken:
        count += 1
        name = f"{wanted}_{count}"
    return name
