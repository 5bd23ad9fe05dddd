"""One small problem for each kind of attribute and each language."""


def problem(attributes, positives, negatives, queries, more=""):
    """Rows are separated by `;`. The examples are queries too."""
    lines = [
        "concept small\nattributes {",
        *attributes.split(";"),
        f"}}\n{more}\nexamples {{",
        *(f"+ {row}" for row in positives.split(";")),
        *(f"- {row}" for row in negatives.split(";")),
        "}\nqueries {",
        *f"{positives};{negatives};{queries}".split(";"),
        "}\n",
    ]
    return "\n".join(lines)


WORDS = "x: a, b, c; y: p, q"
EVEN = "conditions even\nbackground {\neven(I) :- value(I, x, X), 0 =:= X mod 2.\n}"

PROBLEMS = {
    "nominal": problem(WORDS, "a, p; a, q", "b, p; c, q", "b, q; ?, p"),
    "rivals": problem(WORDS, "a, p", "b, q", "a, q; b, p; ?, p; a, ?"),
    "taxonomy": problem("x: g(a, b), c, d", "a; b", "c; d", "?"),
    "missing": problem(WORDS, "a, p; ?, p", "b, p; a, q", "?, q; c, ?"),
    "sets": problem("x: a, b, c, d, e, f", "a; b; c", "d; e; f", "?", "language conjunctive sets"),
    "negation": problem("x: a, b, c, d, ...", "a; b; c", "d", "e", "language conjunctive sets"),
    "ordered": problem("x: a < b < c < d", "b; c", "a; d", "?"),
    "integer": problem("x: integer 0..3", "1; 2", "0; 3", "?"),
    "one-sided": problem("x: integer 0..2; y: integer 0..2", "0, 1; 1, 2", "2, 2; 0, 0", "1, 1"),
    "real": problem("x: real 0..4", "1.5; 2.5", "0.5; 3.5", "1; 2; 3"),
    "version": problem("x: version", "3.9; 3.10", "3.8; 3.11", "?"),
    "date": problem("x: date", "2026-01-02; 2026-01-03", "2026-01-01; 2026-01-04", "?"),
    "condition": problem("x: integer 0..3", "0; 2", "1; 3", "?", EVEN),
    "dnf": problem(
        "x: a, b; y: p, q, r",
        "a, p; a, q; a, r; b, p",
        "b, q; b, r",
        "?, p; ?, q",
        "language dnf terms=2",
    ),
    "objects": problem(
        "x: a, b, c",
        "(a) (b); (c) (a)",
        "(b) (b); (b) (c)",
        "(b) (a); (a) (?); (b) (?)",
        "language objects count=2",
    ),
    "unbiased": problem(WORDS, "a, p; a, q", "b, p", "b, q", "language unbiased"),
}
