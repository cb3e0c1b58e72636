"""The gate reads each of Frama-C's verdicts, and takes silence or doubt for failure."""

import random
from pathlib import Path

import pytest

from partitioner.model import wire
from partitioner.prove import cases, claims, eva, interface, labels, results

HEADING = "directory\tfile\tline\tfunction\tproperty kind\tstatus\tproperty\n"
LOG = "[wp] [Qed] Goal typed_cast_run_f_ensures_wiped : Valid\n"


def unproved(rows, log=LOG):
    table = HEADING + "".join(f"ta\tsplit_ta.c\t12\trun_f\t{row}\n" for row in rows)
    goals = interface.read_goals("commands", ["run_f"], {"run_f": 10}, table, log)
    return [goal for goal in goals if goal.verdict != "proved"]


def test_proved_goals_pass():
    rows = ["postcondition\tValid\twiped: x", "postcondition\tUnknown\treachable: x"]
    assert unproved(rows) == []


@pytest.mark.parametrize("status", ["Unknown", "Invalid", "Considered valid", "Dead", "Ignored"])
def test_any_other_status_names_invariant_entry_and_line(status):
    (goal,) = unproved([f"precondition of split_get\t{status}\tread_once: x"])
    assert (goal.invariant, goal.entry, goal.line) == ("I2", "f", 12)
    assert goal.claim == claims.WORDS["read_once"][1]


def test_an_empty_proof_fails():
    assert unproved([])
    assert unproved(["postcondition\tValid\treachable: x"])
    assert not results.collect("s", [], []).passed


def test_a_false_goal_that_stays_open_is_no_proof():
    table = HEADING + "ta\tsplit_ta.c\t12\trun_f\tpostcondition\tUnknown\treachable: x\n"
    goals = interface.read_goals("commands", ["run_f"], {"run_f": 10}, table, LOG)
    assert [goal.verdict for goal in goals] == ["unproved"]


@pytest.mark.parametrize(
    "log",
    [
        "",
        LOG + "[wp] [CVC4 1.8] Goal typed_cast_run_f_assigns : Unknown\n",
        LOG + "[wp] [Failed] Smoke-test typed_cast_run_f_wp_smoke_default_requires\n",
    ],
)
def test_a_clean_table_is_not_enough(log):
    assert unproved(["postcondition\tValid\twiped: x"], log)


def test_taint_is_read_from_both_lists():
    dump = (
        "# taint:\n Locations (data):\n a{[0..2]; [4]}; b.field[3]\n"
        " Locations (control):\n c\n ==END OF DUMP=="
    )
    assert eva.tainted(dump) == {"a", "b", "c"}
    assert eva.tainted("no dump") is None


def test_eva_is_doubted_and_its_alarms_are_found():
    log = (
        "[eva:alarm] a.c:7: Warning: \n  out of bounds write.\n"
        "[eva] a.c:9: Warning: function f: postcondition got status invalid.\n"
        "[kernel:annot:missing-spec] a.c:3: Warning: \n"
        "  Neither code nor specification for function g, generating default assigns\n"
    )
    assert [goal.line for goal in eva.alarms(log, "f")] == [7, 9]
    assert "`g`" in eva.doubt(log)


def test_shown_values_give_bounds_only_if_all_are_integers():
    shown = [(0, "{0; 3}"), (0, "[-2..8],0%2"), (1, "[0..4]"), (1, "[--..--]"), (2, "{{ &x }}")]
    log = "".join(f"[eva] a.c:1: \n  Frama_C_show_each_holds_{n}: {text}\n" for n, text in shown)
    assert eva.values(log) == {0: (-2, 8), 1: None, 2: None}


def test_the_pieces_of_a_length_cover_its_type_and_are_few():
    draw = random.Random(1)
    for size in [1, 2, 4, 8] * 50:
        longest = draw.choice([0, 255, draw.randrange(min(256**size, 2 ** draw.randrange(1, 25)))])
        pieces = cases.Length(0, size, longest).pieces
        assert [low for low, _ in pieces] == [0, *(high + 1 for _, high in pieces[:-1])]
        assert pieces[-1][1] == 256**size - 1
        assert all(low <= high for low, high in pieces)
        assert len(pieces) <= cases.EACH_LENGTH + 2


def test_only_handles_of_one_kind_that_are_only_read_may_coincide():
    def handle(kind, **more):
        return wire.Value(
            name="", form="handle", flow="handle", offset=0, size=8, kind=kind, **more
        )

    assert len(set(cases.aliases([handle("a")] * 4))) == 15  # the partitions of a set of four
    handles = [handle("a"), handle("b"), handle("a", written=True), handle("a")]
    assert cases.aliases(handles) == [(0, 1, 2, 3), (0, 1, 2, 0)]


def test_a_skipped_check_is_never_reported_as_shown():
    goal = results.Goal(invariant="I3", entry="f", claim="c", verdict="proved")
    rows = results.as_evidence(results.collect("s", [goal], ["I1", "I2", "safety"])).claims
    assert [row.status for row in rows[:4]] == ["assumed", "assumed", "proved", "assumed"]


def test_ranges_subtract_as_sets_do():
    draw = random.Random(1)

    def members(ranges):
        return {byte for start, end in ranges for byte in range(start, end)}

    for _ in range(200):
        whole, holes = ([sorted(draw.sample(range(40), 2)) for _ in range(3)] for _ in range(2))
        assert members(labels.without(whole, holes)) == members(whole) - members(holes)


def test_the_manual_lists_every_assumption():
    page = (Path(__file__).parents[2] / "docs/reference/proofs.md").read_text()
    words = " ".join(page.replace("`", "").split())
    assert [a for a in claims.ASSUMPTIONS if a not in words] == []
