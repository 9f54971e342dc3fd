"""Statics says what can stand; PyBullet moves the rest; replays assign the blame."""
