"""Emits the part of the sources that some roots need, as C that still reads like the original."""

from collections.abc import Collection, Iterable, Sequence

from partitioner.model.halves import Half
from partitioner.rewrite.edits import Edit
from partitioner.rewrite.index import Index
from partitioner.rewrite.render import Renderer
from partitioner.rewrite.selection import Selection


def reachable(
    index: Index,
    roots: Iterable[str],
    edits: Sequence[Edit] = (),
    external: Collection[str] = (),
) -> set[str]:
    """The ids of the functions, globals and additions that `emit` would keep or call."""
    return Selection(index, roots, edits, external).ids


def emit(
    index: Index,
    roots: Iterable[str],
    edits: Sequence[Edit] = (),
    *,
    external: Collection[str] = (),
) -> Half:
    """The files that `roots` need, once `edits` are made. They build with no -D and no -I.

    The functions in `external` are only declared. Bytes that are not UTF-8 come out as
    surrogate escapes.
    """
    selection = Selection(index, roots, edits, external)
    renderer = Renderer(selection)
    files: dict[str, str] = {}
    prologues: dict[str, str] = {}
    units = []
    for unit, path in zip(index.units, index.unit_paths, strict=True):
        if unit not in selection.units:
            continue
        units.append(path)
        prologue = renderer.prologue(unit, path)
        if path == index.paths[unit.main]:
            prologues[unit.main] = prologue
        else:
            files[path] = f"{prologue}{renderer.include(unit.main, path)}\n"
    origins = {index.paths[file]: file for file in selection.files}
    rendered = {
        path: renderer.file(file, prologues.get(file, "")) for path, file in origins.items()
    }
    files |= {path: each.text for path, each in rendered.items()}
    return Half(
        files=dict(sorted(files.items())),
        units=sorted(units),
        origins=dict(sorted(origins.items())),
        lines={path: each.lines for path, each in rendered.items()},
        symbols=sorted(selection.ids & index.symbols.keys()),
    )


def emitted_unit(index: Index, id: str) -> str:
    """The file in Half.units that defines a function or global, though a header may hold it."""
    return index.unit_paths[index.symbols[id].unit]
