"""Sets of students as bit masks: bit ``i`` is set if student ``i`` is a member."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from knnlib.matching import Floats

Masks = NDArray[np.int64]

LOOKUP_BITS = 12


def make_mask(students: Iterable[int]) -> int:
    """Return the bit mask of a set of student indices."""
    return sum(1 << int(student) for student in students)


def count_pairs(masks: Masks) -> NDArray[np.int16]:
    """Return the number of pairs of members in each mask."""
    member_counts = np.bitwise_count(masks).astype(np.int16)
    return member_counts * (member_counts - 1) // 2


def sum_over_members(masks: Masks, values: Floats) -> Floats:
    """Return the sum of ``values[i]`` over the members ``i`` of each mask.

    Each chunk of `LOOKUP_BITS` bits indexes a lookup table of all subset sums of that chunk.
    """
    totals = np.zeros(len(masks))
    for start in range(0, len(values), LOOKUP_BITS):
        subset_sums = np.zeros(1)
        for value in values[start : start + LOOKUP_BITS]:
            subset_sums = np.r_[subset_sums, subset_sums + value]
        totals += subset_sums[(masks >> start) & (2**LOOKUP_BITS - 1)]
    return totals
