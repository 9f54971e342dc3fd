"""Statics says what can stand; an engine moves the rest; replays assign the blame."""
