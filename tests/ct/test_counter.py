"""The profiler's counts, against single steps and against known code."""

from xml.etree import ElementTree

import pytest
from unicorn import UC_HOOK_CODE

from partitioner.ct.compilers import Cell, build
from partitioner.emulator.listing import Listing
from partitioner.emulator.machine import Machine
from partitioner.profile import flame
from partitioner.profile.counter import Counter

SOURCE = """
#define APART __attribute__((noinline))
volatile int sink;
APART void leaf(int n) { while (n--) sink = n; }
APART void tail(int n) { sink = 1; leaf(n); }
static inline __attribute__((always_inline)) void inlined(int n) { sink = 2; leaf(n); sink = 3; }
APART void nest(int n) { if (n) nest(n - 1); sink = n; }
APART void deep(void) { volatile char frame[5000]; frame[sink] = 0; }
void top(void) { tail(1000); inlined(3000); nest(3); deep(); sink = 0; }
"""


@pytest.fixture(scope="module", params=[Cell("aarch64"), Cell("x86-64", "clang", "O1")], ids=str)
def listing(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("counter")
    (folder / "a.c").write_text(SOURCE)
    return Listing(build(request.param, [folder / "a.c"], folder))


def count(listing, **options):
    machine = Machine(listing.image)
    return Counter(machine, listing, **options).count(lambda: machine.call("top"))


def test_total_equals_single_steps(listing):
    machine, steps = Machine(listing.image), []
    machine.uc.hook_add(UC_HOOK_CODE, lambda *_: steps.append(1))
    machine.call("top")
    counted = count(listing)
    assert counted.instructions == sum(counted.stacks.values()) == len(steps)


def test_stacks_follow_tail_calls_inlining_and_recursion(listing):
    stacks = count(listing).stacks
    ratio = stacks["top", "inlined", "leaf"] / stacks["top", "tail", "leaf"]
    assert ratio == pytest.approx(3, rel=0.01)
    assert stacks["top", "deep"] > 0
    assert max(map(len, stacks)) == 5
    assert not any("inlined" in stack for stack in count(listing, inlined=False).stacks)


def test_stack_use_is_measured(listing):
    assert 5000 <= count(listing).stack_bytes < 5200


def test_sampling_takes_one_instruction_in_each_period(listing):
    sampled = count(listing, period=97)
    assert sum(sampled.samples.values()) == sampled.instructions // 97
    assert sampled.samples.most_common(1)[0][0] == ("top", "inlined", "leaf")


def test_flame_graph_keeps_names_as_text():
    svg = flame.draw("<&>", "instructions", {("a<b>",): 1, ("a<b>", "c"): 3})
    titles = [e.text for e in ElementTree.fromstring(svg).iter() if e.tag.endswith("title")]
    assert titles == ["a<b>: 4 instructions, 100.00%", "c: 3 instructions, 75.00%"]
