"""Immutable pieces, tables and actions, and their file. Millimetres, grams, seconds; z is up."""
