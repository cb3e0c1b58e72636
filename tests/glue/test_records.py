"""The header's copy of a struct has the source's layout, and its padding is known."""

import random
import subprocess

from partitioner.analyzer import frontend
from partitioner.glue import records
from partitioner.model import shapes
from partitioner.model.program import Source
from partitioner.model.target import X86_64

SCALARS = ["char", "_Bool", "short", "unsigned", "long", "long long", "float", "double", "enum e"]
COUNT = 60


def declare(rng: random.Random, number: int) -> tuple[str, list[str]]:
    """A type, and the fields in it that can be assigned a number."""
    members, assignable = [], []
    for index in range(rng.randint(1, 5)):
        name, scalar = f"f{index}", rng.choice(SCALARS)
        members.append(
            rng.choice(
                [
                    f"{scalar} {name};",
                    f"unsigned {name} : {rng.randint(1, 20)};",
                    f"int : {rng.randint(0, 9)}; unsigned char {name} : 3;",
                    f"_Alignas(16) {scalar} {name};",
                    f"struct {{ char before{index}; {scalar} {name}; }};",
                    f"{scalar} more{index}[3][2]; {scalar} {name};",
                    f"t{rng.randrange(number)} inner{index}[2]; char {name};"
                    if number
                    else f"char {name};",
                ]
            )
        )
        assignable.append(name)
    keyword = rng.choice(["struct", "struct", "struct __attribute__((packed))", "union"])
    return f"typedef {keyword} {{ {' '.join(members)} }} t{number};\n", assignable


def test_layouts(tmp_path):
    rng = random.Random(2)
    declared = [declare(rng, number) for number in range(COUNT)]
    source = tmp_path / "types.c"
    source.write_text("enum e { E };\n" + "".join(text for text, _ in declared))
    program = frontend.read([Source(str(source))], X86_64)
    types = {named.name: named.type for named in program.types}
    copies = records.Records("api", set())

    checks = []
    for number, (_, fields) in enumerate(declared):
        own, copy = f"t{number}", copies.name(types[f"t{number}"])
        checks.append(f"assert(sizeof({own}) == sizeof({copy}));")
        checks.append(f"assert(_Alignof({own}) == _Alignof({copy}));")
        for field in fields:
            checks.append(f"{{ static {own} a; static {copy} b; a.{field} = b.{field} = -1;")
            checks.append("assert(!memcmp(&a, &b, sizeof(a)));")
            for spot in shapes.padding(types[own]):
                checks.append(f"assert(!((char *)&a)[{spot.offset}]);")
                checks.append(f"assert(!((char *)&a)[{spot.offset + spot.size - 1}]);")
            checks.append("}")
    headers = "".join(
        f"#include <{name}.h>\n" for name in ("assert", "stdbool", "stdint", "string")
    )
    definitions = "".join(f"typedef {each.definition} {each.name};\n" for each in copies.defined)
    main = tmp_path / "main.c"
    body = "\n".join(checks)
    main.write_text(f'{headers}#include "types.c"\n{definitions}int main(void) {{\n{body}\n}}\n')
    subprocess.run(["clang-19", "-w", main, "-o", tmp_path / "main"], check=True)
    subprocess.run([tmp_path / "main"], check=True)
