"""Lays a partial order out in rows, with few crossings (Sugiyama, Tagawa and Toda 1981)."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple


class Layers(NamedTuple):
    """Nodes by row, and each edge as the nodes that it passes through.

    An edge that skips a row has a waypoint there: a node numbered after the real ones.
    """

    rows: list[list[int]]
    routes: list[list[int]]


def layers(count: int, edges: Sequence[tuple[int, int]]) -> Layers:
    """Put the nodes that no edge enters in the first row, and those none leaves in the last."""
    depth = [0] * count
    for _ in range(count):
        for start, end in edges:
            depth[end] = max(depth[end], depth[start] + 1)
    last = max(depth)
    for node in {end for _, end in edges} - {start for start, _ in edges}:
        depth[node] = last
    routes = []
    for start, end in edges:
        skipped = range(depth[start] + 1, depth[end])
        routes.append([start, *range(len(depth), len(depth) + len(skipped)), end])
        depth += skipped
    rows = [[node for node, at in enumerate(depth) if at == row] for row in range(last + 1)]
    links = [link for route in routes for link in pairwise(route)]

    def places(rows: list[list[int]]) -> dict[int, float]:
        return {node: i - (len(row) - 1) / 2 for row in rows for i, node in enumerate(row)}

    def crossings(rows: list[list[int]]) -> int:
        x = places(rows)
        return sum(
            depth[a] == depth[c] and (x[a] - x[c]) * (x[b] - x[d]) < 0
            for (a, b), (c, d) in combinations(links, 2)
        )

    tried = [rows]
    for downwards in (False, True) * 4:
        rows = [*rows]
        pulls = links if downwards else [(b, a) for a, b in links]
        for at in range(last + 1)[:: 1 if downwards else -1]:
            x = places(rows)
            pull = {n: fmean([x[a] for a, b in pulls if b == n] or [x[n]]) for n in rows[at]}
            rows[at] = sorted(pull, key=pull.__getitem__)
        tried.append(rows)
    return Layers(min(tried, key=crossings), routes)
