"""Debian 13's curl, nginx and mosquitto for the board, unmodified."""

import re
import subprocess
import tempfile
from pathlib import Path

from partitioner.base import cache
from partitioner.board import provision
from partitioner.board.debian import RELEASE, Archive

PACKAGES = ["curl", "nginx", "mosquitto", "mosquitto-clients"]
PROGRAMS = ["bin/curl", "sbin/nginx", "sbin/mosquitto", "bin/mosquitto_pub", "bin/mosquitto_sub"]


def _needed(file: Path) -> list[str]:
    dump = subprocess.check_output([f"{provision.CROSS_PREFIX}readelf", "-d", file], text=True)
    return re.findall(r"\(NEEDED\).*\[(.+)\]", dump)


def _fill(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        archive, tree = Archive(Path(scratch, "apt")), Path(scratch, "tree")
        archive.unpack(archive.with_dependencies(PACKAGES), tree)
        waiting = [tree / "usr" / program for program in PROGRAMS]
        provision.copy(folder / "bin", *waiting)
        while waiting:
            for name in _needed(waiting.pop()):
                if not (folder / "lib" / name).exists():
                    waiting.append(tree / "usr/lib/aarch64-linux-gnu" / name)
                    provision.copy(folder / "lib", waiting[-1])


def files() -> dict[str, Path]:
    """The board's own libraries stay, since its other programs were built for them."""
    found = provision.tree(cache.once(cache.root() / f"{RELEASE}-tls-programs", _fill))
    own = provision.tree(provision.images().root)
    return {path: file for path, file in found.items() if path not in own} | provision.openssl()
