"""Whole games, put together with their bots: starting them, saving them, and the public `Game`."""
