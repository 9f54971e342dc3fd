"""TowerBrix's screens."""
