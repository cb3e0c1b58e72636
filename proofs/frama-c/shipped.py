"""The safety of an ML-KEM service's TA as it is emitted, with HPKE and the cached forms.

Its kernels are too costly to follow at each call. They are checked once against kernels.h, and
every command is then checked with those contracts in their place.
"""

import re
import shutil
from collections.abc import Collection
from pathlib import Path

from partitioner.model.service import Service
from partitioner.prove import checks, eva, frama
from partitioner.prove.results import Goal, Results

HERE = Path(__file__).resolve().parent
FOLDER = "ta/src/mlkem"
UNITS = ("keccak.c", "portable_bytes.c", "portable_ntt.c", "portable_poly.c")
KERNELS = re.findall(r"^void (\w+)\(", (HERE / "kernels.h").read_text(), re.MULTILINE)
KERNEL_PRECISION = (
    "-eva-auto-loop-unroll", "256", "-eva-slevel-function",
    "poly_ntt:2000,poly_inverse_ntt:2000,poly_encode:1000,poly_decode:1000,keccak_xor:300",
)  # fmt: skip
# Their loops set memory that is read later, or advance a pointer.
UNROLLED = [
    "absorb", "sha3_absorb", "sha3_squeeze", "sample_uniform", "expand_matrix", "encode_vector",
    "decode_vector", "pke_generate", "pke_encrypt", "mlkem_check_public_key",
]  # fmt: skip
UNROLLED_IN_HPKE = ["append_text", "next_nonce"]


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
    shutil.copy(HERE / "kernels.h", space.folder / FOLDER)
    renames = "".join(f"#define {name} unused_{name}\n" for name in KERNELS)
    for path in (f"{FOLDER}/{name}" for name in UNITS):
        space.write(path, f"{renames}#line 1\n{space.read(path)}")
    contracts = '#ifdef __FRAMAC__\n#include "kernels.h"\n#endif\n'
    space.write(f"{FOLDER}/pke.c", space.read(f"{FOLDER}/pke.c") + contracts)
    unrolled = UNROLLED + UNROLLED_IN_HPKE * (space.folder / "ta/src/hpke").is_dir()
    skipped = ("interface", "secrecy")
    return checks.run(space, service, skipped=skipped, unrolled=unrolled, entries=entries)
