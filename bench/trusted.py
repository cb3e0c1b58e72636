"""The lines and bytes that each shipped service puts in the TA."""

import json
import re
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from bench.subjects import ROOT, partitioner
from bench.tables import table
from partitioner.build import for_board
from partitioner.build.compile import Compiled

HEAD = ["Service", "Lines", "of them, source", "Code and constants, bytes", "Stack, bytes"]


def specs() -> list[Path]:
    def order(spec: Path) -> tuple[int, str]:
        return int(re.findall(r"\d+", spec.stem)[0]), spec.stem

    return sorted(ROOT.glob("spec/mlkem*.split"), key=order)


def row(spec: Path, folder: Path) -> list[object]:
    generated = folder / spec.stem / "generated"
    unsound = ["--allow-unsound"] if spec.stem.endswith("-published") else []
    partitioner("generate", spec, *unsound, "-o", generated)
    compiled = for_board.build(generated, generated.parent).compiled
    trusted = json.loads((generated / "report.json").read_text())["trusted"]
    source = sum(file["lines"] for file in trusted["files"] if file["origin"] == "service")
    stack = stack_bytes(compiled)
    return [f"`{spec.stem}`", trusted["lines"], source, _read_only_bytes(compiled.elf), stack]


def stack_bytes(compiled: Compiled) -> int:
    header = (compiled.ta_folder / "split_stack.h").read_text()
    [size] = re.findall(r"SPLIT_STACK (\d+)", header)
    return int(size)


def _read_only_bytes(path: Path) -> int:
    with path.open("rb") as file:
        sections = list(ELFFile(file).iter_sections())
    wanted = SH_FLAGS.SHF_ALLOC | SH_FLAGS.SHF_WRITE
    return sum(s["sh_size"] for s in sections if s["sh_flags"] & wanted == SH_FLAGS.SHF_ALLOC)


def summary(rows: list[list[object]]) -> str:
    paper: list[list[object]] = [
        ["Published, Full-TEE", "about 12,000", "", "", ""],
        ["Published, split", "about 1,100", "", "", ""],
    ]
    return table(HEAD, [*rows, *paper])
