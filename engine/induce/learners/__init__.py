"""The learners, one module each, and the results they return."""
