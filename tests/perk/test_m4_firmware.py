"""PERK on QEMU's STM32F405, with no operating system and 128 KiB of RAM."""

import json
import random
import re
import subprocess

import pytest

from partitioner.base.errors import UsageError
from services.perk.m4 import firmware

MESSAGE, ENTROPY = random.Random(1).randbytes(4096), random.Random(2).randbytes(80)
GOOD_THEN_BAD = b"\0\1"
NATIVE_BOARD = """
#include <stdio.h>
size_t board_read(void *bytes, size_t size) { return fread(bytes, 1, size, stdin); }
void board_write(const void *bytes, size_t size) { fwrite(bytes, 1, size, stdout); }
int board_main(void);
int main(void) { return board_main(); }
"""


def run(name, folder, message=MESSAGE, entropy=ENTROPY, more=()):
    done = firmware.run(firmware.build(name, folder / "perk.elf", more), message, entropy)
    assert done.static_bytes + done.stack_bytes <= firmware.RAM_BYTES
    return done


@pytest.mark.parametrize("name", firmware.SETS)
def test_a_known_answer(name, shared, tmp_path):
    record = json.loads((shared / f"vectors/perk/perk-128-{name}.json").read_text())["tests"][0]

    def joined(*fields):
        return bytes.fromhex("".join(record[field] for field in fields))

    done = run(name, tmp_path, joined("msg"), joined("pk_seed", "sk_seed", "sign_random"))
    assert done.output == joined("sk", "pk", "sig") + GOOD_THEN_BAD


@pytest.mark.parametrize("name", firmware.SETS)
def test_the_longest_message_gives_what_the_native_build_gives(name, tmp_path):
    (tmp_path / "board.c").write_text(NATIVE_BOARD)
    program = tmp_path / "native"
    sources = [*firmware.program(name, "portable"), tmp_path / "board.c"]
    subprocess.run(["gcc", "-O2", *sources, "-o", program], check=True)
    native = subprocess.check_output([program], input=firmware.request(MESSAGE, ENTROPY))
    assert native.endswith(GOOD_THEN_BAD)
    assert run(name, tmp_path).output == native


def test_the_firmware_calls_only_the_thumb_keccak(tmp_path):
    elf = firmware.build("fast-3", tmp_path / "perk.elf")
    listing = subprocess.check_output(["arm-none-eabi-objdump", "-d", elf], text=True)
    called = set(re.findall(r"<(keccak_permute\w*)>$", listing, re.MULTILINE))
    assert called == {"keccak_permute_thumb"}


def planted(folder, statements):
    """Runs fast-3 with these statements before signing."""
    (folder / "planted.c").write_text(
        "void __real_perk_sign(void *, void *, void *, unsigned);\n"
        "void __wrap_perk_sign(void *a, void *b, void *c, unsigned d)\n"
        f'{{ {statements}; __real_perk_sign(a, b, c, d); __asm__ volatile(""); }}\n'
    )
    return run("fast-3", folder, more=[folder / "planted.c", "-Wl,--wrap=perk_sign"])


def test_the_stack_may_fill_the_ram_and_no_more(tmp_path):
    def with_frame(size):
        return planted(tmp_path, f'char pad[{size}]; __asm__ volatile("" : : "r"(pad) : "memory")')

    first = with_frame(65536)
    room = 65536 + firmware.RAM_BYTES - first.static_bytes - first.stack_bytes
    full = with_frame(room - 32)
    assert full.output == first.output
    assert full.static_bytes + full.stack_bytes > firmware.RAM_BYTES - 64
    with pytest.raises(firmware.Stopped, match="outside its RAM"):
        with_frame(room + 32)


def test_the_rest_of_the_boards_ram_is_out_of_reach(tmp_path):
    with pytest.raises(firmware.Stopped, match="outside its RAM"):
        planted(tmp_path, f"*(volatile char *)(0x20000000 + {firmware.RAM_BYTES}) = 0")


def test_too_much_static_data_does_not_link(tmp_path):
    with pytest.raises(UsageError, match="static data does not fit"):
        planted(tmp_path, f"static volatile char table[{firmware.RAM_BYTES}]; table[d]++")
