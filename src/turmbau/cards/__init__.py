"""Conditions as data, their meaning, and the cards that carry them."""
