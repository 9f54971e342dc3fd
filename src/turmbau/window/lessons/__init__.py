"""Lessons: a real game on its usual screen, and a bar above it that says what to try next."""
