"""A build's own copy of the generated files, which no other command replaces under it."""

from collections.abc import Mapping
from pathlib import Path

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.base.files import held, read_tree, write_tree


def read(generated: Path) -> dict[str, str]:
    with held(generated.resolve().parent):
        return read_tree(generated)


def keep(files: Mapping[str, str], build_folder: Path) -> Path:
    version = digest(*(part for pair in sorted(files.items()) for part in pair))
    halves = build_folder.absolute() / ".halves"
    return cache.latest(halves, "generated", version, lambda folder: write_tree(folder, files))
