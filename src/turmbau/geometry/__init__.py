"""From a scene to facts, contacts and places to put a piece. No engine is involved."""
