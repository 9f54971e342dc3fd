"""Free play."""
