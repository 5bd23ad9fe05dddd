"""Version spaces through a SAT solver, for every language that is made of conjunctions."""
