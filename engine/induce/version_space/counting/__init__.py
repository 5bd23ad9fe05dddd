"""Model counting: the size of a version space, and the votes of its members."""
