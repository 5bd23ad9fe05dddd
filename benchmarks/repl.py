"""The REPL's first prompt, and its queries, against the whole EnjoySport process.

Usage: python benchmarks/repl.py
"""

import os
import statistics
import tempfile

import pexpect
from harness import ENJOY_SPORT, INDUCE, seconds, side_by_side

QUERIES = [
    "classify([sky=rainy, air=cold], V)",
    "vote([sky=sunny, air=warm, wind=light], V)",
    "findall(H, g_boundary(H), Hs)",
    "why([sky=rainy, air=cold])",
    "next_question(X)",
    "add_example([sky=cloudy, air=warm], positive), classify([air=warm], V), undo",
]


def opened(home):
    command = [*INDUCE, "repl", ENJOY_SPORT[-1]]
    environment = os.environ | {"TERM": "xterm", "XDG_CONFIG_HOME": home}
    child = pexpect.spawn(command[0], command[1:], env=environment, dimensions=(24, 200))
    child.delaybeforesend = None
    child.expect_exact("?- ")
    return child


def ask(child, query):
    child.send(f"{query}.\r")
    child.expect(r"\n\r?\n.*\?- ")


def main():
    with tempfile.TemporaryDirectory() as home:
        children = []
        _, whole = side_by_side(
            "first prompt", lambda: children.append(opened(home)), ENJOY_SPORT, "at most 2 x"
        )
        for query in QUERIES:
            first, again = (
                statistics.median(seconds(lambda c=c, q=query: ask(c, q)) for c in children)
                for _ in range(2)
            )
            print(
                f"{query}: 1/{whole / first:.0f} of that process at first, then"
                f" 1/{whole / again:.0f}; target: under 1/20"
            )
        for child in children:
            child.sendeof()
            child.expect(pexpect.EOF)


if __name__ == "__main__":
    main()
