"""Packs the guest's root file system."""

import stat
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from partitioner.base import cache
from partitioner.base.digest import digest
from partitioner.base.errors import UsageError
from partitioner.base.process import call
from partitioner.board import armv7, provision
from partitioner.board.provision import CROSS_PREFIX

Files = Mapping[str, Path | bytes]  # by path in the guest
_GUEST = Path(__file__).parent / "guest"


def contents(file: Path | bytes) -> bytes:
    try:
        return file if isinstance(file, bytes) else file.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {file!s}: {error.strerror}") from error


def pack(files: Files) -> bytes:
    """The board's own files and then `files`, as a cpio archive. Every file is executable."""
    everything = {
        **provision.tree(provision.images().root),
        "/init": _GUEST / "init.sh",
        "/bin/agent": _agent(),
        **(provision.openssl() if _lacks_libcrypto(files) else {}),
        **(
            armv7.guest_files() if any(map(armv7.is_program, map(contents, files.values()))) else {}
        ),
        **files,
    }
    members: dict[PurePosixPath, tuple[int, bytes]] = {}
    for name, file in everything.items():
        path = PurePosixPath(name.lstrip("/"))
        for folder in reversed(path.parents[:-1]):
            members.setdefault(folder, (stat.S_IFDIR | 0o755, b""))
        members[path] = (stat.S_IFREG | 0o755, contents(file))
    records = [_record(str(path), *member) for path, member in members.items()]
    return b"".join([*records, _record("TRAILER!!!", 0, b"")])


def _lacks_libcrypto(files: Files) -> bool:
    """Whether a program names it, to be linked with it or to load it. Few do, and it is large."""
    name = f"{provision.LIBCRYPTO}\0".encode()
    return f"/lib/{provision.LIBCRYPTO}" not in files and any(
        data.startswith(b"\x7fELF") and name in data for data in map(contents, files.values())
    )


def _record(name: str, mode: int, data: bytes) -> bytes:
    """One member in cpio's "newc" format."""
    encoded = name.encode(errors="surrogateescape") + b"\0"
    fields = (0, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(encoded), 0)
    header = b"070701" + b"".join(b"%08x" % field for field in fields) + encoded
    return header + bytes(-len(header) % 4) + data + bytes(-len(data) % 4)


def _agent() -> Path:
    source = _GUEST / "agent.c"

    def compile_into(folder: Path) -> None:
        call([f"{CROSS_PREFIX}gcc", "-O2", "-s", source, "-o", folder / "agent"], "build the agent")

    return cache.once(cache.root() / f"agent-{digest(source)}", compile_into) / "agent"
