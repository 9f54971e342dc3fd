"""TowerBrix."""
