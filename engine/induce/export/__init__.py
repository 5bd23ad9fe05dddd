"""Writes problems and classifiers in forms that other programs read."""
