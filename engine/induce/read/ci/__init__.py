"""The formats of test runners and CI systems: their results, and models of what can run."""
