"""Searches a dump of the board's RAM for secrets."""

PAGE = 4096
FRAGMENT = 16


def in_use(ram):
    empty = bytes(PAGE)
    pages = (ram[at : at + PAGE] for at in range(0, len(ram), PAGE))
    return b"".join(page for page in pages if page != empty)


def found(secrets, haystack):
    """The most copies of any 16-byte fragment, for each secret that has one."""
    counts = {
        name: max(haystack.count(value[at : at + FRAGMENT]) for at in (0, len(value) - FRAGMENT))
        for name, value in secrets.items()
    }
    return {name: count for name, count in counts.items() if count}
