"""Split index ranges and matrices into chunks that fit in the CPU cache."""

from collections.abc import Iterator

# Values in one NumPy call: few enough for the cache, and enough that threads seldom wait for
# the global interpreter lock.
TILE_SIZE = 2**17


def split_range(length: int, max_size: int) -> list[slice]:
    """Split ``range(length)`` into slices of nearly equal size, at most ``max(max_size, 1)``."""
    if 0 < length <= max_size:
        return [slice(0, length)]
    count = -(-length // max(max_size, 1))
    return [slice(length * i // count, length * (i + 1) // count) for i in range(count)]


def generate_tiles(shape: tuple[int, ...], tile_size: int) -> Iterator[tuple[slice, slice]]:
    """Yield the (rows, columns) of wide tiles of about ``tile_size`` entries of a matrix."""
    row_count, column_count = shape
    for columns in split_range(column_count, tile_size):
        for rows in split_range(row_count, tile_size // column_count):
            yield rows, columns
