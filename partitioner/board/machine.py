"""Boots the board under QEMU and runs commands on it."""

import json
import shlex
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, Self

from partitioner.base.errors import UsageError
from partitioner.base.process import call, require
from partitioner.board import firmware, initramfs, kinds, provision, ram
from partitioner.board.channel import BoardError, Channel, Process, Result, Sink
from partitioner.board.initramfs import Files

TA_FOLDER = "/lib/optee_armtz"
INSTRUCTIONS_PER_TICK = 16  # of CNTVCT_EL0, on a board that is counting

_MEMORY_MIB = 512
_INITRAMFS_ADDRESS = 0x4C000000
_INITRAMFS_LIMIT = 128 * 2**20
_DISK_SIZE = 64 * 2**20
_KERNEL_OPTIONS = (
    "console=ttyAMA0 quiet panic=-1 cryptomgr.notests "
    "initcall_blacklist=jent_mod_init,init_kprobe_trace"  # slow to start, and not used
)
_COUNTING = ["-icount", "shift=0,sleep=off", "-seed", "1", "-rtc", "base=2025-01-01,clock=vm"]


class Board:
    """A running board. Use it in a `with` block, or call `cut_power` when done.

    `tas` are signed TAs, and `files` maps paths in the guest to what they hold. `disk` is an
    image, made if it is missing, that keeps secure storage between boots. With `counting`,
    the guest's clock advances with executed instructions, and its random numbers repeat.
    `kind` is what `--board` takes.
    """

    def __init__(
        self,
        *,
        tas: Iterable[Path] = (),
        files: Files | None = None,
        cpus: int = 1,
        disk: Path | None = None,
        counting: bool = False,
        kind: str = kinds.DEFAULT,
        timeout: float | None = 300,
    ) -> None:
        guest_files = {**{f"{TA_FOLDER}/{ta.name}": ta for ta in tas}, **(files or {})}
        options = ["-smp", str(cpus), *(_COUNTING if counting else [])]
        self._disk = disk
        if disk:
            guest_files["/board/disk"] = b""
            options += _attach(disk)
        self._cleanup = ExitStack()
        try:
            self._boot(kind, initramfs.pack(guest_files), options)
            self._channel.wait_for_boot(timeout)
        except BaseException:
            self.cut_power()
            raise

    def _boot(self, kind: str, root: bytes, options: list[str]) -> None:
        if len(root) > _INITRAMFS_LIMIT:
            raise UsageError(f"the board takes at most {_INITRAMFS_LIMIT >> 20} MiB of files")
        images = provision.images()
        scratch = tempfile.TemporaryDirectory(prefix="partitioner-board-")
        self._folder = Path(self._cleanup.enter_context(scratch))
        (self._folder / "root.cpio").write_bytes(root)
        (self._folder / "Image").symlink_to(images.kernel)
        (self._folder / "flash.bin").symlink_to(kinds.flash_image(kind))
        agent, agent_end = socket.socketpair()
        monitor, monitor_end = socket.socketpair()
        self._cleanup.enter_context(agent)
        self._cleanup.enter_context(monitor)
        self._monitor = monitor
        self._monitor_replies = self._cleanup.enter_context(monitor.makefile("rb"))
        self._monitor_greeted = False
        # fmt: off
        command = [
            # setpriv has the kernel end QEMU if this process is killed.
            require("setpriv"), "--pdeathsig", "KILL", require("qemu-system-aarch64"),
            "-M", "virt,secure=on,gic-version=3", "-cpu", kinds.KINDS[kind].cpu,
            "-m", str(_MEMORY_MIB),
            "-nodefaults", "-display", "none", "-no-reboot", "-bios", "flash.bin",
            "-serial", "file:normal.log", "-serial", "file:secure.log",
            "-device", f"loader,file=Image,addr={firmware.KERNEL_ADDRESS:#x},force-raw=on",
            "-device", f"loader,file=root.cpio,addr={_INITRAMFS_ADDRESS:#x},force-raw=on",
            # QEMU takes -append only with a -kernel, which the firmware never reads.
            "-kernel", "flash.bin",
            "-append", f"{_KERNEL_OPTIONS} initrdmem={_INITRAMFS_ADDRESS:#x},{len(root)}",
            "-chardev", f"socket,id=agent,fd={agent_end.fileno()}",
            "-device", "virtio-serial-pci,max_ports=2,ioeventfd=off",
            "-device", "virtserialport,chardev=agent,nr=1",
            "-chardev", f"socket,id=monitor,fd={monitor_end.fileno()}",
            "-mon", "chardev=monitor,mode=control",
            *options,
        ]
        # fmt: on
        with agent_end, monitor_end, (self._folder / "qemu.log").open("wb") as log:
            self._qemu = subprocess.Popen(
                command,
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=(agent_end.fileno(), monitor_end.fileno()),
                start_new_session=True,
            )
        self._cleanup.callback(self._qemu.wait)
        self._cleanup.callback(self._qemu.kill)
        self._channel = Channel(agent, self._last_words)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.cut_power()

    def start(
        self,
        command: str | Sequence[str],
        *,
        user: int = 0,
        stdout: Sink | None = None,
        stderr: Sink | None = None,
    ) -> Process:
        """Start a shell script, or a list of arguments, in /tmp. `user` is its uid and gid."""
        script = command if isinstance(command, str) else f"exec {shlex.join(command)}"
        return Process(self._channel, script, user, stdout, stderr)

    def run(
        self,
        command: str | Sequence[str],
        *,
        stdin: bytes = b"",
        user: int = 0,
        timeout: float | None = 120,
    ) -> Result:
        """Run a command to its end. Past `timeout` it is killed, and BoardTimeout is raised."""
        mark = (self._folder / "secure.log").stat().st_size
        process = self.start(command, user=user)

        def feed() -> None:
            process.write(stdin)
            process.close_stdin()

        threading.Thread(target=feed, daemon=True).start()
        status = process.wait(timeout)
        console = self._log("secure.log", mark)
        return Result(status, bytes(process.stdout), bytes(process.stderr), console)

    def put(self, path: str, file: Path | bytes) -> None:
        """Write an executable file in the guest, even over a program that is running."""
        folder, name = shlex.quote(str(PurePosixPath(path).parent)), shlex.quote(path)
        script = f"mkdir -p {folder} && rm -f {name} && cat >{name} && chmod 755 {name}"
        self.run(script, stdin=initramfs.contents(file)).check()

    def get(self, path: str) -> bytes:
        return self.run(["cat", "--", path]).check()

    def install(self, ta: Path) -> None:
        self.put(f"{TA_FOLDER}/{ta.name}", ta)

    def secure_console(self) -> str:
        return self._log("secure.log")

    def dump_ram(self) -> ram.Ram:
        """Both worlds' RAM at one moment. The guest then goes on."""
        self._ask("stop")
        self._ask("migrate-set-parameters", **{"max-bandwidth": 2**40})
        self._ask("migrate", uri="exec:cat > ram.draft && mv ram.draft ram")
        dump = self._folder / "ram"
        while (status := self._ask("query-migrate")["status"]) != "completed" or not dump.exists():
            if status == "failed":
                raise BoardError("QEMU could not dump the board's memory")
            time.sleep(0.05)
        self._ask("cont")
        stream = dump.read_bytes()
        dump.unlink()
        return ram.parse(stream)

    def copy_disk(self, copy: Path) -> None:
        """The disk as a power cut at this moment would leave it. The guest then goes on."""
        if self._disk is None:
            raise UsageError("this board has no disk")
        self._ask("stop")
        call(["cp", "--sparse=always", "--", self._disk, copy], "copy the board's disk")
        self._ask("cont")

    def power_off(self) -> None:
        """Write what the guest holds for the disk, then stop."""
        self.run("sync").check()
        self.cut_power()

    def cut_power(self) -> None:
        """Stop at once. What the guest has not yet written to the disk is lost."""
        self._cleanup.close()

    def _ask(self, command: str, **arguments: object) -> Any:
        """One command of QEMU's machine protocol."""
        if not self._monitor_greeted:
            self._monitor_greeted = True
            self._ask("qmp_capabilities")
        with suppress(OSError):
            self._monitor.sendall(json.dumps({"execute": command, "arguments": arguments}).encode())
            for reply in map(json.loads, self._monitor_replies):
                if "error" in reply:
                    raise BoardError(f"QEMU refused `{command}`: {reply['error']['desc']}")
                if "return" in reply:
                    return reply["return"]
        raise BoardError(f"the board stopped\n{self._last_words()}")

    def _log(self, name: str, start: int = 0) -> str:
        with suppress(FileNotFoundError), (self._folder / name).open("rb") as log:
            log.seek(start)
            return log.read().decode(errors="replace").replace("\r", "")
        return ""

    def _last_words(self) -> str:
        titles = {"qemu.log": "QEMU", "normal.log": "Linux", "secure.log": "OP-TEE"}
        return "\n".join(
            f"  {title}: {line}"
            for name, title in titles.items()
            for line in self._log(name).splitlines()[-25:]
            if not line.startswith(("D/", "NOTICE:"))
        )


def run_script(
    script: str,
    *,
    tas: Iterable[Path] = (),
    files: Files | None = None,
    stdin: bytes = b"",
    cpus: int = 1,
    disk: Path | None = None,
    counting: bool = False,
    kind: str = kinds.DEFAULT,
    timeout: float | None = 600,
) -> Result:
    """Boot, run a shell script and stop.

    Nothing reaches the guest while the script runs, so with `counting` the run repeats exactly.
    """
    # The wait is in the guest's time, and lets the work that follows a boot finish.
    settle = "sleep 10\n" if counting else ""
    own = {"/board/script": (settle + script).encode(), "/board/stdin": stdin}
    with Board(
        tas=tas,
        files={**(files or {}), **own},
        cpus=cpus,
        disk=disk,
        counting=counting,
        kind=kind,
        timeout=timeout,
    ) as board:
        result = board.run("sync; cd /board; cat stdout; cat stderr >&2; exit $(cat status)")
        return replace(result, secure_console=board.secure_console())


def _attach(disk: Path) -> list[str]:
    disk = disk.absolute()
    if not disk.exists():
        draft = disk.with_name(f".{disk.name}.draft")
        size = f"{_DISK_SIZE >> 10}k"
        call(["mke2fs", "-q", "-F", "-t", "ext4", draft, size], f"make the disk {disk}")
        draft.rename(disk)
    if not _is_ext4(disk):
        raise UsageError(f"{disk} is not a disk image of the board: name a new file to make one")
    drive = {"driver": "file", "node-name": "disk", "filename": str(disk)}
    return ["-blockdev", json.dumps(drive), "-device", "virtio-blk-pci,drive=disk"]


def _is_ext4(disk: Path) -> bool:
    with suppress(OSError), disk.open("rb") as image:
        image.seek(0x438)
        return image.read(2) == b"\x53\xef"
    return False
