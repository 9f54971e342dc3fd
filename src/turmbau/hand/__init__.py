"""Gestures become commands. The window and the guests' page both go through here, so they act alike."""
