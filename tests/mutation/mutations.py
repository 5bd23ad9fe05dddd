"""One wrong version of each rule of coverage and generality, and a problem that it matters to."""

from typing import NamedTuple


class Mutation(NamedTuple):
    """`spares` has the paths that the rule does not bear on, by learner or as `learner interface`.

    With `only`, the rule bears on no path but those.
    """

    problem: str
    file: str
    rule: str
    wrong: str
    spares: tuple[str, ...] = ()
    only: tuple[str, ...] = ()

    def bears_on(self, path):
        names = {path, path.split()[0]}
        return names.isdisjoint(self.spares) and not (self.only and names.isdisjoint(self.only))


def coverage(problem, rule, wrong, *spares):
    return Mutation(problem, "coverage.pl", rule, wrong, spares)


def generality(problem, rule, wrong, *spares):
    return Mutation(problem, "generality.pl", rule, wrong, spares)


def failing(head):
    """Make a clause fail before its body."""
    return f"{head} :-\n", f"{head} :- fail,\n"


def negated(goal):
    return goal, f"\\+ {goal}"


def strict(kind, side):
    """Make a closed end leave itself out, for one kind of number."""
    end, operator = {"above": ("Low", ">="), "below": ("High", "=<")}[side]
    rule = f"{side}(closed({end}), Number) :- Number {operator} {end}"
    return rule, f"{rule}, \\+ ({kind}(Number), Number =:= {end})"


COVERS = "once(covered(Hypothesis, Domains, Instance))"
EQ = "meets(eq(Value), _, Value)."
NOT_A = "meets(eq(Value), _, Value) :- Value \\== a."
# Rote learning compares whole known instances, so it reads only the rules for single values.
ROTE = "rote"
# These find the same concept under another spelling, which they do not show.
RESPELLED = "list-then-eliminate python"
RESPELLED_IN_SQL = ("list-then-eliminate sql", "enumeration sql", "best-fit sql")
# These learn one conjunction at a time, in any language, and a missing value fails a condition.
ONE_TERM = ("rules", "best-fit", "causes")
LISTING = ("version-space", "candidate-elimination", "list-then-eliminate")

MUTATIONS = {
    "covers-nothing": coverage("nominal", COVERS, f"fail, {COVERS}"),
    "covers-everything": coverage("nominal", COVERS, f"ignore({COVERS})"),
    "missing-value": coverage(
        "missing", *failing("may_admit(Domain, Constraint)"), ROTE, *ONE_TERM
    ),
    # Each kind of attribute.
    "any": coverage("dnf", *failing("meets(any, Domain, Value)"), ROTE),
    "value": coverage("nominal", EQ, NOT_A),
    "condition": coverage("condition", EQ, "meets(eq(V), D, V) :- D \\== condition.", ROTE),
    "group": coverage(
        "taxonomy", *failing("meets(group(Name), nominal(_, Groups), Value)"), ROTE, "causes sql"
    ),
    "set": coverage(
        "sets", "meets(one_of(Values),", "meets(one_of([_|Values]),", "rote estimator", "causes"
    ),
    "negation": coverage(
        "negation", *failing("meets(not(Constraint), Domain, Value)"), ROTE, "find-s", "enumeration"
    ),
    "interval": coverage("integer", *failing("meets(range(Low, High), Domain, Value)")),
    "ordered-low": coverage(
        "ordered", "Rest = [Value|Values]", "Rest = Values", RESPELLED, *RESPELLED_IN_SQL
    ),
    "ordered-high": coverage("ordered", "High \\== closed(First)", "High \\== open(First)"),
    "integer-low": coverage("integer", *strict("integer", "above"), RESPELLED),
    "integer-high": coverage("integer", *strict("integer", "below"), RESPELLED),
    # Over reals, S has closed ends and G open ones, and a threshold reads `low < x <= high`.
    "real-low": coverage("real", *strict("float", "above"), "simplest", "rules", "best-fit"),
    "real-high": coverage("real", *strict("float", "below"), "simplest"),
    "open-low": coverage(
        "real",
        "above(open(Low), Number) :- Number > Low",
        "above(open(Low), Number) :- Number < Low",
        *(ROTE, "find-s", "causes"),
    ),
    "open-high": coverage(
        "real",
        "below(open(High), Number) :- Number < High",
        "below(open(High), Number) :- Number > High",
        *(ROTE, "find-s", *ONE_TERM),
    ),
    "version": coverage("version", *strict("number", "below")),
    "date": coverage("date", *strict("number", "below"), "simplest"),
    "no-low-end": coverage("one-sided", "above(none, _).", "above(none, _) :- fail.", ROTE),
    "no-high-end": coverage("one-sided", "below(none, _).", "below(none, _) :- fail.", ROTE),
    # Each language.
    "conjunctive": Mutation(
        "nominal", "conjunctive.pl", "formula(all(1), meets(0, 0))", "formula(all(1), or([]))"
    ),
    "dnf": Mutation(
        "dnf", "dnf.pl", "formula(or(Count), or(", "formula(or(Count), and(", (ROTE, *ONE_TERM)
    ),
    "objects": Mutation("objects", "objects.pl", "pairing(=, Order, Objects)", "Order = Objects"),
    "unbiased": coverage("unbiased", EQ, NOT_A),
    # Generality, which also says what covers every completion of a missing value.
    "every-completion": generality("nominal", "ground(Instance)", "true", ROTE),
    "wider": generality("rivals", "Wide == any ;", "true ;", ROTE),
    "conjunction-above": generality(
        "rivals",
        "maplist(wider, Domains, Wide, Narrow)",
        "maplist(wider, Domains, Narrow, Wide)",
        ROTE,
    ),
    "dnf-above": generality("dnf", *negated("within(Domains, Terms, Term)."), ROTE, *ONE_TERM),
    "dnf-below": generality("dnf", *negated("forall(member(Term, Terms), more_general("))._replace(
        only=tuple(f"{learner} command" for learner in LISTING)
    ),
    "objects-above": generality("objects", *negated("forall(part(Generals, Some),"), ROTE),
}
