"""The parts of the `.concept` reader. `induce.read.concept` puts them together."""
