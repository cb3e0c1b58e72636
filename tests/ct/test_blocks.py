"""Lengths that the scenario sets always satisfy the TA's checks."""

from hypothesis import given, settings
from hypothesis import strategies as st

from partitioner.emulator.blocks import Block
from partitioner.model.lengths import Expression
from partitioner.model.wire import Operation, Spot, Value


def operation(scale, extra, maximum):
    def node(operator, left, number):
        right = Expression(operator="number", number=number)
        return Expression(operator=operator, operands=[left, right])

    count = Expression(operator="read", value="count", size=8, number=2**31 - 1)
    values = [
        Value(name="count", form="integer", flow="in", offset=16, size=8),
        Value(name="text", form="bytes", flow="in", offset=32, size=maximum,
              length=node("+", node("*", count, scale), extra)),
    ]  # fmt: skip
    return Operation(name="f", function="f", size=32 + maximum, fixed_size=32, values=values)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(1, 16), st.integers(0, 64), st.integers(0, 300), st.integers(0, 6000))
def test_fitted_length_is_valid_and_exact_where_it_can_be(scale, extra, room, wanted):
    op = operation(scale, extra, extra + scale * room)
    block = Block(op)
    block.fit({"text": wanted})
    assert block.lengths_are_valid
    if extra <= wanted <= op.values[1].size and (wanted - extra) % scale == 0:
        assert len(block.get(op.values[1])) == wanted


def test_booleans_stay_zero_or_one():
    pairs = Value(
        name="p", form="bytes", flow="in", offset=0, size=4, element=2, bools=[Spot(1, 1)]
    )
    block = Block(Operation(name="f", function="f", size=4, fixed_size=4, values=[pairs]))
    block.put(pairs, b"\xff" * 4)
    assert block.get(pairs) == b"\xff\x01\xff\x01"
