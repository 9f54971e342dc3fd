"""What shapes there are. All other code sees only a `Solid`, which is made of convex parts."""
