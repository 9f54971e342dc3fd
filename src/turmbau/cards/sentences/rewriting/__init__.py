"""Rewrites the words of either language into the one form that the grammar knows."""
