"""Building instructions for a tower: for each step a line, its place on a grid, and two drawings."""
