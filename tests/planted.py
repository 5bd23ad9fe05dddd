"""Planted causes. A run is a tuple of numbers, and a term maps positions to sets of them."""

from dataclasses import replace

import induce


def problem_of(sizes, examples=(), ordered=(), invalid=(), more=""):
    """A problem with settings s0, s1 ... whose values are v0, v1 ..."""
    lines = ["concept planted", "attributes {"]
    for i, size in enumerate(sizes):
        lines.append(f"s{i}: " + (" < " if i in ordered else ", ").join(words(range(size))))
    lines += ["}", "examples {"]
    lines += [f"{'+' if fails else '-'} {', '.join(words(run))}" for run, fails in examples]
    forbidden = ({f"s{i}": tuple(words(values)) for i, values in t.items()} for t in invalid)
    return replace(induce.parse("\n".join([*lines, "}", more])), forbidden=tuple(forbidden))


def words(values):
    return [f"v{value}" for value in values]


def random_term(sizes, draw, length):
    return {i: {draw.randrange(sizes[i])} for i in draw.sample(range(len(sizes)), length)}


def meets(terms, run):
    return any(all(run[i] in values for i, values in term.items()) for term in terms)


def admitted(conjunction, sizes):
    """Read a conjunction's JSON as a term."""

    def values(size, constraint):
        if isinstance(constraint, str):
            return {int(constraint[1:])}
        if isinstance(constraint, list):
            return {int(value[1:]) for value in constraint}
        if "not" in constraint:
            return set(range(size)) - values(size, constraint["not"])
        low, high = constraint.get("min", "v0"), constraint.get("max", f"v{size - 1}")
        return set(range(int(low[1:]), int(high[1:]) + 1))

    return {int(name[1:]): values(sizes[int(name[1:])], c) for name, c in conjunction.items()}
