"""Which bodies are held, and which an engine must move: `groups.py` for a few, and `bulk.py` for thousands."""
