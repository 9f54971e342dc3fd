"""The application, its frame, and the screens that belong to no game."""
