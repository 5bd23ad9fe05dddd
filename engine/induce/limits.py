"""The stated limits on input and work. `docs/limits.md` lists them for users.

Work is counted in steps, not seconds, so that every run gives the same output.
"""

# Input.
ATTRIBUTES = 10_000
VALUES = 1_000_000  # in one nominal attribute
ORDERED_VALUES = 1_000  # in one ordered attribute, or one nominal attribute under `sets`
INTEGER = 2**53  # the largest magnitude that is held exactly
NESTING = 100
TERMS = 20
OBJECTS = 5
CLASSES = 1_000
CONCEPT_BYTES = 128 * 2**20  # of a `.concept` file; and again of the Prolog files that it names
CONCEPT_LINES = 5_000_000
CONCEPT_WORDS = 2_500_000  # words and signs outside its examples, queries and background
REPORTED_ERRORS = 10  # mistakes in one file, before reading stops
LISTED = 1_000  # members of S or G, unless the user asks for another number
RULES_BY_EXAMPLES = 10**9  # the rules of a list, times the examples
RULES_SAMPLE = 50_000  # examples that the main search sees; all of them then correct the rules
RULES_REPEATED = 250_000  # rows that weights are turned into, or else twice the examples
RULES_LOOKUPS = 2_000  # rules on single values of attributes that have very many
RULES_STEPS = 10**9  # of local search, once there is a first list
BEST_FIT_STEPS = 15 * 10**8  # of branch and bound; then the best so far is given, with its gap
BEST_FIT_TIE_STEPS = 10**8  # of the search for ties, once the best is proved
BEST_FIT_TIES = 100

# Version spaces. Past these, counts and votes are estimated and lists are partial.
DIAGRAM_WORDS = 2**27  # memory traffic in building one decision diagram
CHAIN_CELLS = 2**28  # choices of constraint times examples
VOTE_WORDS = 2**22  # the same, for a diagram that each query goes through
SIZE_WORDS = 2**25  # the same, for an estimate of the size
FORMULAS = 2**18  # kinds of `dnf` or `objects` hypothesis
LISTING_STEPS = 200_000  # steps of search without a new member of G
OPTIONAL_STEPS = 10_000_000  # of the SAT solver, for a list or a piece of advice
SIZE_DIGITS = 1_000

# Version spaces. Past these, the work is refused.
SOLVER_STEPS = 300_000_000  # for one exact question to the SAT solver
ENUMERATED = 200_000  # hypotheses that `enumeration` and `list-then-eliminate` go through
BOUNDARY = 10**8  # in `candidate-elimination`: pairs of members of S or G, times their width
BOUNDARY_MOVES = 500_000  # and the ways to move one member, times the attributes
UNBIASED_TRACE = 200  # examples
UNBIASED_STEPS = 1_000_000  # to count the labellings of instances that missing values link
UNBIASED_COMPLETIONS = 500_000  # of all the missing values, in `language unbiased`

# `diagnose`.
STRENGTH = 6
CAUSES = 100  # past these, the other failures are left unexplained
COMBINATIONS = 30_000_000  # of values at one strength; past these, a lower strength is given
DIAGNOSIS_RANGE = 100_000  # whole numbers of a declared range; of more, evenly spaced ones are run
DERIVED_RUNS = 50_000  # possible runs, up to which a cause may use the background's conditions
CONSTRAINT_STEPS = 20_000_000  # to find one run that the constraints allow, before it refuses

# The report's page. Past these, it leaves the rest out and says so.
PICTURED_STEPS = 40  # of a trace
PICTURED_COMPARISONS = 30_000  # between hypotheses in such a trace, roughly
PICTURED_SEARCH = 2_000  # examples, for regions and a next question where they take the solver
PICTURED_ROWS = 20_000  # examples that it holds
PICTURED_COLUMNS = 100  # of those examples
PICTURED_QUERIES = 50  # that it explains

# Exports.
EXPORT_MEMBERS = 20_000  # members of S or G, near misses or remembered examples
EXPORT_TABLE = 50_000  # combinations of values, where answers have to be listed

# Tables.
TABLE_BYTES = 16 * 2**30
NESTED_TABLE_BYTES = 512 * 2**20  # of JSON or XML, which is parsed whole
TABLE_COLUMNS = 20_000
TABLE_CELLS = 10**9
MODEL_COMBINATIONS = 100_000  # forbidden by a PICT model, or jobs of a matrix with `include`

# Prolog.
PROLOG_STACK_BYTES = 512 * 2**20
PROLOG_TABLE_BYTES = 256 * 2**20
BACKGROUND_RULES = 10_000  # facts do not count
CUSTOM_COMPLETIONS = 10_000  # of one instance's missing values, in `language custom`
GOAL_INFERENCES = 5_000_000  # for one goal of the user's, on one instance
GOAL_SECONDS = 5  # of CPU; only inferences on huge terms can reach this first
COMPLETIONS = 1_000  # of the missing values that conditions read in one instance
COMPLETED_CELLS = 100_000_000  # in all the rows that those completions make
CLAUSE_WORK = 50_000_000  # in one search for clauses: steps of about a microsecond
CLAUSE_LITERALS = 4  # in a body, unless `max` says otherwise
ABDUCTION_SETS = 20_000  # sets of assumptions tried for one goal
ABDUCTION_INFERENCES = 200_000_000  # on all of them together

# `theory`. Past these, it gives bounds in the place of exact numbers.
THEORY_INSTANCES = 4_096  # that are written out
THEORY_HYPOTHESES = 30_000  # the same
THEORY_UNIONS = 2_000_000  # of terms, to count the concepts of `dnf`
THEORY_MOVES = 20_000  # hypotheses times instances, to count the concepts of `custom`
THEORY_CELLS = 2**26  # concepts times instances, in which a shattered set is sought
THEORY_SEARCH = 2**33  # bits read in that search
LABELLINGS = 4_096  # that `--shatter` tries, before it refuses

# `compare`.
TRIALS = 1_000_000  # learners times folds, repeats and sizes
JOBS = 1_024
