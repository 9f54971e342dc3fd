"""The shared sandbox: its words and buttons, and what lies on its table."""
