"""Phrases that several reports share."""

import math
import shlex
from typing import Any

from induce.model.answers import VERDICTS, Answer
from induce.model.problem import Problem


def percent(share: float) -> str:
    """Write a share, never as 0% or 100% unless it is."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}".replace(".0%", "%")


def vote_text(answer: Answer) -> str:
    """Write a vote or a confidence; an estimate says so, with its interval."""
    share = answer.confidence if answer.verdict is None else answer.vote
    if share is None:
        return ""
    if answer.interval is None:
        return percent(share)
    low, high = map(percent, answer.interval)
    if share in (0, 1):
        return f"{f'over {low}' if share else f'under {high}'} (estimated)"
    return f"about {percent(share)} (estimated: {low} to {high})"


def magnitude(log2: float) -> str:
    """Write a number of any size, given its logarithm, to three digits."""
    if log2 > 1e12:
        return f"2^{log2:.3g}"
    exponent, fraction = divmod(log2 * math.log10(2), 1)
    return (
        f"{float(f'{2**log2:.3g}'):,.0f}" if exponent < 9 else f"{10**fraction:.2f}e{exponent:.0f}"
    )


def label_role(problem: Problem, label: int) -> str:
    """Return the role in which a class's name is shown."""
    return "title" if problem.multiclass else VERDICTS[label]


def command(problem: Problem, name: str, **changes: Any) -> str:
    """Return the command line that reads this problem again, with some options changed."""
    origin = problem.origin
    words = ["induce", name, origin.path or "FILE"]
    for option, value in {**(origin.table or {}), **origin.bias, **changes}.items():
        if isinstance(value, bool):
            words.append(f"--{option}" if value else f"--no-{option}")
        elif value is not None:
            for each in map(str, value if isinstance(value, list | tuple) else [value]):
                dashed = each.startswith("-") and each != "-"
                words += [f"--{option}={each}"] if dashed else [f"--{option}", each]
    return shlex.join(words)
