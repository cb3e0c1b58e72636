from hypothesis import given, settings
from hypothesis import strategies as st

from partitioner.model import ranges

RANGES = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=6)


def members(each):
    return {byte for start, end in each for byte in range(start, end)}


@settings(derandomize=True, database=None, deadline=None)
@given(RANGES, RANGES)
def test_ranges_behave_as_sets(left, right):
    a, b = ranges.union(left), ranges.union(right)
    assert members(ranges.union(a, b)) == members(left) | members(right)
    assert members(ranges.common(a, b)) == members(left) & members(right)
    assert members(ranges.without(a, b)) == members(left) - members(right)
    assert ranges.size(a) == len(members(left))
