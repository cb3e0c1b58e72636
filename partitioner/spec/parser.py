"""Turns the text of one spec file into statements, or into one clear message."""

import functools
import re
import sys
from pathlib import Path

import lark
from lark import Lark, UnexpectedCharacters, UnexpectedToken
from lark import Token as LarkToken
from lark.exceptions import VisitError
from lark.lexer import PatternRE, PatternStr, TerminalDef

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.base.errors import InputError, UsageError
from partitioner.base.source import Location
from partitioner.base.wording import shown, suggestion
from partitioner.spec.builder import Builder
from partitioner.spec.syntax import Statement

MAX_FILE_BYTES = 1 << 20
MAX_NESTING = 32

_TERMINAL_NAMES = {
    "NAME": "a name",
    "SERVICE_NAME": "a name",
    "STRING": "a quoted string",
    "NUMBER": "a number",
    "$END": "the end of the file",
}
_NOT_UTF8 = re.compile("[\\udc80-\\udcff]")


def parse_file(path: Path) -> list[Statement]:
    if path.is_dir():
        raise UsageError(f"{shown(path)} is a folder, not a spec")
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {shown(path)}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"{shown(path)} is over the limit of {MAX_FILE_BYTES:,} bytes for a spec")
    if b"\0" in data:
        raise UsageError(f"{shown(path)} is not text in UTF-8", "save it as UTF-8")
    # Other bytes may stand in comments, and `parse` refuses them elsewhere.
    return parse(data.decode(errors="surrogateescape"), str(path))


def parse(text: str, file: str) -> list[Statement]:
    # A byte-order mark counts as three columns, as it does for Clang.
    text = re.sub(r"\r\n?", "\n", re.sub(r"\A\ufeff", "   ", text))
    builder = Builder(file, text)
    parser = _parser().parse_interactive(text)
    previous: LarkToken | None = None
    before_that = previous
    depth = 0
    try:
        for token in parser.iter_parse():
            if _NOT_UTF8.search(token):
                raise InputError(builder.at(token), "this is not UTF-8", "save the file as UTF-8")
            depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
            if depth > MAX_NESTING:
                raise InputError(builder.at(token), f"brackets nest over {MAX_NESTING} deep")
            before_that, previous = previous, token
        tree = parser.feed_eof(previous)  # type: ignore[no-untyped-call]
    except (UnexpectedToken, UnexpectedCharacters) as error:
        expected = parser.accepts()  # type: ignore[no-untyped-call]
        if isinstance(error, UnexpectedToken) and error.token is previous:
            previous = before_that  # the lexer took it, and the parser did not
        raise _syntax_error(error, expected, previous, builder) from None
    try:
        statements: list[Statement] = builder.transform(tree)
    except VisitError as error:
        raise error.orig_exc from None
    return statements


@functools.cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text()

    def make() -> Lark:
        return Lark(grammar, parser="lalr", edit_terminals=_match_whole_keywords)

    def save(folder: Path) -> None:
        with (folder / "tables").open("wb") as file:
            make().save(file)

    # Lark's own cache is not written atomically.
    if not (parent := cache.optional("grammars")):
        return make()
    name = digest(Path(__file__), grammar, lark.__version__, sys.version)
    with (cache.once(parent / name, save, quiet=True) / "tables").open("rb") as file:
        return Lark.load(file)


def _match_whole_keywords(terminal: TerminalDef) -> None:
    if isinstance(terminal.pattern, PatternStr) and terminal.pattern.value.isidentifier():
        terminal.pattern = PatternRE(rf"{terminal.pattern.value}\b")
        terminal.priority += 1


def _syntax_error(
    error: UnexpectedToken | UnexpectedCharacters,
    expected: set[str],
    previous: LarkToken | None,
    builder: Builder,
) -> InputError:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    offset = len(builder.source) if at_end else error.pos_in_stream or 0
    rest = builder.source[offset : offset + 200]
    here = builder.at_offset(offset)
    word = match[0] if (match := re.match(r'\w+|"[^"\n]*"|/\*|.', rest)) else ""

    spellings = {_spelling(terminal) for terminal in expected - set(_TERMINAL_NAMES)} - {""}
    keywords = {spelling for spelling in spellings if spelling.isidentifier()}
    hint = suggestion(word, keywords) if word.isidentifier() else ""
    if lexical := _lexical_error(word, here):
        return lexical
    if previous is not None and not (hint.startswith("did") and word not in _keywords()):
        after = builder.at_offset(previous.end_pos or 0)
        if ";" in spellings and (at_end or word == "}" or here.line > after.line):
            return InputError(after, f"expected `;` after `{previous}`")
        if at_end:
            here = after

    choices = sorted({_TERMINAL_NAMES[t] for t in expected & set(_TERMINAL_NAMES)})
    choices += [f"`{spelling}`" for spelling in sorted(spellings)]
    wanted = " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))
    if "service" in keywords:
        wanted = "a statement" if "$END" in expected else "a statement or `}`"
    elif "OPERATOR" in expected:
        closing = [f"`{spelling}`" for spelling in sorted(spellings - {"(", "["})]
        wanted = " or ".join(closing) or "a C expression"
    if expected == {"STRING"}:
        hint = "put it in double quotes"
    found = "the end of the file" if at_end else f"`{word}`"
    return InputError(here, f"expected {wanted}, found {found}", hint * hint.startswith(("d", "p")))


def _lexical_error(word: str, here: Location) -> InputError | None:
    if word == '"':
        return InputError(here, "this string does not end on its line", 'add the closing `"`')
    if word == "/*":
        return InputError(here, "this comment never ends", "add the closing `*/`")
    if word in ("\u201c", "\u201d", "\u2018", "\u2019", "'"):
        return InputError(here, f"unexpected `{word}`", 'strings take plain double quotes, `"`')
    if word == "#":
        return InputError(
            here, "unexpected `#`", "comments begin with `//`, and `define` and `include` take none"
        )
    return None


def _spelling(terminal: str) -> str:
    pattern = _parser().get_terminal(terminal).pattern
    if isinstance(pattern, PatternStr):
        return pattern.value
    return pattern.value.removesuffix(r"\b") if pattern.value.endswith(r"\b") else ""


def _keywords() -> set[str]:
    return {_spelling(terminal.name) for terminal in _parser().terminals}
