"""Functions of one small integer get their exact range: no less, and no more."""

import random

import pytest

from partitioner import pipeline
from partitioner.analyzer import engine

OPERATIONS = {
    "({} & {})": lambda a, b: a & b,
    "({} | {})": lambda a, b: a | b,
    "(({} ^ 5) + {})": lambda a, b: (a ^ 5) + b,
    "({} - {})": lambda a, b: a - b,
    "(int8_t)({} * {})": lambda a, b: (a * b + 128) % 256 - 128,
    "({} >> ({} & 3))": lambda a, b: a >> (b & 3),
    "(({} < {}) << 2)": lambda a, b: (a < b) << 2,
}

WINDOWS = """
struct recoder { int16_t at; int8_t digit; };

static int bit(const uint8_t scalar[4], int i) { return i < 0 ? 0 : scalar[i >> 3] >> (i & 7) & 1; }

static void next_digit(struct recoder *r, const uint8_t scalar[4], int top)
{
	int width = top < 4 ? top + 1 : 5, value = bit(scalar, top - width);

	for (int i = 0; i < width - 1; i++)
		value += bit(scalar, top - width + 1 + i) << i;
	value -= bit(scalar, top) << (width - 1);
	int lowest = value & -value;
	int zeros = !!(lowest & 0x0a) + 2 * !!(lowest & 0x0c) + 4 * !!(lowest & 0x10);

	r->digit = (int8_t)(value >> zeros);
	r->at = (int16_t)top;
}

SPLIT_ENTRY void odd_multiples(SPLIT_OUT int *sum, SPLIT_IN const uint8_t scalar[4], int steps)
{
	static const int table[POINTS] = {1};
	struct recoder r = {-1, -1};

	*sum = 0;
	for (int i = 0; i < steps; i++) {
		if (i & 1)
			next_digit(&r, scalar, i & 31);
		if (r.digit > 0)
			*sum += table[r.digit / 2];
	}
}
"""


def findings_in(folder, text):
    source = folder / "small.c"
    source.write_text(f"#include <split.h>\n#include <stdint.h>\n{text}")
    declared = pipeline.declare(source)
    return engine.analyse(declared.program, declared.interface).findings


def refused(folder, text):
    findings = findings_in(folder, text)
    assert {finding.rule for finding in findings} <= {"out-of-bounds"}
    return {finding.entry for finding in findings}


def expression(rng, values, depth):
    """Its text, and its value for each of `values`."""
    if not depth:
        return "v", values
    pattern, operation = rng.choice(list(OPERATIONS.items()))
    (left, a), (right, b) = (expression(rng, values, rng.randrange(depth)) for _ in range(2))
    return pattern.format(left, right), list(map(operation, a, b))


def test_a_table_that_just_fits_is_accepted_and_one_less_is_not(tmp_path):
    rng, lines, short = random.Random(1), [], set()
    while len(short) < 24:
        low = rng.randrange(-40, 20)
        high = low + rng.randrange(1, 60)
        text, values = expression(rng, list(range(low, high + 1)), 4)
        least, most = min(values), max(values)
        if least == most:
            continue
        number = len(lines)
        cut = rng.choice([(least + 1, most), (least, most - 1)])
        for name, (first, last) in ((f"fits{number}", (least, most)), (f"short{number}", cut)):
            table = f"int v = n + {low}, t[{last - first + 1}] = {{1}};"
            read = f"*out = n > {high - low} ? 0 : t[{text} - ({first})];"
            head = f"SPLIT_ENTRY void {name}(SPLIT_OUT int *out, uint8_t n)"
            lines.append(f"{head} {{ {table} {read} }}")
        short.add(f"short{number}")
    assert refused(tmp_path, "\n".join(lines)) == short


@pytest.mark.parametrize(("points", "entries"), [(8, set()), (7, {"odd_multiples"})])
def test_the_digits_of_a_signed_window_are_odd(tmp_path, points, entries):
    assert refused(tmp_path, WINDOWS.replace("POINTS", str(points))) == entries


def test_a_short_loop_leaves_its_sum_bounded(tmp_path):
    entry = """SPLIT_ENTRY void {}(SPLIT_OUT int *out, uint8_t n) {{ int t[{}] = {{1}}, v = 0;
        for (int i = 0; i < (n & 3); i++) v = 2 * v + 1; *out = t[v]; }}\n"""
    assert refused(tmp_path, entry.format("fits", 8) + entry.format("too_short", 7)) == {
        "too_short"
    }


def test_a_leak_in_another_entry_brings_no_false_overrun(tmp_path):
    leak = """SPLIT_ENTRY void leak(SPLIT_OUT int *out, SPLIT_SECRET SPLIT_CHOSEN("any") int key)
        { *out = key; }"""
    findings = findings_in(tmp_path, WINDOWS.replace("POINTS", "8") + leak)
    assert [(each.rule, each.entry) for each in findings] == [("secret-leak", "leak")]
