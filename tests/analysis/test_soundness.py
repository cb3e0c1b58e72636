"""Random services: none that the analysis accepts may break a rule when it runs."""

from collections import Counter

import pytest

from partitioner.model.analysis import RULES
from tests.analysis.soundness import sample

CHECKED = [rule for rule in RULES if rule != "unsupported"]


def unsound(outcomes, without=None):
    return [each for each in outcomes if each.fault and each.accepted(without)]


# This is one test, so that parallel workers do not each make the sample.
@pytest.mark.stress
def test_accepted_programs_break_no_rule(tmp_path, stress):
    outcomes = list(sample.outcomes(range(10_000 if stress else 400), tmp_path))
    accepted = sum(each.accepted() for each in outcomes)
    refused = sum(each.refused for each in outcomes)
    faults = Counter(each.fault for each in outcomes if each.fault)
    print(f"{len(outcomes)} programs: {accepted} accepted, {refused} refused; {dict(faults)}")

    wrong = unsound(outcomes) + [each for each in outcomes if each.verdict.crashed]
    assert not wrong, f"seeds {[each.seed for each in wrong]}, of which the first is:\n{wrong[0]}"
    assert min(accepted, refused) >= len(outcomes) / 3
    # With a rule switched off, its own oracle must catch a program that is then accepted.
    for rule in CHECKED:
        assert rule in {each.fault for each in unsound(outcomes, without=rule)}
