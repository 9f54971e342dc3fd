"""Würfelturm."""
