"""Makes the profiler's last call again on QEMU's Cortex-M4 board, and has QEMU count it.

Only the memory and the arguments come from the profiler. The call must not need the TEE's core.
"""

import json
import subprocess
from collections import Counter
from pathlib import Path

from partitioner import commands
from partitioner.ct.compilers import Cell
from partitioner.emulator import machine

BOARD_RAM = 0x2100_0000
STARTER = """
static void start(void)
{
    register unsigned request __asm__("r0"), reason __asm__("r1");

    *(volatile unsigned *)0xe000ed88 = 0xf << 20; /* switches the floating-point unit on */
    ((void (*)())ADDRESS)(ARGUMENTS);
    request = 0x18, reason = 0x20026; /* semihosting: exit with success */
    __asm__ volatile("bkpt 0xab" : : "r"(request), "r"(reason));
}
__attribute__((section(".vectors"), used)) void *const vectors[] = {(void *)0x20400000, start};
"""


def both_counts(monkeypatch, capsys, folder: Path, entry: str, *arguments) -> tuple[dict, dict]:
    """Instructions by function: as `partitioner profile` reports them, and as QEMU does."""
    last, call = [], machine.Machine.call

    def recorded(self, name, *words):
        code = self.image.start, self.read(self.image.start, len(self.image.memory))
        last[:] = self.image, name, words, [code, self.snapshot().memory[-1]]
        return call(self, name, *words)

    monkeypatch.setattr(machine, "_ARENA", BOARD_RAM)
    monkeypatch.setattr(machine.Machine, "call", recorded)
    options = ["--target", "cortex-m4", "--symbols", "--cold", "--format", "json", "--entry", entry]
    assert commands.main(["profile", "--host", *map(str, arguments), *options]) == 0
    functions = json.loads(capsys.readouterr().out)["entries"][entry]["functions"]
    return {f["name"]: f["own"] for f in functions}, _replay(folder, *last)


def _replay(folder, image, name, words, memory) -> dict:
    starter, plugin, log = folder / "starter.elf", folder / "counter.so", folder / "counts"
    source = Path(__file__).with_name("qemu_counter.c")
    subprocess.run(["gcc", "-O2", "-shared", "-fPIC", source, "-o", plugin], check=True)
    subprocess.run(
        [*Cell("cortex-m4").command, "-nostdlib", "-xc", "-", "-o", starter,
         "-Wl,--section-start=.vectors=0,-Ttext=0x400,--entry=0,-n",
         f"-DADDRESS={image.symbol(name).address | 1}",
         f"-DARGUMENTS={','.join(f'{word}U' for word in words)}"],
        input=STARTER, text=True, check=True,
    )  # fmt: skip
    loaders = []
    for address, data in memory:
        (folder / f"{address}.bin").write_bytes(data)
        loaders += ["-device", f"loader,file={address}.bin,addr={address},force-raw=on"]
    subprocess.run(
        ["qemu-system-arm", "-M", "mps2-an386", "-nodefaults", "-display", "none", "-semihosting",
         "-kernel", starter, *loaders, "-plugin", f"./{plugin.name}", "-d", "plugin", "-D", log],
        cwd=folder, check=True, capture_output=True, timeout=600,
    )  # fmt: skip
    counts = Counter()
    for line in log.read_text().splitlines():
        address, count = map(int, line.split())
        if address >= image.start:
            counts[image.function_at(address).name.split(".")[0]] += count
    return dict(counts)
