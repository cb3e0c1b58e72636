"""Random services that set, wipe and flag two keys, against a search of all their states."""

import itertools
import random
from dataclasses import dataclass

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine

ROWS, FLAGS = ("a", "b"), ("f", "g")
FIELDS = "uint8_t a[16], b[16];", "int f, g;"


def statement(rng, depth=0):
    """Mostly a key and its flag in step, so that many services are safe."""
    index = rng.randrange(2)
    row, flag = ROWS[index], FLAGS[index if rng.random() < 0.9 else 1 - index]
    fill, wipe = ("fill", row), ("wipe", row)
    choices = [[fill, ("set", flag, 1)]] * 4 + [[("set", flag, rng.choice([0, 0, 2])), wipe]] * 2
    choices += [[rng.choice([fill, wipe, ("set", flag, rng.randrange(3))])]]
    if depth < 2:
        test = rng.choice([(flag, rng.randrange(2)), ("mode", rng.randrange(3))])
        choices += [[("if", *test, statement(rng, depth + 1))]] * 3 + [
            [("if", *test, [("return",)])]
        ]
    return rng.choice(choices)


def run(body, state, mode):
    """False if it has returned."""
    for kind, *rest in body:
        if kind == "return":
            return False
        if kind == "if":
            name, value, inner = rest
            if (mode if name == "mode" else state[name]) == value and not run(inner, state, mode):
                return False
        else:
            state[rest[0]] = rest[1] if kind == "set" else int(kind == "fill")
    return True


def in_c(body, at):
    forms = {
        "fill": lambda row: f"entropy({at}{row}, 16);",
        "wipe": lambda row: f"memset({at}{row}, 0, 16);",
        "set": lambda flag, value: f"{at}{flag} = {value};",
        "return": lambda: "return;",
        "if": lambda name, value, inner: (
            f"if ({'' if name == 'mode' else at}{name} == {value}) {{ {in_c(inner, at)} }}"
        ),
    }
    return " ".join(forms[kind](*rest) for kind, *rest in body)


@dataclass
class Service:
    entries: list
    tested: list
    in_handle: bool
    persistent: list

    @classmethod
    def of(cls, seed):
        rng = random.Random(seed)
        entries = [statement(rng) + statement(rng) for _ in range(rng.randint(2, 4))]
        tested = [flag for flag in FLAGS if rng.random() < 0.9]
        in_handle = rng.random() < 0.3
        stored = [] if in_handle else rng.choice(["", "", "af", "abfg", "ag"])
        return cls(entries, tested, in_handle, list(stored))

    def leaks(self):
        start = dict.fromkeys(ROWS + FLAGS, 0)
        seen = [start]
        for state in seen:
            following = [start | {name: state[name] for name in self.persistent}]
            for body, mode in itertools.product(self.entries, range(4)):
                following.append(dict(state))
                run(body, following[-1], mode)
            for each in following:
                if each not in seen:
                    seen.append(each)
        return any(
            state["a"] != state["b"] and all(state[flag] == 1 for flag in self.tested)
            for state in seen
        )

    def write(self, folder):
        at, handle = ("s->", ", SPLIT_HANDLE state *s") if self.in_handle else ("", "")
        lines = ["#include <split.h>", "#include <stdint.h>", "#include <string.h>"]
        lines.append("SPLIT_RANDOM void entropy(uint8_t *out, size_t size);")
        if self.in_handle:
            lines.append(f"typedef struct {{ {' '.join(FIELDS)} }} state;")
            lines.append("SPLIT_ENTRY void make(SPLIT_NEW state *s) { memset(s, 0, sizeof *s); }")
        else:
            lines += [f"static {each}" for each in FIELDS]
        tests = " ".join(f"if ({at}{flag} != 1) return;" for flag in self.tested)
        lines.append(
            f'SPLIT_ENTRY void wrap(SPLIT_RELEASE("wrapped") uint8_t out[16]{handle}) {{ {tests}\n'
            f"for (int i = 0; i < 16; i++) out[i] = {at}a[i] ^ {at}b[i]; }}"
        )
        for index, body in enumerate(self.entries):
            head = f'SPLIT_ENTRY void step{index}(SPLIT_CHOSEN("any") uint8_t mode{handle})'
            lines.append(f"{head} {{ {in_c(body, at)} }}")
        (folder / "keys.c").write_text("\n".join(lines) + "\n")
        stored = (
            f"persistent {', '.join(self.persistent)}; storage rpmb;" if self.persistent else ""
        )
        (folder / "keys.split").write_text(f'service keys; sources "keys.c"; {stored}\n')
        return folder / "keys.split"


def is_refused(service, folder):
    declared = pipeline.declare(service.write(folder))
    findings = engine.analyse(declared.program, declared.interface).findings
    assert {each.rule for each in findings} <= {"secret-leak"}, findings
    return bool(findings)


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_a_service_is_refused_when_one_key_can_be_released_alone(first, tmp_path):
    services = {seed: Service.of(seed) for seed in range(first, first + 30)}
    leaking = {seed for seed, each in services.items() if each.leaks()}
    assert 5 <= len(leaking) <= 25
    refused = {seed for seed, each in services.items() if is_refused(each, tmp_path)}
    assert leaking <= refused
    # Another version may have stored a flag that this one never sets.
    assert all(services[seed].persistent for seed in refused - leaking)
