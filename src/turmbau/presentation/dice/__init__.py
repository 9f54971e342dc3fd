"""How Würfelturm is shown."""
