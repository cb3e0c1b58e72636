"""Names emitted files: the sources' own layout, without the machine's folders."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath


def assign(files: Collection[str], loose: Collection[str]) -> dict[str, str]:
    """Relative paths, unique and safe in a Makefile. Files in `loose` go at the top."""
    folders = {PurePosixPath(file).parent for file in files if file not in loose}
    tops = {folder for folder in folders if not folders.intersection(folder.parents)}
    names: dict[str, str] = {}
    # A name that needs no change must not lose to one that is changed into it.
    for file in sorted(files, key=lambda file: (_safe(file) != file, file)):
        path = PurePosixPath(file)
        top = next((folder for folder in path.parents if folder in tops), None)
        if top is None or file in loose:
            relative = PurePosixPath(path.name)
        else:
            relative = _label(top, tops) / path.relative_to(top)
        names[file] = unused(_safe(str(relative)), names.values())
    return names


def unused(wanted: str, taken: Collection[str]) -> str:
    path, name, count = PurePosixPath(wanted), wanted, 1
    while name in taken:
        count += 1
        name = str(path.with_stem(f"{path.stem}_{count}"))
    return name


def _label(top: PurePosixPath, tops: Collection[PurePosixPath]) -> PurePosixPath:
    """The fewest last parts of a folder's path that tell it from the others."""
    others = [other.parts for other in tops if other != top]
    if not others:
        return PurePosixPath()
    parts = top.parts[1:]
    length = 1
    while length < len(parts) and any(other[-length:] == parts[-length:] for other in others):
        length += 1
    return PurePosixPath(*parts[-length:])


def _safe(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9._+/-]|(?<![^/])-", "_", path)
