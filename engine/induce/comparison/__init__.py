"""Comparing learners: the same seeded folds for each, and learning curves."""
