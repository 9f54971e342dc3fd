"""Headless experiments: seeded trials in, figures with intervals out. docs/studies.md describes each."""
