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
LISTED = 1_000  # members of S or G, unless the user asks for another number

# Prolog.
PROLOG_STACK_BYTES = 512 * 2**20
