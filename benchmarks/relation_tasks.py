"""Writes list, number and graph problems in Popper's layout, for `relations.py` to learn.

python benchmarks/relation_tasks.py FOLDER [SEED]
"""

import math
import random
import sys
from itertools import product
from pathlib import Path

# Each predicate's arguments, as a direction and a type (`l`ist or `n`umber), and its clauses.
LIBRARY = {
    "head": ("+l -n", "head([X|_], X)."),
    "tail": ("+l -l", "tail([_|T], T)."),
    "empty": ("-l", "empty([])."),
    "zero": ("-n", "zero(0)."),
    "one": ("-n", "one(1)."),
    "even": ("+n", "even(N) :- 0 is N mod 2."),
    "odd": ("+n", "odd(N) :- 1 is N mod 2."),
    "geq": ("+n +n", "geq(A, B) :- A >= B."),
    "cons": ("+n +l -l", "cons(X, T, [X|T])."),
    "inc": ("+n -n", "inc(A, B) :- B is A + 1."),
    "dec": ("+n -n", "dec(A, B) :- A > 0, B is A - 1."),
    "less": ("+n -n", "less(A, B) :- B is A - 1."),
    "sum": ("+n +n -n", "sum(A, B, C) :- C is A + B."),
    "times": ("+n +n -n", "times(A, B, C) :- C is A * B."),
    "larger": ("+n +n -n", "larger(A, B, C) :- C is max(A, B)."),
}
COMMON = "head tail empty zero one even odd geq"
# The target's arguments, the predicates besides the common ones, and what it computes.
FUNCTIONS = {
    "all_even": ("+l", "", lambda xs: all(x % 2 == 0 for x in xs)),
    "has_zero": ("+l", "", lambda xs: 0 in xs),
    "even_length": ("+l", "", lambda xs: len(xs) % 2 == 0),
    "second_last": ("+l -n", "", lambda xs: xs[-2] if xs[1:] else None),
    "maximum": ("+l -n", "larger", lambda xs: max(xs)),
    "product": ("+l -n", "times", math.prod),
    "nth": ("+l +n -n", "dec", lambda xs, n: xs[n] if n < len(xs) else None),
    "append": ("+l +l -l", "cons", lambda xs, ys: xs + ys),
    "take": ("+l +n -l", "cons dec", lambda xs, n: xs[:n] if n <= len(xs) else None),
    "increment_all": ("+l -l", "cons inc", lambda xs: [x + 1 for x in xs]),
    "stutter": ("+l -l", "cons", lambda xs: [x for x in xs for _ in "ab"]),
    "count_even": ("+l -n", "inc", lambda xs: sum(x % 2 == 0 for x in xs)),
    "first_odd": ("+l -n", "", lambda xs: next((x for x in xs if x % 2), None)),
    "triangle": ("+n -n", "dec sum", lambda n: n * (n + 1) // 2),
    "factorial": ("+n -n", "less times", math.factorial),
    "fibonacci": ("+n -n", "dec sum", lambda n: round(1.618033988749895**n / 5**0.5)),
}


def write(folder, background, bias, examples, training):
    folder.mkdir(parents=True, exist_ok=True)
    lines = [f"{'pos' if label else 'neg'}(f({', '.join(map(str, a))}))." for a, label in examples]
    files = {"bk": background, "bias": bias, "exs": lines[:training], "test": lines[training:]}
    for name, content in files.items():
        (folder / f"{name}.pl").write_text("\n".join(content) + "\n")


def declared(kind, name, signature, directions):
    arguments = signature.split()
    types = "".join(f"{argument[1]}," for argument in arguments)
    ways = "".join("in," if argument[0] == "+" else "out," for argument in arguments)
    text = f"{kind}_pred({name},{len(arguments)}). type({name},({types}))."
    return text + f" direction({name},({ways}))." * directions


def function_examples(signature, function, chance):
    """Yield a positive and a negative example in turn. A wrong output is a near miss."""
    kinds = [argument[1] for argument in signature.split() if argument[0] == "+"]

    def inputs():
        step = chance.choice([1, 1, 2])
        items = [step * chance.randrange(30) for _ in range(chance.randint(1, 8))]
        return [
            chance.sample(items, len(items)) if k == "l" else chance.randrange(9) for k in kinds
        ]

    while True:
        given, other = inputs(), inputs()
        output, wrong = function(*given), function(*other)
        if "-" not in signature:
            if output and not wrong:
                yield from ((given, True), (other, False))
        elif output is not None:
            if isinstance(output, list):
                near = [output[1:], output[:-1], output[::-1], given[0]]
            else:
                near = [output + 1, *(given[0] if kinds[0] == "l" else given)]
            wrong = chance.choice([wrong, *near])
            if wrong not in (None, output):
                yield from (([*given, output], True), ([*given, wrong], False))


def functions(root, chance):
    for name, (signature, extra, function) in FUNCTIONS.items():
        variants = {name: (True, 0)}
        if name in ("maximum", "append", "all_even"):
            variants |= {f"{name}-undirected": (False, 0), f"{name}-noisy": (True, 3)}
        for title, (directions, flips) in variants.items():
            used = f"{COMMON} {extra}".split()
            bias = ["enable_recursion. max_clauses(3). max_vars(7)."]
            bias += [declared("head", "f", signature, directions)]
            bias += [declared("body", p, LIBRARY[p][0], directions) for p in used]
            source = function_examples(signature, function, chance)
            examples = [next(source) for _ in range(260)]
            for i in chance.sample(range(60), flips):
                examples[i] = (examples[i][0], not examples[i][1])
            write(root / title, [LIBRARY[p][1] for p in used], bias, examples, 60)


def closure(steps, start):
    found = set(start)
    while new := {(a, d) for a, b in steps for c, d in found if b == c} - found:
        found |= new
    return found


def graphs(root, chance):
    nodes = [f"n{i}" for i in range(40)]
    edge, arc = ({tuple(chance.sample(nodes, 2)) for _ in range(n)} for n in (46, 22))
    red = set(chance.sample(nodes, 24))
    parent = {(chance.choice(nodes[max(0, i - 6) : i]), nodes[i]) for i in range(1, 40)}
    depth = {"n0": 0}
    for above, below in sorted(parent, key=lambda pair: int(pair[1][1:])):
        depth[below] = depth[above] + 1
    both_ways = arc | {(b, a) for a, b in arc}
    pairs = list(product(nodes, repeat=2))
    targets = {
        "reachable": closure(edge, edge),
        "red_path": closure({(a, b) for a, b in edge if b in red}, edge),
        "either_way": closure(both_ways, both_ways),
        "edges_then_arc": closure(edge, arc),
        "same_generation": {(a, b) for a, b in pairs if depth[a] == depth[b]},
    }
    relations = {"edge": edge, "arc": arc, "parent": parent}
    background = [f"{p}({a}, {b})." for p, rows in relations.items() for a, b in sorted(rows)]
    background += [f"red({node})." for node in sorted(red)]
    bias = ["enable_recursion. head_pred(f,2). body_pred(red,1)."]
    bias += [f"body_pred({p},2)." for p in relations]
    for name, holds in targets.items():
        examples = [(pair, pair in holds) for pair in chance.sample(pairs, len(pairs))]
        write(root / name, background, bias, examples, 600)


def main(folder, seed=0):
    functions(Path(folder), random.Random(int(seed)))
    graphs(Path(folder), random.Random(int(seed)))


if __name__ == "__main__":
    main(*sys.argv[1:])
