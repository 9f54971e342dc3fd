"""From cards to a tower, a hint, or a proof that there is none."""
