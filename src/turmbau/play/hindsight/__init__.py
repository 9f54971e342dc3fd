"""A collapse looked at again: the move that did it, its reel, playing that, a clip, and footage for a browser."""
