"""Learning theory: how large a language is, what it can shatter, and how many examples it needs."""
