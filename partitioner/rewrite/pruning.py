"""Marks the bytes of a file that a half leaves out."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence

from partitioner.base.lexer import BOM, Span
from partitioner.rewrite.outline import Outline, Piece

KEEP = 0
BLANK = 1  # goes, but for its line breaks
CUT = 2  # goes altogether

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_INDENT = re.compile(r"\n([ \t]+)(?=\w)")
_SPACE = re.compile(r"[ \t]*")
_WHITESPACE = re.compile(r"\s*", re.ASCII)


def mark(mask: bytearray, span: Span, value: int) -> None:
    mask[span[0] : span[1]] = bytes([value]) * (span[1] - span[0])


def code_mask(outline: Outline, kept: Collection[Piece], macros: Mapping[str, bool]) -> bytearray:
    """What goes even from text that is kept: dead branches, idle directives and annotations.

    `macros` says of each annotation whether it takes arguments.
    """
    text = outline.text
    mask = bytearray(outline.dead[: len(text)])
    if text.startswith(BOM):
        mark(mask, (0, len(BOM)), CUT)
    idle = [line for chain in outline.conditionals.resolved for line in chain]
    for piece in [*outline.varying, *outline.directives]:
        if piece not in kept and not (piece.kind == "pragma" and piece.parent):
            idle += piece.directives
        elif piece.kind == "define":
            body = piece.directives[0].tokens[2:]
            for start, end in _annotations(text, body, macros):
                mark(mask, (start, _skip(_SPACE, text, end)), CUT)
    for line in idle:
        mark(mask, (line.start, line.end), BLANK)
    for start, end in _annotations(text, outline.tokens, macros):
        following = _skip(_WHITESPACE, text, end)
        if text[following : following + 1] in ("#", "/"):
            following = _skip(_SPACE, text, end)
        elif text[following : following + 1] in (";", ",", ")"):
            start = len(text[:start].rstrip(" \t"))
        mark(mask, (start, following), CUT)
    return mask


def file_mask(outline: Outline, kept: Collection[Piece], code: bytearray) -> bytearray:
    """`code`, less the declarations that are not kept and the comments on them."""
    mask = bytearray(code)
    reach = 0
    for piece in outline.declarations:
        if piece not in kept:
            mark(mask, (piece.start, _skip(_SPACE, outline.text, piece.end)), BLANK)
        else:
            for span in _idle_declarators(piece.declarators, kept):
                mark(mask, span, CUT)
        reach = piece.end
    for token in outline.tokens[outline.token_from(reach) :]:
        mark(mask, token, BLANK)
    for span in _idle_comments(outline, kept):
        mark(mask, span, BLANK)
    for piece in [outline.whole, *outline.varying, *outline.directives]:
        for line in piece.directives if piece in kept else []:
            mask[line.start : line.end] = code[line.start : line.end]
    return mask


def realignments(outline: Outline, mask: bytearray) -> Iterator[tuple[Span, str]]:
    """New indents for parameters that were lined up behind an annotation that is now gone."""
    text = outline.text
    for piece in outline.declarations:
        opening = text.find("(", piece.start, piece.end)
        while opening >= 0 and mask[opening]:
            opening = text.find("(", opening + 1, piece.end)
        line_start = text.rfind("\n", 0, opening) + 1
        if opening < 0 or CUT not in mask[line_start:opening]:
            continue
        head = range(line_start, opening + 1)
        before = len(text[line_start : opening + 1].expandtabs())
        after = len("".join(text[at] for at in head if not mask[at]).expandtabs())
        body = text.find("{", opening, piece.end)
        for match in _INDENT.finditer(text, opening, piece.end if body < 0 else body):
            if len(match[1].expandtabs()) == before and not mask[match.start(1)]:
                tabs = after // 8 if "\t" in match[1] else 0
                yield match.span(1), "\t" * tabs + " " * (after - 8 * tabs)


def comments_above(outline: Outline, start: int) -> int:
    """Where the comments begin that stand directly above `start`."""
    comments = outline.scan.comments
    for first, end in reversed(comments[: bisect_left(comments, (start, 0))]):
        gap = outline.text[end:start]
        if gap.strip() or _BLANK_LINE.search(gap) or not _starts_line(outline.text, first):
            break
        start = first
    return start


def opening_comment_end(outline: Outline) -> int:
    """The end of the comment, often a licence, with which the file opens."""
    end = len(BOM) if outline.text.startswith(BOM) else 0
    reach = 0
    for start, stop in outline.scan.comments:
        gap = outline.text[end:start]
        if gap.strip() or (reach and _BLANK_LINE.search(gap)):
            break
        end = reach = stop
    first = outline.declarations[0].start if outline.declarations else None
    documents_it = first is not None and comments_above(outline, first) < reach
    is_notice = re.search("copyright|licen[cs]e", outline.text[:reach], re.IGNORECASE)
    return reach if is_notice or not documents_it else 0


def _skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset


def _starts_line(text: str, offset: int) -> bool:
    return not text[text.rfind("\n", 0, offset) + 1 : offset].removeprefix(BOM).strip()


def _annotations(text: str, tokens: Sequence[Span], macros: Mapping[str, bool]) -> Iterator[Span]:
    for index, (start, end) in enumerate(tokens):
        takes_arguments = macros.get(text[start:end])
        if takes_arguments is False:
            yield start, end
        depth = 0
        for later in range(index + 1, len(tokens)) if takes_arguments else ():
            word = text[slice(*tokens[later])]
            depth += (word == "(") - (word == ")")
            if depth <= 0:
                if word == ")" and depth == 0:
                    yield start, tokens[later][1]
                break


def _idle_declarators(declarators: Sequence[Piece], kept: Collection[Piece]) -> Iterator[Span]:
    for index, piece in enumerate(declarators):
        if piece in kept:
            continue
        if any(later in kept for later in declarators[index + 1 :]):
            yield piece.start, declarators[index + 1].start
        else:
            yield declarators[index - 1].end, piece.end


def _idle_comments(outline: Outline, kept: Collection[Piece]) -> Iterator[Span]:
    """A comment belongs to what it follows on its line, or else to what it stands above.

    One that a blank line sets apart heads all that comes before the next comment.
    """
    text = outline.text
    pieces = [*outline.declarations, *(p for p in outline.directives if not p.parent)]
    pieces.sort(key=lambda piece: piece.start)
    chains = [*outline.conditionals.resolved, *outline.conditionals.varying]
    reach = {chain[0].start: chain[-1].end for chain in chains}
    reach |= {line.start: len(text) for line in outline.conditionals.guard[:1]}
    opening = opening_comment_end(outline)

    def position(offset: int) -> int:
        return bisect_left(pieces, offset, key=lambda piece: piece.start)

    limit, stays = len(text), False
    for start, end in reversed(outline.scan.comments):
        if end <= opening or outline.dead[start] or outline.declaration_at(start):
            continue
        index = position(start)
        following = _skip(_WHITESPACE, text, end)
        if index and "\n" not in text[pieces[index - 1].end : start]:
            if pieces[index - 1] not in kept:
                yield start, end
            continue
        if following != limit or limit == len(text):
            apart = _BLANK_LINE.search(text, end, following)
            stop = position(reach.get(following, limit if apart else following + 1))
            stays = any(piece in kept for piece in pieces[index:stop])
        limit = start
        if not stays:
            yield start, end
