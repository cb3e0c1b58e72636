"""The safety of an ML-KEM service's TA as it is emitted, with HPKE and the cached forms.

Its kernels are too costly to follow at each call. They are checked once against kernels.h, and
every command is then checked with those contracts in their place.
"""

import re
import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path

from partitioner.model.service import Service
from partitioner.prove import checks, eva, frama, results
from partitioner.prove.results import Goal, Results

HERE = Path(__file__).resolve().parent
FOLDER = "ta/src/mlkem"
UNITS = ("../keccak/permute.c", "../keccak/state.c", "portable_ntt.c", "portable_poly.c")
KERNELS = re.findall(r"^void (\w+)\(", (HERE / "kernels.h").read_text(), re.MULTILINE)
KERNEL_PRECISION = (
    "-eva-slevel-function",
    "main:300,keccak_permute:2000,keccak_xor:300,keccak_read:300,mlkem_poly_ntt:2000,"
    "mlkem_poly_inverse_ntt:2000,mlkem_poly_dot:1000,mlkem_poly_encode:1000,mlkem_poly_decode:1000",
)  # fmt: skip
# Their loops set memory that is read later, or advance a pointer.
UNROLLED = (
    "absorb", "keccak_absorb", "keccak_squeeze", "sample_uniform", "mlkem_expand_matrix",
    "mlkem_encode_vector", "mlkem_decode_vector", "mlkem_pke_generate", "mlkem_pke_encrypt",
    "append_text", "next_nonce",
)  # fmt: skip
ASSUMPTION = (
    "ML-KEM's kernels write only what proofs/frama-c/kernels.h says. The rest of each contract "
    "there is checked."
)
# Each fault's file, the text that it changes, and the command that must show it.
FAULTS = {
    "a kernel that reads past its table": ("keccak/permute.c", "round < 24", "round < 25", None),
    "a cached vector that ends outside its slot": (
        "mlkem/mlkem.c", "(void *)split_key_cache->s;", "(void *)&split_key_cache->s_ready;",
        "decaps",
    ),
}  # fmt: skip


def check_kernels(space: frama.Workspace) -> list[Goal]:
    for name in ("kernels.h", "kernels.c"):
        shutil.copy(HERE / name, space.folder / FOLDER)
    files = [f"{FOLDER}/{name}" for name in ("kernels.c", *UNITS)]
    ended, log = space.run("kernels", [*files, *eva.OPTIONS, *eva.AS_BUILT, *KERNEL_PRECISION])
    doubt = eva.doubt(log) if ended else frama.complaint(log)
    goal = Goal(
        invariant="safety",
        entry="kernels",
        file=files[0],
        claim=doubt or "each kernel keeps its contract, and has no runtime error",
        method="Eva",
        verdict="proved" if "Frama_C_show_each_end:" in log and not doubt else "unproved",
    )
    return eva.alarms(log, "kernels") or [goal]


def check_commands(
    space: frama.Workspace, service: Service, entries: Collection[str] = ()
) -> Results:
    """It renames the kernels in `space`, so that their callers find only the contracts."""
    defined = (f.name for f in space.program(space.service.ta.service).functions if f.defined)
    unrolled = [name for name in defined if name.removesuffix("_cached") in UNROLLED]
    shutil.copy(HERE / "kernels.h", space.folder / FOLDER)
    renames = "".join(f"#define {name} unused_{name}\n" for name in KERNELS)
    for path in (f"{FOLDER}/{name}" for name in UNITS):
        space.write(path, f"{renames}#line 1\n{space.read(path)}")
    contracts = '#ifdef __FRAMAC__\n#include "kernels.h"\n#endif\n'
    space.write(f"{FOLDER}/pke.c", space.read(f"{FOLDER}/pke.c") + contracts)
    skipped = ("interface", "secrecy")
    return checks.run(space, service, skipped=skipped, unrolled=unrolled, entries=entries)


def add_safety(found: Results, service: Service, generated: Path) -> None:
    """Puts this check in the place of the one that `found` skipped."""
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        space = frama.Workspace(generated, Path(scratch))
        parts = [results.collect("", check_kernels(space), []), check_commands(space, service)]
    for part in parts:
        found.proved += part.proved
        found.unproved += part.unproved
        found.alarms += part.alarms
    found.proved_by_invariant["safety"] = sum(part.proved for part in parts)
    found.skipped.remove("safety")
    found.assumptions.append(ASSUMPTION)


def is_caught(service: Service, generated: Path, fault: str) -> bool:
    file, old, new, command = FAULTS[fault]
    with tempfile.TemporaryDirectory(prefix="partitioner-") as scratch:
        space = frama.Workspace(generated, Path(scratch))
        path = f"ta/src/{file}"
        space.write(path, space.read(path).replace(old, new))
        found = (
            check_commands(space, service, [command]).alarms if command else check_kernels(space)
        )
    return any(goal.verdict == "alarm" for goal in found)
