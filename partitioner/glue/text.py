"""Turns users' text into C comments, strings and names that cannot become code."""

import hashlib
import re
import textwrap
import unicodedata
from collections.abc import Container

KEYWORDS = frozenset(
    "alignas alignof and and_eq asm bitand bitor bool catch char16_t char32_t char8_t class "  # noqa: SIM905
    "co_await co_return co_yield compl concept const_cast consteval constexpr constinit decltype "
    "delete dynamic_cast errno explicit export false friend linux mutable namespace new noexcept "
    "not not_eq nullptr operator or or_eq private protected public reinterpret_cast requires "
    "static_assert static_cast template this thread_local throw true try typeid typename typeof "
    "unix using virtual wchar_t xor xor_eq".split()
)


def unused(name: str, taken: Container[str], suffix: str = "_") -> str:
    while name in taken or name in KEYWORDS:
        name += suffix
    return name


def tag(text: str) -> int:
    """A 32-bit name for `text` that never changes."""
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:4], "little")


def harmless(line: str) -> str:
    """One line that can stand in a comment."""
    line = "".join(" " if unicodedata.category(c)[0] in "CZ" else c for c in line.expandtabs())
    line = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", line).rstrip()
    return re.sub(r"\\(?= |$)", r"\\.", line)


def comment(*paragraphs: str, doc: bool = False) -> str:
    """A block comment. A paragraph's own line breaks are kept."""
    lines: list[str] = []
    for paragraph in filter(None, paragraphs):
        lines += [""] if lines else []
        for line in map(harmless, paragraph.split("\n")):
            hang = "    " if line.startswith("@") else ""
            wrapped = textwrap.wrap(line, 76, subsequent_indent=hang, break_long_words=False)
            lines += wrapped or [""]
    opening = "/**" if doc else "/*"
    if len(lines) == 1 and len(lines[0]) <= 72:
        return f"{opening} {lines[0]} */"
    return "\n".join([opening, *(f" * {line}".rstrip() for line in lines), " */"])
