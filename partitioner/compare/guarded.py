"""Copies of a unit's files with the analysis's guards in them, and nothing else changed."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from partitioner.base import cache, files, source
from partitioner.base.digest import digest
from partitioner.model import guards
from partitioner.model.layout import Unit

_HEADER = files.PACKAGE / "glue/runtime" / guards.HEADER
_DIRECTIVE = re.compile(rb'(?:"[^"\r\n]*"|\\\r?\n|/\*.*?\*/|//[^\r\n]*|[^\r\n])*', re.DOTALL)
_Edit = tuple[int, int, bytes]


def flags_for(unit: Unit, placed: Sequence[guards.Guard], flags: Sequence[str]) -> list[str]:
    """`flags`, with each file that they name after `-include` replaced by its copy."""
    edits: dict[str, list[_Edit]] = defaultdict(list)
    for at, text in guards.insertions(placed).items():
        edits[at.file].append((at.start, at.end, text.encode(errors="surrogateescape")))
    if edits.keys().isdisjoint(unit.digests):
        return list(flags)
    # GCC cannot be told to read one file for another, so the copies include each other.
    names = {file: f"split_copy_{number}.h" for number, file in enumerate(unit.digests)}
    for file, edit in _redirections(unit, names):
        edits[file].append(edit)
    copies = {name: _edited(file, edits[file]) for file, name in names.items()}
    copies[guards.HEADER] = _HEADER.read_bytes()

    def fill(folder: Path) -> None:
        for name, content in copies.items():
            (folder / name).write_bytes(content)

    folder = cache.once(cache.root() / "guarded" / digest(*copies.values()), fill)
    forced = [each.file for each in unit.inclusions if each.parent is None]

    def copy_of(named: str) -> str:
        found = (f for f in forced if f == str(Path(named).resolve()) or f.endswith(f"/{named}"))
        return next((str(folder / names[file]) for file in found), named)

    pairs = zip(["", *flags], flags, strict=False)
    return [
        *("-include", str(folder / guards.HEADER)),
        *(copy_of(flag) if before == "-include" else flag for before, flag in pairs),
        # `__has_include` must still find what lies beside the originals.
        *dict.fromkeys(f"-idirafter{Path(file).parent}" for file in names),
    ]


def _redirections(unit: Unit, names: dict[str, str]) -> Iterator[tuple[str, _Edit]]:
    targets: dict[tuple[str, int], set[str | None]] = defaultdict(set)
    for each in (each for each in unit.includes if each.inclusion >= 0):
        targets[unit.inclusions[each.inclusion].file, each.offset].add(each.file)
    for (file, start), (target, *others) in targets.items():
        directive = _DIRECTIVE.match(source.content(file), start)
        if directive and target in names and not others:
            line = f'#include "{names[target]}"'.encode() + b"\n" * directive[0].count(b"\n")
            yield file, (start, directive.end(), line)


def _edited(file: str, edits: list[_Edit]) -> bytes:
    """It keeps the original's name and lines."""
    content = source.content(file)
    for start, end, text in sorted(edits, reverse=True):
        content = content[:start] + text + content[end:]
    name = json.dumps(file, ensure_ascii=False).encode(errors="surrogateescape")
    return b"#line 1 " + name + b"\n" + content.removeprefix(b"\xef\xbb\xbf")
