"""partitioner/libc gives what glibc gives, on seeded random arguments."""

import ctypes
import random
import subprocess

import pytest

from partitioner.analyzer import libc
from partitioner.base import llvm

ROUNDS = 3000
GLIBC = ctypes.CDLL("libc.so.6")


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    path = tmp_path_factory.mktemp("libc") / "libc.so"
    command = [llvm.CLANG, "-shared", "-fPIC", "-fwrapv", "-Wall", "-Wextra", "-Werror", "-o", path]
    text = libc.as_one_unit() + "void trace_ext_puts(const char *line) { (void)line; }\n"
    subprocess.run([*command, "-x", "c", "-"], input=text, text=True, check=True)
    return ctypes.CDLL(str(path))


def both(ours, name, result=ctypes.c_int):
    for function in (ours[libc.PREFIX + name], GLIBC[name]):
        function.restype = result
        yield function


def text(chance, letters, most=6):
    return bytes(chance.choices(letters, k=chance.randrange(most + 1)))


def conversion(chance):
    """A format for one value, and its arguments."""
    letter = chance.choice("diuoxXcs")
    width, precision = chance.choice(["", "1", "7", "*"]), chance.choice(["", ".", ".3", ".*"])
    flags, size = text(chance, b"-0+ #", 3).decode(), chance.choice(["", "hh", "h", "l", "ll", "z"])
    value = ctypes.c_int64(chance.choice([0, 1, -1, 255, -(2**63), chance.getrandbits(63)]))
    if letter in "cs":
        flags, size, precision = "-" * ("-" in flags), "", precision * (letter == "s")
        value = text(chance, b"abc") if letter == "s" else chance.randrange(1, 256)
    stars = [chance.randrange(-9, 10) for _ in range((width + precision).count("*"))]
    return f"%{flags}{width}{precision}{size}{letter}", [*stars, value]


def test_formats(ours):
    chance = random.Random(1)
    for _ in range(ROUNDS):
        (first, some), (second, more) = conversion(chance), conversion(chance)
        form, size = f"a{first}%%{second}".encode(), ctypes.c_size_t(chance.randrange(64))
        buffers = [ctypes.create_string_buffer(b"?" * 64) for _ in "ab"]
        pairs = zip(both(ours, "snprintf"), buffers, strict=True)
        mine, theirs = ((each(out, size, form, *some, *more), out.raw) for each, out in pairs)
        assert mine == theirs, (form, some, more)


@pytest.mark.parametrize("name", ["strtol", "strtoll", "strtoul", "strtoull"])
def test_numbers(ours, name):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        start = text(chance, b" -+0xX", 3)
        digits = chance.choice(
            [text(chance, b"0179afZ", 24), b"%d" % (2**63 + chance.randrange(-2, 2))]
        )
        given, base = ctypes.create_string_buffer(start + digits), chance.choice([0, 2, 10, 16, 36])
        ends = [ctypes.c_void_p() for _ in "ab"]
        pairs = zip(both(ours, name, ctypes.c_int64), ends, strict=True)
        mine, theirs = ((each(given, ctypes.byref(end), base), end.value) for each, end in pairs)
        assert mine == theirs, (given.value, base)


def test_characters(ours):
    names = [name for name, each in libc.definitions().items() if "ctype.h" in each.headers]
    assert len(names) > 10
    for name in names:
        meaning = bool if name.startswith("is") else int
        mine, theirs = ([meaning(each(c)) for c in range(-1, 256)] for each in both(ours, name))
        assert mine == theirs, name


@pytest.mark.parametrize(
    "name",
    [
        "stpcpy",
        "strcasecmp",
        "strcat",
        "strcspn",
        "strncasecmp",
        "strncat",
        "strpbrk",
        "strspn",
        "strstr",
    ],
)
def test_strings(ours, name):
    chance = random.Random(name)
    orders = name.endswith("cmp")
    for _ in range(ROUNDS):
        first, second, most = (
            text(chance, b"abAB\xe9"),
            text(chance, b"abAB", 3),
            chance.randrange(5),
        )
        left, found = ctypes.create_string_buffer(16), []
        for each in both(ours, name, ctypes.c_int if orders else ctypes.c_size_t):
            left.raw = (first + b"\0").ljust(16, b"?")
            result = each(left, second, ctypes.c_size_t(most))
            found.append(((result > 0) - (result < 0) if orders else result, left.raw))
        assert found[0] == found[1], (first, second, most)
