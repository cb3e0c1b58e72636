"""Puts files of a test's choice into the secure storage of a running board."""

import shutil
import uuid
from pathlib import Path

from partitioner.build import for_board

HERE = Path(__file__).parent
# Each is given the path of a file. The last two undo the latest change, if it is the directory.
HARMS = {
    "deleted": "rm {0}",
    "cut": "truncate -s 8300 {0}",
    "damaged": "for at in 20 90; do printf UU | dd of={0} bs=1 seek=$at conv=notrunc; done",
    "even counter": "printf '\\0\\0\\0\\0' | dd of={0} bs=1 seek=64 conv=notrunc",
    "odd counter": "printf '\\1\\0\\0\\0' | dd of={0} bs=1 seek=132 conv=notrunc",
}


def emptying(client: str) -> str:
    """OP-TEE keeps its directory open until it meets an error, and would not see it replaced."""
    spoil = "rm -f /data/tee/*; : > /data/tee/dirf.db"
    return f"{spoil}; {client} | grep -q CORRUPT || exit; rm -f /data/tee/*"


def _in_c(data: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + f'", {len(data)}'


def recorded(name: str) -> dict[bytes, bytes]:
    """The files of a disk that a release wrote, by their identifiers."""
    lines = (HERE / name).read_text().splitlines()
    return dict(map(bytes.fromhex, line.split()) for line in lines if not line.startswith("#"))


def build_planter(name: str, files: dict[bytes, bytes], folder: Path) -> Path:
    """A TA with the UUID `name` that writes these files, and refuses the session."""
    ta = shutil.copytree(HERE / "planter", folder / "ta")
    rows = (f"{{{_in_c(identifier)}, {_in_c(data)}}}," for identifier, data in files.items())
    (ta / "files.inc").write_text("\n".join(rows))
    (ta / "sub.mk").write_text("srcs-y += planter.c\n")
    makefile = f"BINARY = {name}\nCFG_TA_VERSION = 1\ninclude $(TA_DEV_KIT_DIR)/mk/ta_dev_kit.mk\n"
    (ta / "Makefile").write_text(makefile)
    low, middle, high = uuid.UUID(name).fields[:3]
    rest = ", ".join(map(str, uuid.UUID(name).bytes[8:]))
    defines = {"UUID": f"{{{low}, {middle}, {high}, {{{rest}}}}}", "FLAGS": 0}
    defines |= {"STACK_SIZE": 4096, "DATA_SIZE": 16384}
    header = "".join(f"#define TA_{key} {value}\n" for key, value in defines.items())
    (ta / "user_ta_header_defines.h").write_text(header)
    return for_board.build_ta(ta, name, folder)
