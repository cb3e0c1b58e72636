"""The release of LLVM that the tool is built on."""

VERSION = 19


def named(name: str) -> str:
    """Debian's name for one of its programs or packages."""
    return f"{name}-{VERSION}"


CLANG = named("clang")
