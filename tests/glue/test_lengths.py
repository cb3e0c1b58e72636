"""The C that checks a length agrees with exact arithmetic, for any input."""

import random
import subprocess

import pytest

from partitioner.model import lengths
from partitioner.model.lengths import Expression
from partitioner.model.program import CType

MAXIMUM = 5000
TYPES = {
    name: CType(category="integer", spelling=name, canonical=name, size=size, signed=signed)
    for name, size, signed in [
        ("lambda", 8, False),
        ("b", 4, True),
        ("c", 1, True),
        ("d", 2, False),
    ]
}
EDGES = [
    0,
    1,
    2,
    7,
    16,
    127,
    128,
    255,
    5000,
    5001,
    2**16 - 1,
    2**31 - 1,
    2**31,
    2**32 - 1,
    2**64 - 1,
]


def read(name: str) -> Expression:
    return Expression.read(name, TYPES[name])


def combine(left, operator: str, right) -> Expression:
    sides = [Expression.constant(side) if isinstance(side, int) else side for side in (left, right)]
    return Expression(operator=operator, operands=sides)


def expression(rng: random.Random, depth: int) -> Expression:
    """One that uses a parameter, as the spec's reduction leaves them."""
    if not depth:
        return read(rng.choice(list(TYPES)))
    sides = [
        expression(rng, depth - 1),
        Expression.constant(rng.choice([1, 3, 16, 70000, lengths.LIMIT])),
    ]
    if rng.random() < 0.5:
        sides[1] = expression(rng, rng.randrange(depth))
    rng.shuffle(sides)
    return combine(sides[0], rng.choice("+-*/%"), sides[1])


def test_c_and_python_agree(tmp_path):
    rng = random.Random(1)
    nodes = [expression(rng, rng.randrange(4)) for _ in range(200)]
    rows = [
        {name: rng.choice(EDGES[: rng.choice([5, 15])]) % 256**t.size for name, t in TYPES.items()}
        for _ in range(60)
    ]

    def spell(read):
        return f"v[{list(TYPES).index(read.value)}]"

    checks = "".join(
        f'printf("%ld\\n", {" || ".join(lengths.refusals(node, spell, MAXIMUM)) or 0} '
        f"? -1 : (long)({lengths.to_c(node, spell)}));\n"
        for node in nodes
    )
    calls = "".join(f"f((uint64_t[]){{{'u,'.join(map(str, row.values()))}u}});" for row in rows)
    source = tmp_path / "lengths.c"
    source.write_text(
        "#include <stdint.h>\n#include <stdio.h>\n"
        f"static void f(uint64_t *v) {{\n{checks}}}\nint main(void) {{ {calls} }}\n"
    )
    traps = ["-fsanitize=undefined,unsigned-integer-overflow", "-fsanitize-trap=all"]
    subprocess.run(["clang-19", "-w", *traps, source, "-o", tmp_path / "run"], check=True)
    printed = subprocess.check_output([tmp_path / "run"], text=True).split()

    values = (
        lengths.evaluate(n, lambda read, row=row: row[read.value]) for row in rows for n in nodes
    )
    expected = [-1 if value is None or value > MAXIMUM else value for value in values]
    assert list(map(int, printed)) == expected
    assert 0.2 < expected.count(-1) / len(expected) < 0.8


@pytest.mark.parametrize(
    ("length", "value", "expected"),
    [
        (read("c"), 127, 127),
        (read("c"), 128, None),
        (combine(combine(read("b"), "-", 16), "+", 32), 0, None),
        (combine(7, "/", read("b")), 0, None),
        (combine(read("d"), "/", 8), 17, 2),
    ],
)
def test_examples(length, value, expected):
    assert lengths.evaluate(length, lambda _: value) == expected
