"""Pairs of any shapes, one convex part against another. Boxes have their quicker ways outside this package."""
