"""Würfelturm's screens."""
