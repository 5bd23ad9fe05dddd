"""Readers that turn `.concept` files, tables and data frames into problems."""
