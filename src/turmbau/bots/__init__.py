"""The bots. They are clients of a game: each sees a seat's view, and gives commands as a person does."""
