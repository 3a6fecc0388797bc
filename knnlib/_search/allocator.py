"""Let glibc reuse the temporary arrays of a search. docs/speed.md gives the measured effect."""

import sys
from functools import cache

import numpy as np


@cache
def raise_mmap_threshold() -> None:
    """Allocate and free one 30 MiB block, once in a process.

    By default, glibc returns each large freed block to the kernel, so every temporary array costs
    new page faults. Freeing a block raises that threshold to the block's size (see
    M_MMAP_THRESHOLD in ``man mallopt``). The block is never written, so it uses no memory.
    """
    if sys.platform == "linux":
        np.empty(30 * 2**20, np.uint8)
