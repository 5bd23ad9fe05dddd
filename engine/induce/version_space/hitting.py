"""Minimal hitting sets, listed lazily: MMCS (Murakami and Uno 2014)."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from induce import bits, limits

_FEW = 10  # vertices of an edge for each edge that is left


class Vertex(NamedTuple):
    """`hits` is a set of edges. A minimal set needs this vertex for one that is `only` its own:
    an edge that the next weaker vertex of the same chain would miss."""

    hits: int
    only: int


def shortest_first(
    vertices: Sequence[Vertex], edges: Sequence[int], limit: int
) -> tuple[list[tuple[int, ...]], bool]:
    """Return minimal hitting sets, small ones first, and whether these are all.

    Each of `edges` is a set of vertices. They should come smallest first.
    """
    search = _Search(vertices, edges)
    found = search.run(limit + 1, len(vertices))
    if len(found) <= limit and not search.cut:
        return found, True
    # Not all will be listed: spend a little on looking for smaller ones.
    small: list[tuple[int, ...]] = []
    search.allowance = limits.LISTING_STEPS // 50
    for size in range(_disjoint(edges), max(map(len, found), default=0)):
        small += search.run(limit, size)
        if search.cut or len(set(small)) >= limit:
            break
    return sorted(set(small + found), key=lambda chosen: (len(chosen), chosen))[:limit], False


def _disjoint(edges: Sequence[int]) -> int:
    """Count edges that share no vertex: no hitting set is smaller."""
    used = count = 0
    for edge in edges:
        if not edge & used:
            used, count = used | edge, count + 1
    return count


class _Search:
    def __init__(self, vertices: Sequence[Vertex], edges: Sequence[int]) -> None:
        self.vertices, self.edges = vertices, edges
        weight = 1 + len(edges) // 20_000 + (len(vertices) // 1_000) ** 2  # a step's cost
        self.allowance = limits.LISTING_STEPS // weight
        self.cut = False  # the allowance ran out
        self._ranked: dict[int, list[int]] = {}
        self._rank = [(-hits.bit_count(), v) for v, (hits, _) in enumerate(vertices)].__getitem__

    def run(self, limit: int, size: int) -> list[tuple[int, ...]]:
        """Return up to `limit` sets of at most `size` vertices."""
        if not self.edges:
            return [()]
        found: list[tuple[int, ...]] = []
        left = self.allowance
        stack = [self._branches((), [], bits.full(len(self.edges)), bits.full(len(self.vertices)))]
        while stack and len(found) < limit:
            if (left := left - 1) < 0:
                self.cut = True
                break
            node = next(stack[-1], None)
            if node is None:
                stack.pop()
            elif not node[2]:
                found.append(tuple(sorted(node[0])))
                left = self.allowance
            elif len(node[0]) < size:
                stack.append(self._branches(*node))
        return found

    def _ways(self, uncovered: int) -> list[int]:
        """Return the vertices of the first uncovered edge, those that hit the most first.

        Where few edges are left, it is quicker to start from the vertices that they could need.
        """
        edge = bits.lowest(uncovered)
        if uncovered.bit_count() * _FEW < self.edges[edge].bit_count():
            needed = {v for left in bits.members(uncovered) for v in self._needed[left]}
            return sorted((v for v in needed if self.vertices[v].hits >> edge & 1), key=self._rank)
        if edge not in self._ranked:
            self._ranked[edge] = sorted(bits.members(self.edges[edge]), key=self._rank)
        return self._ranked[edge]

    @cached_property
    def _needed(self) -> list[list[int]]:
        """For each edge, the vertices that have it among their `only`."""
        found: list[list[int]] = [[] for _ in self.edges]
        for vertex, (_, only) in enumerate(self.vertices):
            for edge in bits.members(only):
                found[edge].append(vertex)
        return found

    def _branches(
        self, chosen: tuple[int, ...], critical: list[int], uncovered: int, candidates: int
    ) -> Iterator[tuple[tuple[int, ...], list[int], int, int]]:
        """Hit the first uncovered edge in each way that leaves every chosen vertex needed."""
        for vertex in self._ways(uncovered):
            hits, only = self.vertices[vertex]
            if not (only := only & uncovered) or not candidates >> vertex & 1:
                continue
            candidates ^= 1 << vertex
            for edges in critical:
                if edges & hits == edges:
                    break
            else:
                misses = ~hits
                still = [edges & misses for edges in critical]
                yield (*chosen, vertex), [*still, only], uncovered & misses, candidates
