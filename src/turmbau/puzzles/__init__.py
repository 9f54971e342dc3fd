"""Puzzles for the sandbox: their file, their judge, and the best scores."""
