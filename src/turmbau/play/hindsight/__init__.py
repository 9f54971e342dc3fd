"""A collapse looked at again: the move that did it, its reel of poses, playing that, and a clip of it."""
