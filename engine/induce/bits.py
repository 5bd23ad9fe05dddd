"""Sets of rows as Python integers: bit `i` stands for row `i`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Flags = NDArray[np.bool_]


def pack(flags: Flags) -> int:
    """Return the set of the positions that are true."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def pack_each(table: Flags) -> list[int]:
    """Return `pack` of each row of a table."""
    packed = np.packbits(np.ascontiguousarray(table), axis=1, bitorder="little")
    return [int.from_bytes(row, "little") for row in map(np.ndarray.tobytes, packed)]


def unpack(bits: int, count: int) -> Flags:
    """Return one flag for each of `count` positions."""
    raw = np.frombuffer(bits.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(raw, count=count, bitorder="little").view(np.bool_)


def full(count: int) -> int:
    """Return the set of all `count` positions."""
    return (1 << count) - 1


def lowest(bits: int) -> int:
    """Return the first position in a set that is not empty."""
    return (bits & -bits).bit_length() - 1


def members(bits: int) -> Iterator[int]:
    """Yield the positions in a set, in order."""
    while bits:
        yield lowest(bits)
        bits &= bits - 1


def words(flags: Flags) -> NDArray[np.uint64]:
    """Pack the last axis into 64-bit words, for array code."""
    packed = np.packbits(flags, axis=-1, bitorder="little")
    padded = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)
