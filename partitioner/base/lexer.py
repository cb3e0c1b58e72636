"""Splits a C file into comments, directives and other tokens, without preprocessing it.

Text is Latin-1 throughout the slicer, so that an index is a byte offset in any encoding.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

BOM = "\xef\xbb\xbf"

_TOKEN = re.compile(
    r"""
      (?P<comment> /\*.*?\*/ | //(?:\\\r?\n|[^\r\n])* )
    | (?P<splice> \\[ \t]*\r?\n )
    | (?P<newline> \r?\n | \r )
    | (?P<token> "(?:\\\r\n|\\.|[^"\\\n])*" | '(?:\\\r\n|\\.|[^'\\\n])*'
               | [\w$\x80-\xff]+ | %: | \S )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)

Span = tuple[int, int]


@dataclass(eq=False)
class Directive:
    start: int
    end: int  # before its newline, after any comment
    tokens: list[Span] = field(default_factory=list)  # after the `#`
    words: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.words[0] if self.words else ""

    @property
    def subject(self) -> str:
        return self.words[1] if len(self.words) > 1 else ""


@dataclass
class Scan:
    tokens: list[Span] = field(default_factory=list)
    comments: list[Span] = field(default_factory=list)
    directives: list[Directive] = field(default_factory=list)


def scan(text: str) -> Scan:
    """Tokens and comments inside a directive belong to it alone."""
    result = Scan()
    directive: Directive | None = None
    line_is_empty = True
    for match in _TOKEN.finditer(text, len(BOM) if text.startswith(BOM) else 0):
        kind = match.lastgroup
        if kind == "newline":
            if directive:
                directive.end = match.start()
            directive, line_is_empty = None, True
        elif kind == "comment" and not directive:
            result.comments.append(match.span())
        elif kind == "token":
            if directive:
                directive.tokens.append(match.span())
                directive.words.append(match[0])
            elif line_is_empty and match[0] in ("#", "%:"):
                directive = Directive(match.start(), len(text))
                result.directives.append(directive)
            else:
                result.tokens.append(match.span())
            line_is_empty = False
    return result


def includes(text: str) -> list[str]:
    """What each #include names between its quotes or brackets, whether or not it is reached."""
    text = to_latin(text)
    named = (
        text[line.tokens[1][0] : line.tokens[-1][1]]
        for line in scan(text).directives
        if line.name == "include" and line.subject.startswith(('"', "<"))
    )
    return [from_latin(name[1:-1]) for name in named]


def defines(text: str) -> dict[str, str]:
    """The name of each #define, with its parameter list if it has one."""
    found = {}
    for line in scan(text).directives:
        if line.name == "define" and line.subject:
            takes = text.startswith("(", line.tokens[1][1]) and ")" in line.words
            found[line.subject] = (
                "".join(line.words[2 : line.words.index(")") + 1]) if takes else ""
            )
    return found


def tokens(text: str) -> Iterator[tuple[str, Span]]:
    """Each "comment" and each other "token", those of directives included."""
    for match in _TOKEN.finditer(text):
        if match.lastgroup in ("comment", "token"):
            yield match.lastgroup, match.span()


def without_comments(text: str) -> str:
    """Each comment becomes a space, and keeps its line breaks."""

    def blank(match: re.Match[str]) -> str:
        return " " + "\n" * match[0].count("\n") if match.lastgroup == "comment" else match[0]

    return _TOKEN.sub(blank, text)


def words(text: str) -> list[str]:
    return [match[0] for match in _TOKEN.finditer(text) if match.lastgroup == "token"]


def to_latin(text: str) -> str:
    return text.encode(errors="surrogateescape").decode("latin-1")


def from_latin(text: str) -> str:
    return text.encode("latin-1").decode(errors="surrogateescape")


def literal(text: str) -> str:
    """Any text as a string of C."""
    plain = (32 <= byte < 127 and chr(byte) not in '"\\?' for byte in text.encode())
    characters = (
        chr(byte) if is_plain else f"\\{byte:03o}"
        for byte, is_plain in zip(text.encode(), plain, strict=True)
    )
    return f'"{"".join(characters)}"'
