"""Sets of bytes, as sorted ranges that neither overlap nor touch."""

from collections.abc import Iterable

ByteRange = tuple[int, int]  # start, end (exclusive)
Ranges = tuple[ByteRange, ...]


def merged(ranges: Iterable[ByteRange]) -> list[ByteRange]:
    merged: list[ByteRange] = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        elif start < end:
            merged.append((start, end))
    return merged


def union(*sets: Iterable[ByteRange]) -> Ranges:
    return tuple(merged(each for ranges in sets for each in ranges))


def common(left: Ranges, right: Ranges) -> Ranges:
    found = []
    i = j = 0
    while i < len(left) and j < len(right):
        start, end = max(left[i][0], right[j][0]), min(left[i][1], right[j][1])
        if start < end:
            found.append((start, end))
        if left[i][1] < right[j][1]:
            i += 1
        else:
            j += 1
    return tuple(found)


def without(ranges: Ranges, removed: Ranges) -> Ranges:
    if not ranges:
        return ()
    starts = [0, *(end for _, end in removed)]
    ends = [*(start for start, _ in removed), ranges[-1][1]]
    return common(ranges, union(zip(starts, ends, strict=True)))


def size(ranges: Ranges) -> int:
    return sum(end - start for start, end in ranges)


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment
